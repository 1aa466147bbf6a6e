"""Stage 3: the test rows and the folds. The target plays no part."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, train_test_split

from reporter.errors import InputError, quoted
from reporter.study import names
from reporter.study.resolve import Resolved
from reporter.study.schema import SplitSettings, Study
from reporter.study.series import moments
from reporter.table.types import name_key

DEFAULT_FOLDS = 5
# R² needs two rows to be defined.
FEWEST_ROWS_PER_FOLD = 2
# Equal inputs are natural when chance alone would give this share of the rows a twin.
NATURAL_TWINS = 0.05
# Forward folds begin after this share of the rows, so that no fold judges a model starved of history.
FIRST_TRAINING_SHARE = 0.5
# Above the first size, models are tuned on a sample of the second, and `reserve` rows settle the full-size fit.
LARGEST_UNSAMPLED, SAMPLE_ROWS, RESERVE_ROWS = 60_000, 20_000, 10_000

Fold = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Split:
    """Positions in the table. Folds are positions within `tuning`."""

    train: np.ndarray
    test: np.ndarray
    tuning: np.ndarray
    """The training rows, or a sample of them."""
    reserve: np.ndarray
    """With a sample: training rows that the full-size model is checked on. Otherwise empty."""
    folds: list[Fold]
    units: np.ndarray
    """Per row of the table, a number shared by the rows that stay together: an entity, a date, or copies."""
    keys: np.ndarray
    """Per row of the table, a hash by which a later version can find it."""
    copies: int
    copies_are_natural: bool
    copies_across: int
    """Test rows whose inputs equal a training row's."""
    entities_across: int
    """Test rows whose entity is also among the training rows."""


def _mix(values: np.ndarray) -> np.ndarray:
    return pd.util.hash_array(values)


def _hash_column(column: pd.Series) -> np.ndarray:
    if column.dtype == "category":
        keys = np.array([*map(name_key, column.cat.categories), ""], dtype=object)
        return pd.util.hash_array(keys, categorize=False)[column.cat.codes.to_numpy()]
    if column.dtype.kind == "M":
        return _mix(column.to_numpy().astype("int64"))
    # Spreadsheets keep 15 digits, so the last bits of a fraction must not move a row. Whole numbers stay exact.
    values = column.fillna(-np.inf).to_numpy() + 0.0
    return _mix(np.where(values == np.rint(values), values, values.astype(np.float32)))


def _hash_inputs(frame: pd.DataFrame, study: Study) -> tuple[np.ndarray, float]:
    """A hash of each row's inputs, and the chance that two unrelated rows agree in all of them.

    Dropped columns count, so that trying a model without a column keeps the test rows.
    """
    total, chance = np.zeros(len(frame), dtype=np.uint64), 1.0
    for name, column in study.columns.items():
        if column.role != "identifier":
            hashes = _hash_column(frame[name])
            # A sum, so that the order of the columns does not matter.
            total += _mix(hashes ^ pd.util.hash_array(np.array([name_key(name)], dtype=object)))
            if chance * len(frame) > NATURAL_TWINS / 10:
                counts = np.bincount(pd.factorize(hashes)[0]).astype(float)
                chance *= counts @ (counts - 1) / max(len(frame) * (len(frame) - 1), 1)
    return total, chance


def _numbered(hashes: np.ndarray) -> np.ndarray:
    """The hashes with each repeat made distinct, by how many came before it."""
    repeats = pd.Series(hashes).groupby(hashes, sort=False).cumcount().to_numpy().astype(np.uint64)
    return _mix(hashes + repeats)


def row_identifier(study: Study) -> str | None:
    """The identifier that best names a row: the study's, else one that survives sorting, else a row number."""
    return study.identifier or min(study.with_role("identifier"), key=names.suggests_position, default=None)


