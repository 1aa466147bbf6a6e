"""The analysis, in the order of the report."""

import os
import platform
from datetime import UTC, datetime
from importlib.metadata import version

import xgboost

from reporter import __version__
from reporter.analysis import results
from reporter.analysis.changes import Previous, describe_changes
from reporter.analysis.checks import Evidence, findings_of, run_checks
from reporter.analysis.comparison import compare_models, describe_metrics, describe_models
from reporter.analysis.describe import describe_columns, describe_data, describe_split, describe_target
from reporter.analysis.drivers import find_drivers
from reporter.analysis.feature_checks import check_features
from reporter.analysis.headline import describe_selected
from reporter.analysis.residuals import describe_residuals, signed_errors
from reporter.analysis.run import Run
from reporter.analysis.transform import compare_scales
from reporter.analysis.tuning import alpha_curves, coefficient_shrinkage, ridge_inputs, tuning_curves
from reporter.errors import InputError
from reporter.study.file import settings_of

# The report gets shared, so a row is shown with no more inputs than this.
SHOWN_INPUTS = 3


def build_time() -> datetime:
    """Now, or the moment that SOURCE_DATE_EPOCH names for a reproducible build."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        return datetime.fromtimestamp(int(epoch), UTC) if epoch else datetime.now().astimezone().replace(microsecond=0)
    except (ValueError, OverflowError) as error:
        raise InputError("SOURCE_DATE_EPOCH must be a whole number of seconds since 1970.") from error


def _reproduction(run: Run, label: str | None) -> results.Reproduction:
    libraries = {name: version(name) for name in ("scikit-learn", "pandas", "numpy", "scipy")}
    return results.Reproduction(
        release=__version__,
        date=build_time().isoformat(),
        label=label,
        libraries={"Python": platform.python_version(), **libraries, "XGBoost": xgboost.__version__},
        study=settings_of(run.study),
    )


def assemble(run: Run, label: str | None, previous: Previous | None) -> results.Results:
    columns, drivers, inputs = describe_columns(run), find_drivers(run), ridge_inputs(run)
    shown = [one.column for one in drivers.importance if one.share and run.study.columns[one.column].role != "text"][
        :SHOWN_INPUTS
    ]
    models, curves = describe_models(run, inputs.width), tuning_curves(run)
    signed, residuals, selected = signed_errors(run), describe_residuals(run, shown), describe_selected(run)
    checks = run_checks(Evidence(run, models, curves, residuals, selected, signed))
    tuning, reproduction = run.selection.search.rows, _reproduction(run, label)
    return results.Results(
        selected=selected,
        findings=findings_of(checks),
        checks=checks,
        data=describe_data(run),
        target=describe_target(run),
        split=describe_split(run),
        columns=columns,
        features=results.Features(count=inputs.width),
        feature_checks=check_features(
            run.study, run.frame.iloc[run.split.tuning], tuning.X, tuning.features, inputs, run.rows.X[run.split.test]
        ),
        models=models,
        comparison=compare_models(run, shown),
        alpha_curves=alpha_curves(run),
        curves=curves,
        coefficients=coefficient_shrinkage(run),
        metrics=describe_metrics(run),
        signed_errors=signed,
        residuals=residuals,
        target_transform=compare_scales(run, shown),
        drivers=drivers,
        changes=describe_changes(run, previous, columns, reproduction.study) if previous else None,
        reproduction=reproduction,
    )
