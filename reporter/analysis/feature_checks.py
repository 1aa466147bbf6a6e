"""Checks on the matrix that ridge is really fitted to."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from reporter.analysis.results import FeatureCheck, FeatureChecks, FeatureGroup
from reporter.features.linear import LinearInputs
from reporter.features.matrix import UNSEEN, Feature, blocks
from reporter.study.schema import FEATURE_ROLES, Study


def _check(code: str, faulty: Iterable[str], count: int | None = None) -> FeatureCheck:
    columns = list(dict.fromkeys(faulty))
    return FeatureCheck(code=code, passed=not columns, count=len(columns) if count is None else count, columns=columns)


def _mixed_gaps(study: Study, frame: pd.DataFrame, X: np.ndarray, features: tuple[Feature, ...]) -> Iterable[str]:
    """Columns in which an absent row is encoded like an unknown or a filled one."""
    for place, feature in enumerate(features):
        rule = study.columns[feature.column]
        if (
            feature.kind != "number"
            and feature.name == feature.column
            and (rule.absent_when_zero or rule.missing == "absent")
        ):
            absent = frame[feature.column].isna().to_numpy()
            if rule.absent_when_zero:
                absent = absent & (frame[rule.absent_when_zero] == 0).to_numpy()
            if pd.Series(X[absent, place]).isin(X[~absent, place]).any():
                yield feature.column


def check_features(
    study: Study,
    frame: pd.DataFrame,
    X: np.ndarray,
    features: tuple[Feature, ...],
    inputs: LinearInputs,
    test_X: np.ndarray,
) -> FeatureChecks:
    """`frame` and `X` hold the rows that `inputs` was fitted to."""
    outputs = inputs.outputs
    expected = set(study.with_role(*FEATURE_ROLES))
    misassigned = (set(frame.columns) - {study.target.name}) ^ set(study.columns) | expected ^ {
        f.column for f in features
    }
    broken = np.zeros(len(outputs), dtype=bool)
    for rows in blocks(len(X), len(outputs)):
        broken |= ~np.isfinite(inputs.transform(X[rows])).all(axis=0)
    names = Counter(output.name for output in outputs)
    levels = [at for at, feature in enumerate(features) if feature.kind == "level"]
    unseen = {at: (test_X[:, at] == UNSEEN) | ~np.isin(test_X[:, at], np.unique(X[:, at])) for at in levels}
    by_role = Counter(study.columns[output.column].role for output in outputs)
    roles = Counter(column.role for column in study.columns.values())
    return FeatureChecks(
        groups=[
            FeatureGroup(role=str(role), columns=count, features=by_role[role])
            for role, count in sorted(roles.items(), key=lambda pair: -by_role[pair[0]])
        ],
        checks=[
            _check("assigned_once", sorted(misassigned)),
            _check("unique_names", (output.column for output in outputs if names[output.name] > 1)),
            _check("all_finite", (output.column for output, bad in zip(outputs, broken, strict=True) if bad)),
            _check("absent_apart", _mixed_gaps(study, frame, X, features)),
            _check(
                "no_unseen_levels",
                (features[at].column for at, mask in unseen.items() if mask.any()),
                int(np.any(list(unseen.values()), axis=0).sum()),
            ),
        ],
    )
