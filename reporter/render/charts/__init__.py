"""The report's charts. Each function returns its axes, and its title and alt text are in the templates."""

from reporter.render.charts.canvas import as_uri, style
from reporter.render.charts.classes import by_threshold, reach, reliability
from reporter.render.charts.coefficients import coefficient_norm, coefficient_paths
from reporter.render.charts.comparison import model_comparison, paired_folds
from reporter.render.charts.errors import (
    bias_by_prediction,
    predicted_against_observed,
    promised_against_achieved,
    residuals,
)
from reporter.render.charts.gallery import Gallery, SlideGallery
from reporter.render.charts.series import error_by_horizon, timeline
from reporter.render.charts.tuning import fits_as_curves, fits_as_dots, tuning_curve
from reporter.render.charts.units import ChanceUnits, TargetUnits, Units
from reporter.render.charts.values import distribution, shape

__all__ = [
    "ChanceUnits",
    "Gallery",
    "SlideGallery",
    "TargetUnits",
    "Units",
    "as_uri",
    "bias_by_prediction",
    "by_threshold",
    "coefficient_norm",
    "coefficient_paths",
    "distribution",
    "error_by_horizon",
    "fits_as_curves",
    "fits_as_dots",
    "model_comparison",
    "paired_folds",
    "predicted_against_observed",
    "promised_against_achieved",
    "reach",
    "reliability",
    "residuals",
    "shape",
    "style",
    "timeline",
    "tuning_curve",
]
