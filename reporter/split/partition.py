"""Parts the table into training rows, test rows and folds."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from reporter.errors import InputError, quoted
from reporter.split.dating import moments
from reporter.split.folds import (
    DEFAULT_FOLDS,
    FEWEST_FOLDS,
    FEWEST_ROWS_PER_FOLD,
    Fold,
    TooFewRows,
    cut_off_end,
    make_folds,
)
from reporter.split.hashes import RowHashes, hash_rows, scrambled, shuffled
from reporter.split.method import SplitPlan, plan_split, with_plan
from reporter.split.shares import require_every_class, room_for_rare_classes, with_even_shares
from reporter.split.stretches import blocks_of_dates, stretches_of_a_series
from reporter.study.resolve import Resolved, require_features, with_class_of_interest, without_incomplete_rows
from reporter.study.schema import SplitSettings

# With more training rows than this, models are compared on a sample, and reserved rows settle the full-size fit.
LARGEST_UNSAMPLED = 60_000
SAMPLE_ROWS = 20_000
RESERVE_ROWS = 10_000


@dataclass(frozen=True)
class Overlap:
    """What the test rows have in common with the training rows."""

    copies: int
    """Rows of the table whose inputs repeat another's."""
    copies_are_natural: bool
    copies_across: int
    """Test rows whose inputs equal a training row's."""
    entities_across: int
    """Test rows whose entity is also among the training rows."""


@dataclass(frozen=True)
class Split:
    """The four sets of rows are positions in the table."""

    plan: SplitPlan
    train: np.ndarray
    test: np.ndarray
    tuning: np.ndarray
    """The training rows on which models are compared: all of them, or a sample."""
    reserve: np.ndarray
    """With a sample, the last training rows, on which the full-size model is checked. Otherwise empty."""
    folds: list[Fold]
    """As positions within `tuning`."""
    units: np.ndarray
    """Per row of the table, a number shared by the rows that stay together: an entity, a date, a cut-off, or copies."""
    periods: np.ndarray | None
    """Per row of a series."""
    keys: np.ndarray
    """Per row of the table, a hash by which a later version can find it."""
    entities: np.ndarray | None
    """Per row of the table, a hash of its entity."""
    overlap: Overlap
    test_is_given: bool
    """Whether the test rows came in a file of their own."""

    @property
    def is_sampled(self) -> bool:
        return len(self.reserve) > 0

    @property
    def mixes_may_differ(self) -> bool:
        """Later rows, or those of a test file, need not have the training rows' mix of classes."""
        return self.test_is_given or self.plan.settings.method == "time"

    @property
    def seed(self) -> int:
        return self.plan.settings.seed

    @cached_property
    def test_units(self) -> int:
        return self.units_among(self.test)

    @property
    def folds_in_the_table(self) -> list[Fold]:
        return [Fold(self.tuning[fold.train], self.tuning[fold.validation]) for fold in self.folds]

    @cached_property
    def is_of_a_known_entity(self) -> np.ndarray:
        """Per row of the table, whether the fit that estimates it has seen its entity."""
        is_known = np.zeros(len(self.units), dtype=bool)
        if self.entities is None:
            return is_known
        fitted = self.train[: len(self.train) - len(self.reserve)]
        for seen, estimated in (*self.folds_in_the_table, Fold(fitted, np.concatenate([self.reserve, self.test]))):
            is_known[estimated] = pd.Series(self.entities[estimated]).isin(self.entities[seen])
        return is_known

    def units_among(self, positions: np.ndarray) -> int:
        return len(pd.unique(self.units[positions]))

    def leaning_together(self, positions: np.ndarray) -> np.ndarray:
        """The clusters by which to judge a bias. All forecasts from one cut-off can run high by one piece of luck."""
        return pd.factorize(self.units[positions])[0] if self.plan.series else self.clusters(positions)

    def clusters(self, positions: np.ndarray) -> np.ndarray:
        """Numbers from 0 for the rows that are resampled together: an entity, copies, or a block of dates."""
        if self.plan.series and self.periods is not None:
            return stretches_of_a_series(self.periods[positions], self.plan.series)
        if self.plan.settings.method == "time":
            return blocks_of_dates(self.units[positions])
        return pd.factorize(self.units[positions], sort=True)[0]


def split_rows(resolved: Resolved) -> tuple[Resolved, Split]:
    """The study with its split decided, and that split."""
    resolved, plan = _planned(resolved)

    hashes = hash_rows(resolved.frame, resolved.study)
    if plan.series:
        periods = plan.series.period_of_row(resolved.frame)
        units = plan.series.cut_offs(periods)
    else:
        periods, units = None, _units(resolved.frame, hashes, plan.settings)
    classes = resolved.target_numbers.astype(int) if resolved.classes else None
    if classes is not None and plan.settings.method in ("stable", "group"):
        # Test rows that were given count as a class of their own, so that theirs cannot move a training row.
        is_test = resolved.table.are_test_rows
        units = with_even_shares(units, classes if is_test is None else np.where(is_test, classes.max() + 1, classes))
    try:
        train, test = _train_and_test(units, hashes.keys, plan.settings, resolved.table.are_test_rows, classes)
        require_every_class(resolved, train, plan.settings)
        tuning, reserve = _tuning_and_reserve(train, units, hashes.keys, classes)
        folds = make_folds(units[tuning], plan.settings, None if classes is None else classes[tuning])
    except TooFewRows:
        is_test = resolved.table.are_test_rows
        raise _too_few_rows(units if is_test is None else units[~is_test], plan.settings) from None
    split = Split(
        plan=plan,
        train=train,
        test=test,
        tuning=tuning,
        reserve=reserve,
        folds=folds,
        units=units,
        periods=periods,
        keys=hashes.keys,
        entities=hashes.entities,
        overlap=_overlap(hashes, train, test),
        test_is_given=resolved.table.are_test_rows is not None,
    )
    return with_class_of_interest(resolved, train), split


