"""Which of the inputs that matter have moved since the model was built."""

import numpy as np
from scipy.special import chdtrc, xlogy

from reporter.analysis.holding_up.trial import Trial
from reporter.analysis.results.held_up import Drift, DriftKind
from reporter.features.matrix import UNSEEN, Feature
from reporter.predict.record.profiles import FIRST_OWN_PART, REST, STRANGERS, InputProfile
from reporter.study.disclosure import WITHHELD
from reporter.study.resolve import Resolved
from reporter.table.levels import level_codes, rows_per_code

# An input has moved if this share of the rows would have to change their band or level to undo it,
MOVED_SHARE = 0.1
# and if chance would do that to any of the inputs this seldom.
FALSE_ALARMS = 0.01
# One period cannot be told from a swing, unless this many more of its values are strangers to the model.
MANY_STRANGERS = 0.5
# An amount rose or fell if this share of all the movement between its bands goes one way.
ONE_WAY = 0.6
NAMED_LEVELS = 3


def find_drift(
    profiles: list[InputProfile], features: tuple[Feature, ...], trial: Trial, shown: Resolved
) -> list[Drift]:
    drift = []
    for profile in profiles:
        values = trial.X[:, profile.place]
        before, after = np.array(profile.shares), profile.shares_of(values)
        rows = profile.luck.independent_rows(np.ones(len(values)), trial.ties)
        is_clear = _chance_if_alike(before * profile.luck.rows, after * rows) < FALSE_ALARMS / len(profiles)
        is_strange = after[STRANGERS] - before[STRANGERS] >= MANY_STRANGERS and not profile.codes
        if (is_clear and _moved_share(before, after) >= MOVED_SHARE) or is_strange:
            drift.append(_described(profile, features[profile.place], after, trial, shown))
    return drift


def _moved_share(before: np.ndarray, after: np.ndarray) -> float:
    return float(np.abs(after - before).sum() / 2)


def _chance_if_alike(before: np.ndarray, after: np.ndarray) -> float:
    """The G-test of two rows of counts: 2 Σ count × log(count / expected) is χ²."""
    counts = np.array([before, after])[:, before + after > 0]
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    statistic = 2 * xlogy(counts, counts / expected).sum()
    return float(chdtrc(counts.shape[1] - 1, statistic)) if counts.shape[1] > 1 else 1.0


def _described(profile: InputProfile, feature: Feature, after: np.ndarray, trial: Trial, shown: Resolved) -> Drift:
    """`after` has the new rows' share in each part."""
    before, values = np.array(profile.shares), trial.X[:, profile.place]
    strangers = float(after[STRANGERS] - before[STRANGERS])
    unexplained = Drift(column=profile.column, importance=profile.importance, strangers=strangers, kind="other")
    if shown.disclosure.is_personal(profile.column) or feature.extra:
        return unexplained

    def of_part(kind: DriftKind, part: int, levels: list[str]) -> Drift:
        shares = {"before": float(before[part]), "after": float(after[part])}
        return unexplained.model_copy(update={"kind": kind, "levels": levels, **shares})

    if profile.codes:
        part = int(np.abs(after - before).argmax())
        if strangers >= _moved_share(before, after) / 2:
            return of_part("new_levels", STRANGERS, _new_levels(profile.column, values, trial, shown))
        if part < FIRST_OWN_PART:
            return unexplained
        (level,) = shown.disclosure.named(profile.column, [feature.levels[profile.codes[part - FIRST_OWN_PART]]])
        return unexplained if level == WITHHELD else of_part("level", part, [level])
    if abs(after[REST] - before[REST]) >= _moved_share(before, after) / 2:
        return of_part("missing", REST, [])
    return unexplained.model_copy(update=_move_of_an_amount(profile, feature, values[~np.isnan(values)]))


def _move_of_an_amount(profile: InputProfile, feature: Feature, values: np.ndarray) -> dict[str, object]:
    lowest, *_, highest = profile.edges
    before = np.array(profile.shares[FIRST_OWN_PART:])
    after = profile.shares_of(values.clip(lowest, highest))[FIRST_OWN_PART:]
    rises = (before / before.sum()).cumsum() - after.cumsum()
    mean = float(values.mean())
    direction = np.sign(mean - (profile.mean or 0))
    if direction * rises.sum() < ONE_WAY * np.abs(rises).sum():
        return {"kind": "spread"}
    kind = "higher" if direction > 0 else "lower"
    # The mean of grades is no figure that anyone knows.
    return {"kind": kind, "before": profile.mean, "after": mean} if feature.kind == "number" else {"kind": kind}


def _new_levels(column: str, values: np.ndarray, trial: Trial, shown: Resolved) -> list[str]:
    """The commonest of those that may be named."""
    codes, levels = level_codes(trial.frame[column][values == UNSEEN], shown.table.spellings[column].width)
    counts = rows_per_code(codes, len(levels))
    commonest = [levels[code] for code in np.argsort(-counts, kind="stable")[:NAMED_LEVELS] if counts[code]]
    return [level for level in commonest if shown.disclosure.may_name(column, level)]