def _cut(units: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Where to cut sorted units, as near each share as possible, leaving a unit or more in every piece."""
    starts = np.flatnonzero(units[1:] != units[:-1]) + 1
    if len(starts) < len(shares):
        raise _TooFew
    chosen = np.array([np.abs(starts - share * len(units)).argmin() for share in shares])
    steps = np.arange(len(shares))
    return starts[np.minimum(np.maximum.accumulate(chosen - steps), len(starts) - len(shares)) + steps]


class _TooFew(Exception):
    pass


def _folds(units: np.ndarray, settings: SplitSettings) -> list[Fold]:
    rows = np.arange(len(units))
    forward = settings.method == "time"
    count = settings.folds or DEFAULT_FOLDS
    if settings.method in ("time", "group") and not settings.folds:
        count = int(np.clip(len(pd.unique(units)) - forward, 2, count))
    if len(rows) < count * FEWEST_ROWS_PER_FOLD:
        raise _TooFew
    if settings.method == "random":
        seed = settings.seed if settings.shuffle else None
        return list(KFold(count, shuffle=settings.shuffle, random_state=seed).split(rows))
    if forward:
        edges = [*_cut(units, np.linspace(FIRST_TRAINING_SHARE, 1, count + 1)[:-1]), len(rows)]
        return [(rows[:start], rows[start:end]) for start, end in pairwise(edges)]
    edges = [0, *_cut(units, np.arange(1, count) / count), len(rows)]
    return [(np.delete(rows, slice(start, end)), rows[start:end]) for start, end in pairwise(edges)]


def _divide(order: np.ndarray, units: np.ndarray, share: float) -> Fold:
    """The rows before and after a cut that leaves `share` of them at the end."""
    cut = _cut(units[order], np.array([1 - share]))[0] if share else len(order)
    return order[:cut], order[cut:]


def _arrange(units: np.ndarray, keys: np.ndarray, settings: SplitSettings) -> tuple[np.ndarray, ...]:
    rows = np.arange(len(units))
    if len(rows) < 2 * FEWEST_ROWS_PER_FOLD or len(rows) * (1 - settings.test_share) < 1:
        raise _TooFew
    if settings.method == "random" and settings.test_share:
        train, test = train_test_split(rows, test_size=settings.test_share, random_state=settings.seed)
    else:
        order = rows if settings.method == "random" else np.lexsort((keys, units))
        train, test = _divide(order, units, settings.test_share)
    if len(train) <= LARGEST_UNSAMPLED:
        return train, test, train, train[:0]
    reserve = _divide(train, units, RESERVE_ROWS / len(train))[1]
    chosen = np.argpartition(_mix(keys[train]), SAMPLE_ROWS)[:SAMPLE_ROWS]
    return train, test, train[np.sort(chosen)], reserve


def make_split(resolved: Resolved) -> Split:
    study, frame = resolved.study, resolved.table.frame
    settings = study.split
    inputs, chance = _hash_inputs(frame, study)
    natural = chance * len(frame) > NATURAL_TWINS
    identity = inputs
    if (identifier := row_identifier(study)) and (study.identifier or not names.suggests_position(identifier)):
        identity = np.where(frame[identifier].isna(), inputs, _hash_column(frame[identifier]))
    keys = _numbered(identity)
    seed = _mix(np.array([settings.seed], dtype=np.uint64))
    entities = None
    if settings.group:
        entities = np.where(frame[settings.group].isna(), inputs, _hash_column(frame[settings.group]))
    if settings.method == "time":
        units = pd.factorize(moments(frame, str(settings.time)), sort=True)[0].clip(
            min=0
        )  # undated rows join the earliest
    elif settings.method == "group" and entities is not None:
        units = _mix(entities ^ seed)
    elif settings.method == "random":
        units = np.arange(len(frame))
    elif natural:
        units = _mix((keys if identity is inputs else identity) ^ seed)
    else:
        units = _mix(pd.Series(identity).groupby(inputs, sort=False).transform("min").to_numpy() ^ seed)
    try:
        train, test, tuning, reserve = _arrange(units, keys, settings)
        folds = _folds(units[tuning], settings)
    except _TooFew:
        column = {"time": settings.time, "group": settings.group}.get(settings.method or "")
        distinct = f", with {len(pd.unique(units)):,} values of {quoted([column])}" if column else ""
        raise InputError(
            f"Too few rows for {settings.folds or DEFAULT_FOLDS} folds and a test share of {settings.test_share:.0%}: "
            f"{len(frame):,} are usable{distinct}. Add rows, or lower `folds` or `test_share` under [split] in a study."
        ) from None

    def across(hashes: np.ndarray | None) -> int:
        return 0 if hashes is None else int(pd.Series(hashes[test]).isin(hashes[train]).sum())

    copies = len(inputs) - len(pd.unique(inputs))
    return Split(
        train,
        test,
        tuning,
        reserve,
        folds,
        units,
        keys,
        copies,
        natural,
        across(inputs) if copies else 0,
        across(entities),
    )
