"""Checks on the matrix that ridge is really fitted to."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from reporter.analysis.results.data import FeatureCheck, FeatureChecks, FeatureGroup
from reporter.features.columns import absent_rows
from reporter.features.linear import LinearInputs
from reporter.features.matrix import UNSEEN, Feature, Rows, blocks, places_of_levels
from reporter.models.fitting import Fit
from reporter.models.paths.classes.logistic import LogisticPath
from reporter.models.paths.ridge import RidgePath
from reporter.study.resolve import Resolved
from reporter.study.schema import FEATURE_ROLES, Study

ABSENT_APART, NO_UNSEEN_LEVELS = "absent_apart", "no_unseen_levels"


def linear_inputs(fits: Sequence[Fit]) -> LinearInputs:
    """The simple rule shares them with ridge, so they are always among the fits."""
    return next(fit.preprocessor for fit in _usual(fits) if isinstance(fit.preprocessor, LinearInputs))


def linear_rank(fits: Sequence[Fit]) -> int | None:
    """Of those inputs, centred. Only a linear model's decomposition tells it."""
    linear_fits = (fit for fit in _usual(fits) if isinstance(fit.preprocessor, LinearInputs))
    paths = (path for fit in linear_fits for path in fit.paths.values())
    return next((path.rank for path in paths if isinstance(path, RidgePath | LogisticPath)), None)


def check_features(
    resolved: Resolved, positions: np.ndarray, rows: Rows, inputs: LinearInputs, test_X: np.ndarray
) -> FeatureChecks:
    """`rows` are those that `inputs` was fitted to, at these positions in the table."""
    study, frame = resolved.study, resolved.frame.iloc[positions]
    rows = rows.only(rows.input_places)
    return FeatureChecks(
        groups=_groups(study, inputs.outputs),
        checks=[
            _check("assigned_once", _misassigned(study, frame, rows.features, resolved.series_columns)),
            _check("unique_names", _with_repeated_names(inputs.outputs)),
            _check("all_finite", _not_finite(inputs, rows.X)),
            _check(ABSENT_APART, _with_mixed_gaps(study, frame, rows)),
            _check_unseen_levels(rows, test_X),
        ],
    )


def _usual(fits: Sequence[Fit]) -> list[Fit]:
    return [fit for fit in fits if not fit.ignores_the_past]


def _groups(study: Study, outputs: Sequence[Feature]) -> list[FeatureGroup]:
    columns = Counter(str(column.role) for column in study.columns.values())
    features = Counter(str(study.columns[output.column].role) for output in outputs)
    groups = [FeatureGroup(role=role, columns=count, features=features[role]) for role, count in columns.items()]
    return sorted(groups, key=lambda group: -group.features)


def _check(code: str, faulty_columns: Iterable[str]) -> FeatureCheck:
    columns = list(dict.fromkeys(faulty_columns))
    return FeatureCheck(code=code, passed=not columns, count=len(columns), columns=columns)


def _misassigned(
    study: Study, frame: pd.DataFrame, features: Sequence[Feature], of_a_series: Sequence[str]
) -> list[str]:
    """The columns of a series reach the models as its past."""
    in_table = set(frame.columns) - {study.target.name}
    without_a_role = in_table ^ set(study.columns)
    encoded = {feature.column for feature in features}
    wrongly_encoded = (encoded ^ set(study.with_role(*FEATURE_ROLES))) - set(of_a_series)
    return sorted(without_a_role | wrongly_encoded)


def _with_repeated_names(outputs: Sequence[Feature]) -> list[str]:
    uses = Counter(output.name for output in outputs)
    return [output.column for output in outputs if uses[output.name] > 1]


def _not_finite(inputs: LinearInputs, X: np.ndarray) -> list[str]:
    is_finite = np.ones(inputs.width, dtype=bool)
    for rows in blocks(len(X), inputs.width):
        is_finite &= np.isfinite(inputs.transform(X[rows])).all(axis=0)
    return [inputs.outputs[place].column for place in np.flatnonzero(~is_finite)]


def _with_mixed_gaps(study: Study, frame: pd.DataFrame, rows: Rows) -> Iterator[str]:
    """Columns of levels in which an absent row is encoded like an unknown or a filled one."""
    for feature, values in zip(rows.features, rows.X.T, strict=True):
        settings = study.columns[feature.column]
        holds_the_levels = feature.kind != "number" and feature.name == feature.column
        if holds_the_levels and settings.can_be_absent:
            absent = absent_rows(frame, feature.column, settings)
            if pd.Series(values[absent]).isin(values[~absent]).any():
                yield feature.column


def _check_unseen_levels(rows: Rows, test_X: np.ndarray) -> FeatureCheck:
    """This one counts test rows, not columns."""
    affected = np.zeros(len(test_X), dtype=bool)
    columns = []
    for place in places_of_levels(rows.features):
        learned = np.setdiff1d(rows.X[:, place], UNSEEN)
        unseen = ~np.isin(test_X[:, place], learned)
        if unseen.any():
            affected |= unseen
            columns.append(rows.features[place].column)
    return _check(NO_UNSEEN_LEVELS, columns).model_copy(update={"count": int(affected.sum())})
