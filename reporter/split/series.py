"""Whether the rows form a regular series or panel in time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from reporter.errors import quoted
from reporter.study import names
from reporter.study.roles import is_year
from reporter.table.levels import rows_per_code
from reporter.table.months import month_number

# Dates drawn at random reach about 0.63 in even steps and in equal rows per date; weekdays without weekends 0.8.
REGULAR_SHARE = 0.7
# One period for the test, one to start from, and two folds.
FEWEST_PERIODS = 4
# Months and years differ in length by up to a tenth.
STEP_TOLERANCE = 0.11
# Rows per cell of the entity-by-period grid: a panel may have gaps, but hardly any repeats.
LEAST_FILL, MOST_FILL = 0.6, 1.05
ROWS_WITH_OWN_CELL = 0.95
# Late starters and early leavers make for more entities than any one period has rows.
ENTITIES_PER_ROW_OF_A_PERIOD = 2
MOST_PAIRED_KEYS = 12
PROBED_ROWS = 10_000


@dataclass(frozen=True)
class TimeSeries:
    time: str
    keys: tuple[str, ...] = ()
    """The columns that name a panel's entities. None for a single series."""

    @property
    def reason(self) -> str:
        if self.keys:
            return f"The rows form a panel: one for each {quoted(self.keys)} and {quoted([self.time])}"
        return f"The rows form a regular series by {quoted([self.time])}"


def find_series(frame: pd.DataFrame, times: list[str], columns: list[str]) -> TimeSeries | None:
    """The series that the rows form by the first of the `times` that makes one, with its entities among `columns`."""
    keys = _Keys(frame, [name for name in columns if frame[name].dtype.kind != "M"])
    return next(filter(None, (_series_by(time, frame, keys) for time in times)), None)


def _series_by(time: str, frame: pd.DataFrame, keys: "_Keys") -> TimeSeries | None:
    when = moments(frame, time)
    period_of_row, periods = pd.factorize(when, sort=True)
    undated_share = (period_of_row < 0).mean()
    if len(periods) < FEWEST_PERIODS or undated_share > 1 - REGULAR_SHARE:
        return None
    steps = np.diff(periods.to_numpy().astype("int64"))
    if _share_near_median(steps, STEP_TOLERANCE) < REGULAR_SHARE:
        return None

    rows_per_period = rows_per_code(period_of_row, len(periods))
    equally_filled = _share_near_median(rows_per_period, tolerance=0) >= REGULAR_SHARE
    # Equal counts per year of birth or of manufacture are a design, not a series: years need an entity to follow.
    needs_no_entity = when.dtype.kind == "M" or np.median(rows_per_period) == 1
    if equally_filled and needs_no_entity:
        return TimeSeries(time)

    most_entities = ENTITIES_PER_ROW_OF_A_PERIOD * rows_per_period.max()
    for key, entity_of_row in keys.possible_entities(time, most_entities):
        if _fills_a_grid(entity_of_row, period_of_row, len(periods)):
            return TimeSeries(time, key)
    return None


def moments(frame: pd.DataFrame, time: str) -> pd.Series:
    """When each row is. A year and a month in two columns make one date."""
    months = _find_months(frame) if is_year(time, frame[time]) else None
    if months is None:
        return frame[time]
    months_since_1970 = (12 * (frame[time] - 1970) + months.fillna(1) - 1).to_numpy()
    return pd.Series(months_since_1970.astype("datetime64[M]").astype("datetime64[us]"), frame.index)


def _find_months(frame: pd.DataFrame) -> pd.Series | None:
    """As numbers from 1, the first column that is named as the row's month and holds nothing but months."""
    for name in frame.columns:
        words = names.words(name)
        if words & names.MONTH and words <= names.MONTH | names.EVENT:
            months = _month_numbers(frame[name])
            if months.count() == frame[name].count() > 0:
                return months
    return None


def _month_numbers(column: pd.Series) -> pd.Series:
    if column.dtype == "category":
        numbers = column.map(lambda level: month_number(level.rstrip(".")) or np.nan, na_action="ignore")
        return numbers.astype(float)
    if column.dtype.kind == "f":
        return column.where(column.isin(range(1, 13)))
    return pd.Series(np.nan, column.index)


def _share_near_median(values: np.ndarray, tolerance: float) -> float:
    usual = np.sort(values)[len(values) // 2]
    return float(np.mean(np.abs(values - usual) <= tolerance * usual))


class _Keys:
    """The columns that could name a panel's entities. Each is counted once, however many times are tried."""

    def __init__(self, frame: pd.DataFrame, columns: list[str]) -> None:
        self.frame = frame
        self.columns = columns
        self._codes: dict[str, np.ndarray] = {}

    def possible_entities(self, time: str, most: int) -> Iterator[tuple[tuple[str, ...], np.ndarray]]:
        """The columns, and then the pairs of columns, with at most so many values; and each row's entity."""
        few_valued = [name for name, count in self._probed_counts.items() if count <= most and name != time]
        for name in few_valued:
            yield (name,), self._codes_of(name)
        for pair in combinations(few_valued[:MOST_PAIRED_KEYS], 2):
            first, second = map(self._codes_of, pair)
            # Keys are crossed: two ordinary attributes have far more combinations than a date has rows.
            if (first.max() + 1) * (second.max() + 1) <= most:
                yield pair, pd.factorize(first * len(self.frame) + second)[0]

    @cached_property
    def _probed_counts(self) -> dict[str, int]:
        return {name: self.frame[name].iloc[:PROBED_ROWS].nunique() for name in self.columns}

    def _codes_of(self, name: str) -> np.ndarray:
        if name not in self._codes:
            self._codes[name] = pd.factorize(self.frame[name], use_na_sentinel=False)[0]
        return self._codes[name]


def _fills_a_grid(entity_of_row: np.ndarray, period_of_row: np.ndarray, periods: int) -> bool:
    rows = len(entity_of_row)
    entities = entity_of_row.max() + 1
    cells = entities * periods
    if entities == 1 or not LEAST_FILL * cells <= rows <= MOST_FILL * cells:
        return False
    filled_cells = len(pd.unique(entity_of_row * (periods + 1) + period_of_row))
    return filled_cells >= ROWS_WITH_OWN_CELL * rows
