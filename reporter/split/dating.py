"""When each row is, where that takes several columns: a year and a month, or a date and an hour."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from reporter.study import names
from reporter.study.roles import is_year
from reporter.table.months import month_number

Part = Literal["quarter", "month", "week", "day", "hour"]

_NAMES: dict[Part, frozenset[str]] = {
    "quarter": names.QUARTER,
    "month": names.MONTH,
    "week": names.WEEK,
    "day": names.DAY,
    "hour": names.HOUR,
}
_NUMBERS: dict[Part, range] = {
    "quarter": range(1, 5),
    "month": range(1, 13),
    "week": range(1, 54),
    "day": range(1, 32),
    "hour": range(25),
}
# The finest first.
_AFTER_A_YEAR: tuple[tuple[Part, ...], ...] = (
    ("month", "day", "hour"),
    ("month", "day"),
    ("week",),
    ("month",),
    ("quarter",),
)
_AFTER_A_DATE: tuple[tuple[Part, ...], ...] = (("hour",),)
MONTHS_PER_QUARTER = 3


@dataclass(frozen=True)
class Dating:
    time: str
    parts: Mapping[Part, str]
    """The columns that make `time` more exact."""

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.time, *self.parts.values())

    def moments(self, frame: pd.DataFrame) -> pd.Series:
        """Dates, or the numbers of a counter."""
        when = frame[self.time]
        numbers = {part: _as_numbers(frame[name], part) for part, name in self.parts.items()}
        if numbers and when.dtype.kind != "M":
            when = _dates_in_years(when, numbers)
        if "hour" in numbers:
            when = when + pd.to_timedelta(numbers["hour"], unit="h")
        return when

    def cells(self, moments: pd.Series, table: pd.DataFrame) -> pd.DataFrame:
        """The reverse, spelled as in the table. A part that the table never had is a gap."""
        if not self.parts:
            return moments.to_frame(self.time)
        # Hours may count from 1, and the day then ends at 24.
        first_hour = min(table[self.parts["hour"]].min(), 1) if "hour" in self.parts else 0
        dates = (moments - pd.Timedelta(hours=first_hour)).dt
        iso = dates.isocalendar()
        numbers = {
            "quarter": dates.quarter,
            "month": dates.month,
            "week": iso.week,
            "day": dates.day,
            "hour": dates.hour + first_hour,
        }
        years = iso.year if "week" in self.parts else dates.year
        cells = {self.time: dates.normalize() if table[self.time].dtype.kind == "M" else years.astype(float)}
        for part, name in self.parts.items():
            spellings = table[name].drop_duplicates()
            by_number = dict(zip(_as_numbers(spellings, part), spellings, strict=True))
            cells[name] = numbers[part].astype(float).map(by_number).astype(table[name].dtype)
        return pd.DataFrame(cells)


def datings(frame: pd.DataFrame, time: str) -> Iterator[Dating]:
    """The finest first, and last the column alone."""
    column = frame[time]
    are_whole_days = column.dtype.kind == "M" and column.dt.normalize().equals(column)
    for parts in _AFTER_A_DATE if are_whole_days else _AFTER_A_YEAR if is_year(time, column) else ():
        found = {part: name for part in parts if (name := _column_of(part, frame))}
        if len(found) == len(parts):
            yield Dating(time, found)
    yield Dating(time, {})


def moments(frame: pd.DataFrame, time: str) -> pd.Series:
    return next(datings(frame, time)).moments(frame)


def _column_of(part: Part, frame: pd.DataFrame) -> str | None:
    """The first that is named as this part of the row's time, and holds nothing else."""
    for name in frame.columns:
        words = names.words(name)
        is_named_so = words & _NAMES[part] and words <= _NAMES[part] | names.EVENT
        if is_named_so and _as_numbers(frame[name], part).count() == frame[name].count() > 0:
            return str(name)
    return None


def _as_numbers(column: pd.Series, part: Part) -> pd.Series:
    if column.dtype == "category":
        column = column.map(lambda level: _number_of(level, part), na_action="ignore").astype(float)
    if column.dtype.kind != "f":
        return pd.Series(np.nan, column.index)
    return column.where(column.isin(_NUMBERS[part]))


def _number_of(level: str, part: Part) -> float:
    """Of "Mar.", "Q1" or "W07"."""
    if part == "month":
        return month_number(level.rstrip(".")) or np.nan
    digits = level.casefold().removeprefix(part[0])
    return int(digits) if digits.isdecimal() else np.nan


def _dates_in_years(years: pd.Series, numbers: Mapping[Part, pd.Series]) -> pd.Series:
    if "week" in numbers:
        # ISO 8601: the first week is the one with 4 January.
        fourth = _dates(years, month=1, day=4)
        return fourth + pd.to_timedelta(7 * (numbers["week"] - 1) - fourth.dt.day_of_week, unit="D")
    if "quarter" in numbers:
        return _dates(years, month=MONTHS_PER_QUARTER * (numbers["quarter"] - 1) + 1, day=1)
    return _dates(years, month=numbers["month"], day=numbers.get("day", 1))


def _dates(years: pd.Series, month: pd.Series | int, day: pd.Series | int) -> pd.Series:
    months_since_1970 = (12 * (years - 1970) + month - 1).to_numpy()
    firsts = pd.Series(months_since_1970.astype("datetime64[M]").astype("datetime64[us]"), years.index)
    return firsts + pd.to_timedelta(day - 1, unit="D")
