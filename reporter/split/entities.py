"""Finds entities that no name gives away: rows that share a block of columns, as the samples of one batch do."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.split.blocks import CodedTable, joint_codes
from reporter.study import names
from reporter.study.profile import FEWEST_ENTITIES
from reporter.study.schema import Study

MOST_COLUMNS = 200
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
    table = CodedTable(frame[columns], measured=study.with_role("numeric", "date"))
    blocks = {block for start in table.starts() if (block := table.block_around(start))}
    for block in sorted(blocks, key=lambda block: (-len(block), block)):
        if entities := _as_entities(frame[list(block)], study, table):
            return entities
    if table.copied_share > MANY_COPIES:  # which repeat every value
        return None
    return _entities_of_one_column(frame, study, [table.names[start] for start in table.starts()])


def _as_entities(block: pd.DataFrame, study: Study, table: CodedTable) -> Entities | None:
    combinations = len(block.dropna().drop_duplicates())
    distinct = block.nunique().sort_values(ascending=False, kind="stable")
    keys = list(distinct.index[distinct >= KEY_SHARE * combinations])
    labels = [name for name in keys if _only_names(name, block[name], study)]
    telling = [name for name in keys if distinct[name] >= combinations and not _has_fractions(block[name])]
    columns = labels[:1] or telling[:1] or list(block.columns)

    sizes = np.bincount(joint_codes(block[columns]))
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


def _is_a_period(label: str, block: pd.DataFrame, table: CodedTable) -> bool:
    """Numbers along which all the other columns move smoothly count months, say, and their order is an input."""
    _, is_smooth = table.between_values(table.names.index(label))
    return all(is_smooth[table.names.index(name)] for name in block)
