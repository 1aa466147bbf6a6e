"""What it takes to build the report again."""

import os
import platform
from datetime import UTC, datetime
from importlib.metadata import version

import xgboost

from reporter import __version__
from reporter.analysis.results.root import Reproduction
from reporter.errors import InputError
from reporter.models.catalogue import BLEND
from reporter.models.entrants import Entrants
from reporter.models.selection import Selection
from reporter.study.schema import Study


def describe_reproduction(study: Study, selection: Selection, label: str | None) -> Reproduction:
    entrants, metric = selection.entrants, selection.validation.scoring.primary
    own = [entry for entry in entrants.entries.values() if entry.is_own]
    if own and study.models.names:
        study = study.replacing(models=study.models.replacing(names=_built_in_names(entrants)))
    libraries = {name: version(name) for name in ("scikit-learn", "pandas", "numpy", "scipy")}
    return Reproduction(
        release=__version__,
        date=now().isoformat(),
        label=label,
        libraries={"Python": platform.python_version(), **libraries, "XGBoost": xgboost.__version__},
        study=study,
        estimators={entry.name: type(entry.learner.estimator).__name__ for entry in own},
        own_metric=metric.name if metric.name != str(study.models.metric).lower() else None,
        unsaved=selection.final.ensemble.recipe.estimators,
    )


def _built_in_names(entrants: Entrants) -> tuple[str, ...]:
    """The models that the study can name when it is built again, without the user's own."""
    built_in = [entry for entry in entrants.entries.values() if not entry.is_own]
    names = tuple(entry.name for entry in built_in)
    can_blend = entrants.wants_blend and not all(entry.is_simple_rule for entry in built_in)
    return (*names, BLEND) if can_blend else names


def now() -> datetime:
    """Or the moment that SOURCE_DATE_EPOCH names for a reproducible build."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    if not epoch:
        return datetime.now().astimezone().replace(microsecond=0)
    try:
        return datetime.fromtimestamp(int(epoch), UTC)
    except (ValueError, OverflowError) as error:
        raise InputError("SOURCE_DATE_EPOCH must be a whole number of seconds since 1970.") from error