def _planned(resolved: Resolved) -> tuple[Resolved, SplitPlan]:
    plan = plan_split(resolved)
    planned = with_plan(resolved, plan)
    # Only now is it known which columns are inputs.
    require_features(planned)
    complete = without_incomplete_rows(planned)
    if plan.series and len(complete.frame) < len(planned.frame):  # its history is now a shorter one
        return _planned(replace(resolved, table=complete.table, rows_dropped=complete.rows_dropped))
    return complete, plan


def _units(frame: pd.DataFrame, hashes: RowHashes, settings: SplitSettings) -> np.ndarray:
    """A number per row. Rows with the same number stay together, and the highest numbers become the test rows."""
    if settings.method == "time":
        period_of_row, _ = pd.factorize(moments(frame, str(settings.time)), sort=True)
        return period_of_row.clip(min=0)  # undated rows join the earliest
    if settings.method == "group" and hashes.entities is not None:
        return shuffled(hashes.entities, settings.seed)
    if settings.method == "random":
        return np.arange(len(frame))
    return shuffled(_stable_identity(hashes), settings.seed)


def _stable_identity(hashes: RowHashes) -> np.ndarray:
    """A copy takes its original's identity, unless equal inputs are natural."""
    if hashes.identifiers is None:
        return hashes.keys if hashes.twins_are_natural else hashes.inputs
    if hashes.twins_are_natural:
        return hashes.identifiers
    among_copies = pd.Series(hashes.identifiers).groupby(hashes.inputs, sort=False)
    return among_copies.transform("min").to_numpy()


def _train_and_test(
    units: np.ndarray,
    keys: np.ndarray,
    settings: SplitSettings,
    is_given_as_test: np.ndarray | None,
    classes: np.ndarray | None,
) -> tuple[np.ndarray, np.ndarray]:
    if is_given_as_test is not None:
        by_unit = np.lexsort((keys, units))
        return by_unit[~is_given_as_test[by_unit]], by_unit[is_given_as_test[by_unit]]
    rows = np.arange(len(units))
    training_rows = len(rows) * (1 - settings.test_share)
    if len(rows) < 2 * FEWEST_ROWS_PER_FOLD or training_rows < 1:
        raise TooFewRows
    if settings.method != "random":
        by_unit = np.lexsort((keys, units))
        return cut_off_end(by_unit, units, _test_share(units, settings))
    if not settings.test_share:
        return rows, rows[:0]
    try:
        train, test = train_test_split(
            rows, test_size=settings.test_share, random_state=settings.seed, stratify=classes
        )
    except ValueError as error:  # a side has fewer rows than there are classes
        raise TooFewRows from error
    return train, test


def _test_share(units: np.ndarray, settings: SplitSettings) -> float:
    """A series keeps a horizon for each of two folds, and one to start from."""
    if settings.method != "time" or not settings.horizon:
        return settings.test_share
    last_needed = np.unique(units)[: FEWEST_FOLDS + 1][-1]
    return min(settings.test_share, float(np.mean(units > last_needed)) or settings.test_share)


def _tuning_and_reserve(
    train: np.ndarray, units: np.ndarray, keys: np.ndarray, classes: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    growth = 1.0 if classes is None else room_for_rare_classes(classes[train], SAMPLE_ROWS)
    if len(train) <= LARGEST_UNSAMPLED * growth:
        return train, train[:0]
    _, reserve = cut_off_end(train, units, RESERVE_ROWS * growth / len(train))
    order = scrambled(keys[train])
    if classes is not None:
        order = with_even_shares(order, classes[train])
    size = int(SAMPLE_ROWS * growth)
    sampled = np.argpartition(order, size)[:size]
    return train[np.sort(sampled)], reserve  # still in the order of their units, which the folds need


def _overlap(hashes: RowHashes, train: np.ndarray, test: np.ndarray) -> Overlap:
    def shared_by_test_rows(values: np.ndarray) -> int:
        return int(pd.Series(values[test]).isin(values[train]).sum())

    copies = len(hashes.inputs) - len(pd.unique(hashes.inputs))
    return Overlap(
        copies=copies,
        copies_are_natural=hashes.twins_are_natural,
        copies_across=shared_by_test_rows(hashes.inputs) if copies else 0,
        entities_across=0 if hashes.entities is None else shared_by_test_rows(hashes.entities),
    )


def _too_few_rows(units: np.ndarray, settings: SplitSettings) -> InputError:
    if settings.method == "time" and settings.horizon:
        return InputError(
            f"Too few periods have rows to test a horizon of {settings.horizon:,}. "
            "Add rows, or lower `horizon` under [split] in a study."
        )
    column = settings.parting_column
    distinct = f", with {len(pd.unique(units)):,} values of {quoted([column])}" if column else ""
    return InputError(
        f"Too few rows for {settings.folds or DEFAULT_FOLDS} folds and a test share of {settings.test_share:.0%}: "
        f"{len(units):,} are usable{distinct}. Add rows, or lower `folds` or `test_share` under [split] in a study."
    )
