"""Finds entities that no name gives away: rows that share a block of columns, as the samples of one batch do."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.agreement import Pairs, agreement, any_pairs, equal_pairs
from reporter.correlation import correlations
from reporter.study import names
from reporter.study.profile import FEWEST_ENTITIES
from reporter.study.schema import Study

# Pairs of one entity's rows still show in a sample of this size.
SAMPLE_ROWS, MOST_COLUMNS, MOST_STARTS = 30_000, 200, 40
# A column in which more than this share of all pairs agree is too coarse to start from,
COARSE = 0.2
# and one in which more than this share agree proves nothing by being constant.
NEARLY_CONSTANT = 0.7
CONSTANT = 0.98
# Two entities can share a value of the starting column. A partner then agrees only in part, but far beyond chance.
PARTNER_LIFT, PARTNER_EXCESS, SHARE_OF_BEST_PARTNER = 4, 0.1, 0.8
# A column that changes little from one value of another to the next is a function of it, as an age's square is.
SMOOTH = 0.8
OFTEN_EQUAL, PROBED_ROWS = 0.2, 1000
# The share of the rows whose entity has other rows: for entities to be found, and for them to part the rows.
SOME_REPEAT, ALL_REPEAT = 0.5, 0.9
# Batches or patients are alike in size. Places and brands have a few large ones, which new rows will come from again.
EVEN_SIZES = 0.75
# Few entities with many rows each are a fixed set of categories. Many outnumber their rows by this factor.
OUTNUMBERING = 2
# A measurement that belongs to entities has no value in fewer rows than this. Rounding alone leaves rare ones.
SMALLEST_SET = 3
MANY_COPIES = 0.3
# Sizes that are drawn by chance have a variance as large as their mean.
DESIGNED_VARIANCE = 0.5
# An entity's own measurement has at least this share of as many values as there are entities.
FINE_SHARE = 0.25
# Numbers that fill this share of their range count things, and measure nothing.
NUMBERING_DENSITY = 0.8
# A column names the entities if it has this share of their number of values. Slips in other columns make up the rest.
KEY_SHARE = 0.85


@dataclass(frozen=True)
class Entities:
    columns: tuple[str, ...]
    """Together they tell which entity a row belongs to."""
    own_columns: tuple[str, ...]
    """The further columns that are constant within each."""
    has_a_label: bool
    """Whether `columns` is one that does nothing but name them."""
    keep_coming: bool
    """Whether new rows are likely to bring new ones."""


def find_entities(frame: pd.DataFrame, study: Study) -> Entities | None:
    columns = study.with_role("numeric", "ordinal", "categorical", "date")[:MOST_COLUMNS]
    if len(columns) < 2:
        return None
    table = _CodedTable(frame[columns], measured=study.with_role("numeric", "date"))
    blocks = {block for start in table.starts() if (block := table.block_around(start))}
    for block in sorted(blocks, key=lambda block: (-len(block), block)):
        if entities := _as_entities(frame[list(block)], study, table):
            return entities
    if table.copied_share > MANY_COPIES:  # which repeat every value
        return None
    return _entities_of_one_column(frame, study, [table.names[start] for start in table.starts()])


class _CodedTable:
    """A shuffled sample without copied rows, with each value replaced by its place in its column's order."""

    def __init__(self, frame: pd.DataFrame, measured: list[str]) -> None:
        sample = np.random.default_rng(0).choice(len(frame), min(len(frame), SAMPLE_ROWS), replace=False)
        frame = frame.iloc[sample]
        frame = frame[~pd.util.hash_pandas_object(frame, index=False).duplicated().to_numpy()]
        self.copied_share = 1 - len(frame) / len(sample)
        self.names: list[str] = list(frame.columns)
        self.is_measured = np.isin(self.names, measured)
        self.codes = np.column_stack([pd.factorize(frame[name], sort=True)[0] for name in self.names])
        self.numbers = frame.select_dtypes("float").iloc[:PROBED_ROWS]
        self.chance = agreement(self.codes, any_pairs(len(frame)))

    def starts(self) -> list[int]:
        distinct = self.codes.max(axis=0) + 1
        repeats = distinct < (self.codes >= 0).sum(axis=0)
        return np.flatnonzero((distinct >= FEWEST_ENTITIES) & repeats & (self.chance <= COARSE))[:MOST_STARTS].tolist()

    def block_around(self, start: int) -> tuple[str, ...]:
        """The columns that are constant wherever this one and its partners are. Nothing if it has no partner."""
        # The commonest value is often a zero that means "none", and other columns then agree on that alone.
        codes = self.codes[:, start]
        is_commonest = codes == np.bincount(codes[codes >= 0]).argmax()
        within = agreement(self.codes, equal_pairs(np.where(is_commonest, -1, codes)))
        between, is_smooth = self.between_values(start)
        is_constant = (within >= CONSTANT) & (between <= NEARLY_CONSTANT)
        is_linked = within >= PARTNER_LIFT * between + PARTNER_EXCESS
        is_partner = (is_constant | is_linked) & ~is_smooth & ~self._often_equals(start)
        is_partner[start] = False
        if not is_partner.any():
            return ()
        is_partner &= within >= SHARE_OF_BEST_PARTNER * within[is_partner].max()
        entity_of_row = _joint_codes(pd.DataFrame(self.codes[:, [start, *np.flatnonzero(is_partner)]]))
        within = agreement(self.codes, equal_pairs(entity_of_row))
        belongs = (within >= CONSTANT) & (self.chance <= NEARLY_CONSTANT)
        return tuple(self.names[place] for place in np.flatnonzero(belongs))

    def _often_equals(self, start: int) -> np.ndarray:
        """As the year of the last renovation equals the year of building, wherever there was none."""
        if self.names[start] not in self.numbers:
            return np.zeros(len(self.names), dtype=bool)
        own = self.numbers[self.names[start]]
        equal_shares = self.numbers[own != 0].eq(own[own != 0], axis=0).mean()
        return np.isin(self.names, equal_shares.index[equal_shares > OFTEN_EQUAL])

    def between_values(self, start: int) -> tuple[np.ndarray, np.ndarray]:
        """Per column: its agreement between rows with neighbouring values of this one, and whether it is smooth."""
        if not self.is_measured[start]:
            return self.chance, np.zeros(len(self.names), dtype=bool)
        pairs = _neighbouring_pairs(self.codes[:, start])
        first, second = (np.where(self.codes[rows] < 0, np.nan, self.codes[rows]) for rows in pairs)
        return agreement(self.codes, pairs), np.diag(correlations(first, second)) >= SMOOTH


