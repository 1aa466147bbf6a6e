"""What each task's own sections are made from, and what they hand on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from reporter.analysis.evaluation import Evaluation, Scored
from reporter.analysis.results.classes import ChanceSegment, ClassResults, WrongRow
from reporter.analysis.results.data import ClassTarget, TargetResult
from reporter.analysis.results.errors import Residuals, RowError, Segment, SignedErrors
from reporter.analysis.results.models import TargetTransform
from reporter.analysis.results.selected import Drivers, Headline, Interval
from reporter.analysis.results.series import SeriesResult
from reporter.analysis.sections.effects.section import Effects
from reporter.features.matrix import Rows
from reporter.models.selection import Selection
from reporter.predict.calibration import Calibration
from reporter.predict.forecast import Forecast
from reporter.predict.strangers import Strangers
from reporter.screen.screening import Screening
from reporter.split.partition import Split
from reporter.study.resolve import Resolved


@dataclass(frozen=True, kw_only=True)
class Analysed:
    """All that the stages have found."""

    resolved: Resolved
    split: Split
    screening: Screening
    rows: Rows
    selection: Selection
    strangers: Strangers | None
    calibration: Calibration
    evaluation: Evaluation
    drivers: Drivers
    effects: Effects
    forecast: Forecast | None
    threads: int


@dataclass(frozen=True, kw_only=True)
class OwnSections:
    target: TargetResult | ClassTarget
    headline: Headline
    largest_misses: Callable[[Scored, int], Sequence[RowError | WrongRow]]
    """Lists so many of these rows."""
    leans: np.ndarray
    """For each unseen row, by how much its estimate or its chance was too high."""
    segments: Mapping[str, Sequence[Segment | ChanceSegment]]

    # Of an amount
    holds: np.ndarray | None = None
    """For each unseen row, whether its range held."""
    interval: Interval | None = None
    signed_errors: SignedErrors | None = None
    residuals: Residuals | None = None
    target_transform: TargetTransform | None = None
    series: SeriesResult | None = None

    # Of classes
    classes: ClassResults | None = None
