"""Makes entries of the scikit-learn estimators that a user passes in."""

from collections.abc import Mapping, Sequence

from sklearn.base import BaseEstimator, clone
from sklearn.utils import get_tags

from reporter.errors import InputError, quoted
from reporter.features.linear import ScaledInputs
from reporter.models.catalogue import BLEND, CATALOGUE
from reporter.models.entry import ModelEntry
from reporter.models.paths.classes.estimator import ClassifierPath
from reporter.models.paths.estimator import EstimatorPath
from reporter.models.setting import Learner
from reporter.table.types import name_key
from reporter.tasks.task import Task

_EXAMPLE = 'estimators={"forest": RandomForestRegressor()}'


def own_entries(estimators: Mapping[str, BaseEstimator]) -> list[ModelEntry]:
    """Each is tried as it is: untuned, and with its estimates left alone."""
    if not isinstance(estimators, Mapping):
        raise InputError(f"`estimators` must be a dict that gives each one a name, such as {_EXAMPLE}.")
    entries = []
    for name, estimator in estimators.items():
        _check_name(name)
        copied = _copy(name, estimator)
        path = ClassifierPath if _type_of(copied) == "classifier" else EstimatorPath
        learner = Learner(inputs=ScaledInputs, path=path, estimator=copied, textbook=True)
        entries.append(ModelEntry(name=name, label=name, learner=learner, scales="stated", blends=True, is_own=True))
    return entries


def check_own_suit(task: Task, entries: Sequence[ModelEntry]) -> None:
    """Refuses, say, a classifier for an amount. An estimator that declares no type is taken for a regressor."""
    for entry in entries:
        estimator = entry.learner.estimator
        declared = _type_of(estimator)
        if estimator is not None and declared != task.estimator_type:
            raise InputError(
                f"The estimator {quoted([entry.name])} is a {declared}, but this target needs a {task.estimator_type}."
            )
        # A stack has neither method until it is fitted.
        if declared == "classifier" and hasattr(estimator, "predict") and not hasattr(estimator, "predict_proba"):
            raise InputError(
                f"The estimator {quoted([entry.name])} gives no chances. Wrap it in CalibratedClassifierCV."
            )


def _type_of(estimator: object) -> str:
    declared = get_tags(estimator).estimator_type if isinstance(estimator, BaseEstimator) else None
    return declared or "regressor"


def _check_name(name: object) -> None:
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"Each estimator needs a name in words, such as {_EXAMPLE}.")
    taken = {BLEND, *(name_key(text) for entry in CATALOGUE for text in (entry.name, entry.label))}
    if name_key(name) in taken:
        raise InputError(f"{quoted([name])} is the name of a built-in model. Give the estimator another.")


def _copy(name: str, estimator: object) -> BaseEstimator:
    """Unfitted, so that the user's own is never changed, and a later change to it does not reach the report."""
    # Asked of its class, since a stack or a search has no `predict` of its own until it is fitted.
    if not all(hasattr(type(estimator), method) for method in ("fit", "predict", "get_params", "set_params")):
        raise InputError(f"{quoted([name])} is no scikit-learn estimator that predicts. Pass one such as {_EXAMPLE}.")
    try:
        return clone(estimator)
    except (TypeError, RuntimeError, AttributeError) as error:
        raise InputError(f"scikit-learn cannot clone the estimator {quoted([name])}: {error}") from error
