"""The columns that name a panel's entities: with the period, they give each row a cell of its own."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from reporter.study import names

# Rows per cell between an entity's first period and its last: a panel may have gaps, but hardly any repeats.
LEAST_FILL = 0.6
ROWS_WITH_OWN_CELL = 0.95
# Late starters and early leavers make for more entities than any one period has rows.
ENTITIES_PER_ROW_OF_A_PERIOD = 4
# An entity that is followed has this many rows on average.
FEWEST_ROWS_PER_ENTITY = 3
MOST_PAIRED_KEYS = 12
PROBED_ROWS = 10_000

Key = tuple[str, ...]


class Keys:
    """Each column is counted once, however many times are tried."""

    def __init__(self, frame: pd.DataFrame, columns: list[str]) -> None:
        self.frame = frame
        self.columns = columns
        self._codes: dict[str, np.ndarray] = {}

    def completing(self, period_of_row: np.ndarray, time_columns: Sequence[str], stated: Key | None) -> Key | None:
        """No column for a single series, and None for no series. `period_of_row` numbers the periods that occur."""
        if not stated and _have_own_cells(self.entity_of_row(()), period_of_row):
            return ()
        most = ENTITIES_PER_ROW_OF_A_PERIOD * np.bincount(period_of_row).max()
        possible = self._possible(time_columns, most) if stated is None else [stated]
        return next((key for key in possible if _fills_a_grid(self.entity_of_row(key), period_of_row, most)), None)

    def entity_of_row(self, key: Key) -> np.ndarray:
        entities = np.zeros(len(self.frame), dtype=int)
        for name in key:
            entities = pd.factorize(entities * len(self.frame) + self._codes_of(name))[0]
        return entities

    def _possible(self, time_columns: Sequence[str], most: int) -> Iterator[Key]:
        """The columns, and then the pairs of columns, with at most so many values."""
        few_valued = [name for name, count in self._probed_counts.items() if count <= most and name not in time_columns]
        yield from ((name,) for name in few_valued)
        for pair in combinations(few_valued[:MOST_PAIRED_KEYS], 2):
            first, second = map(self._codes_of, pair)
            # Keys are crossed: two ordinary attributes have far more combinations than a date has rows.
            if (first.max() + 1) * (second.max() + 1) <= most:
                yield pair

    @cached_property
    def _probed_counts(self) -> dict[str, int]:
        """Labels first, since those make a better key than a floor area that happens to differ."""
        labels_first = sorted(self.columns, key=lambda name: not self._is_a_label(name))
        return {name: self.frame[name].iloc[:PROBED_ROWS].nunique() for name in labels_first}

    def _is_a_label(self, name: str) -> bool:
        is_named_so = names.suggests_identifier(name) or names.suggests_thing(name) or names.suggests_entity(name)
        return is_named_so or self.frame[name].dtype == "category"

    def _codes_of(self, name: str) -> np.ndarray:
        if name not in self._codes:
            self._codes[name] = pd.factorize(self.frame[name], use_na_sentinel=False)[0]
        return self._codes[name]


def _have_own_cells(entity_of_row: np.ndarray, period_of_row: np.ndarray) -> bool:
    filled_cells = len(pd.unique(entity_of_row * (period_of_row.max() + 1) + period_of_row))
    return filled_cells >= ROWS_WITH_OWN_CELL * len(entity_of_row)


def _fills_a_grid(entity_of_row: np.ndarray, period_of_row: np.ndarray, most_entities: int) -> bool:
    rows, entities = len(entity_of_row), entity_of_row.max() + 1
    are_too_many = entities > min(most_entities, rows / FEWEST_ROWS_PER_ENTITY)
    if are_too_many or not _have_own_cells(entity_of_row, period_of_row):
        return False
    by_entity = pd.Series(period_of_row).groupby(entity_of_row)
    return bool(rows >= LEAST_FILL * (by_entity.max() - by_entity.min() + 1).sum())
