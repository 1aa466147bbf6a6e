"""What it takes to build the report again."""

import os
import platform
from datetime import UTC, datetime
from importlib.metadata import version

import xgboost

from reporter import __version__
from reporter.analysis.results.root import Reproduction
from reporter.errors import InputError
from reporter.models.entrants import Entrants
from reporter.study.schema import Study


def describe_reproduction(study: Study, primary_metric: str, entrants: Entrants, label: str | None) -> Reproduction:
    if primary_metric != study.models.metric.lower():  # a function, passed from Python
        study = study.replacing(models=study.models.replacing(metric=primary_metric))
    own = [entry for entry in entrants.entries.values() if entry.is_own]
    libraries = {name: version(name) for name in ("scikit-learn", "pandas", "numpy", "scipy")}
    return Reproduction(
        release=__version__,
        date=_build_time().isoformat(),
        label=label,
        libraries={"Python": platform.python_version(), **libraries, "XGBoost": xgboost.__version__},
        study=study,
        estimators={entry.name: type(entry.learner.estimator).__name__ for entry in own},
    )


def _build_time() -> datetime:
    """Now, or the moment that SOURCE_DATE_EPOCH names for a reproducible build."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    if not epoch:
        return datetime.now().astimezone().replace(microsecond=0)
    try:
        return datetime.fromtimestamp(int(epoch), UTC)
    except (ValueError, OverflowError) as error:
        raise InputError("SOURCE_DATE_EPOCH must be a whole number of seconds since 1970.") from error