def _neighbouring_pairs(codes: np.ndarray) -> Pairs:
    """Rows that have a twin, each with a row that has the next larger value."""
    first = equal_pairs(codes).first
    first = first[codes[first] < codes.max()]
    order = np.argsort(codes, kind="stable")
    starts, ends = (np.searchsorted(codes[order], codes[first] + step) for step in (1, 2))
    return Pairs(first, order[starts + first % (ends - starts)])


def _joint_codes(block: pd.DataFrame) -> np.ndarray:
    return pd.factorize(pd.util.hash_pandas_object(block, index=False))[0]


def _as_entities(block: pd.DataFrame, study: Study, table: _CodedTable) -> Entities | None:
    combinations = len(block.dropna().drop_duplicates())
    distinct = block.nunique().sort_values(ascending=False, kind="stable")
    keys = list(distinct.index[distinct >= KEY_SHARE * combinations])
    labels = [name for name in keys if _only_names(name, block[name], study)]
    telling = [name for name in keys if distinct[name] >= combinations and not _has_fractions(block[name])]
    columns = labels[:1] or telling[:1] or list(block.columns)

    sizes = np.bincount(_joint_codes(block[columns]))
    repeating_share = sizes[sizes > 1].sum() / len(block)
    if block.shape[1] < 2 or len(sizes) < FEWEST_ENTITIES or repeating_share < SOME_REPEAT:
        return None
    if any(_is_a_period(name, block, table) for name in labels):
        return None
    own_columns = [name for name in block if name not in columns]
    # One coarse column above a label makes a hierarchy of categories, as sectors do of occupations.
    are_individuals = len(own_columns) != 1 or distinct[own_columns[0]] >= FINE_SHARE * len(sizes)
    are_even = sizes.std() <= EVEN_SIZES * sizes.mean()
    are_places = any(names.suggests_thing(name) or names.words(name) & names.POSTAL for name in labels)
    could_be_sampled = are_individuals and are_even and _are_many(sizes) and not are_places
    return Entities(
        columns=tuple(columns),
        own_columns=tuple(own_columns),
        has_a_label=bool(labels),
        keep_coming=bool(could_be_sampled and repeating_share >= ALL_REPEAT),
    )


def _entities_of_one_column(frame: pd.DataFrame, study: Study, columns: list[str]) -> Entities | None:
    """Twelve weighings of each chick, or eight samples at each batch's temperature.

    Doses look the same, so the column stays an input.
    """
    for name in columns:
        counts = frame[name].value_counts().to_numpy()
        sizes = counts[counts > 0]
        are_designed = sizes.mean() >= 2 and sizes.var() <= DESIGNED_VARIANCE * sizes.mean()
        is_a_label = are_designed and _only_names(name, frame[name], study)
        is_shared = sizes.min() >= SMALLEST_SET and _are_many(sizes) and _has_fractions(frame[name])
        if is_a_label or is_shared:
            return Entities((name,), own_columns=(), has_a_label=bool(is_a_label), keep_coming=False)
    return None


def _are_many(sizes: np.ndarray) -> bool:
    return bool(len(sizes) >= OUTNUMBERING * sizes.mean())


def _only_names(name: str, column: pd.Series, study: Study) -> bool:
    if study.columns[name].role != "numeric":
        return study.columns[name].role == "categorical"
    numbers = column.dropna().unique()
    if _has_fractions(column) or names.suggests_amount(name) or names.words(name) & names.SEQUENCE:
        return False
    return names.suggests_identifier(name) or len(numbers) >= NUMBERING_DENSITY * (np.ptp(numbers) + 1)


def _has_fractions(column: pd.Series) -> bool:
    return column.dtype.kind == "f" and bool((column.dropna() % 1).any())


def _is_a_period(label: str, block: pd.DataFrame, table: _CodedTable) -> bool:
    """Numbers along which all the other columns move smoothly count months, say, and their order is an input."""
    _, is_smooth = table.between_values(table.names.index(label))
    return all(is_smooth[table.names.index(name)] for name in block)
