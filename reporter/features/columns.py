"""How a column of numbers, levels or dates is encoded."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.features.matrix import UNSEEN, Axis, Feature
from reporter.split.clock import EPOCH
from reporter.study import names
from reporter.study.schema import ColumnSettings
from reporter.table.levels import level_codes, rows_per_code
from reporter.table.months import MONTH_NAMES, WEEKDAYS
from reporter.table.types import name_key

ABSENT, UNKNOWN = "Absent", "Unknown"
# Having none ranks below the lowest grade.
ABSENT_GRADE = -1
LARGEST_LATITUDE, LARGEST_LONGITUDE = 90, 360
HOURS = tuple(f"{hour:02}:00" for hour in range(24))
# A calendar part is used once the dates cover its cycle; before that it would only repeat the trend.
DAYS_FOR_SEASONS, DAYS_FOR_WEEKDAYS = 360, 14
# Monthly dates fall on few days of the month (the last has four numbers), and their weekdays mean nothing.
MONTHLY_DAYS = 4


def absent_rows(frame: pd.DataFrame, name: str, settings: ColumnSettings) -> np.ndarray:
    """A mask of the gaps that mean "there is none"."""
    gaps = frame[name].isna().to_numpy()
    if settings.absent_when_zero:
        return gaps & (frame[settings.absent_when_zero].to_numpy() == 0)
    return gaps & (settings.missing == "absent")


def is_a_gap(feature: Feature, code: float) -> bool:
    """Whether an encoded level is none of the table's own. A column of categories has two such after those."""
    if feature.kind == "number":
        return False
    ends_in_gaps = feature.kind == "level" and feature.name == feature.column
    return code < 0 or (ends_in_gaps and code >= len(feature.levels) - len((ABSENT, UNKNOWN)))


def level_name(feature: Feature, code: float) -> str | None:
    if code >= 0:
        return feature.levels[int(code)]
    return ABSENT if feature.kind == "grade" else None


class NumberColumn:
    def __init__(self, name: str, settings: ColumnSettings, column: pd.Series) -> None:
        self.name = name
        self.settings = settings
        self.features = [Feature(name=name, column=name, kind="number", axis=_map_axis(name, column))]

    def encode(self, frame: pd.DataFrame) -> Iterator[np.ndarray]:
        values = frame[self.name].to_numpy()
        if self.settings.can_be_absent:
            values = np.where(absent_rows(frame, self.name, self.settings), 0, values)
        yield values


class BenchmarkColumn:
    def __init__(self, name: str) -> None:
        self.name = name
        self.features = [Feature(name=name, column=name, kind="number", aside="benchmark")]

    def encode(self, frame: pd.DataFrame) -> Iterator[np.ndarray]:
        yield frame[self.name].to_numpy() if self.name in frame else np.full(len(frame), np.nan)


def _map_axis(name: str, column: pd.Series) -> Axis | None:
    words = names.words(name)
    if any(map(names.LATITUDE.fullmatch, words)) and column.abs().max() <= LARGEST_LATITUDE:
        return "latitude"
    if any(map(names.LONGITUDE.fullmatch, words)) and column.abs().max() <= LARGEST_LONGITUDE:
        return "longitude"
    return None


class LevelColumn:
    """Categories become codes, with two more for absent and unknown. Grades become their rank."""

    def __init__(self, name: str, settings: ColumnSettings, column: pd.Series, width: int) -> None:
        self.name = name
        self.settings = settings
        if settings.role == "ordinal":
            self.width = 0
            levels = list(settings.levels)
            self.absent, self.unknown, self.unseen = ABSENT_GRADE, np.nan, np.nan
            self.features = [Feature(name=name, column=name, kind="grade", levels=settings.levels)]
        else:
            self.width = width
            levels = _levels_present(column, width)
            self.absent, self.unknown, self.unseen = len(levels), len(levels) + 1, UNSEEN
            # The table may have an "Unknown" of its own, which must not be taken for a gap.
            gaps = [f"{word} (no entry)" if word in levels else word for word in (ABSENT, UNKNOWN)]
            self.features = [Feature(name=name, column=name, kind="level", levels=(*levels, *gaps))]
        self.codes = {level: code for code, level in enumerate(levels)}
        self.codes_by_key = {name_key(level): code for level, code in self.codes.items()}

    def encode(self, frame: pd.DataFrame) -> Iterator[np.ndarray]:
        values = self._look_up(frame[self.name], unseen=self.unseen, gap=self.unknown)
        if self.settings.can_be_absent:
            values[absent_rows(frame, self.name, self.settings)] = self.absent
        yield values

    def unseen_rows(self, frame: pd.DataFrame) -> np.ndarray:
        return self._look_up(frame[self.name], unseen=UNSEEN, gap=0) == UNSEEN

    def _look_up(self, column: pd.Series, unseen: float, gap: float) -> np.ndarray:
        own_codes, texts = level_codes(column, self.width)
        # The exact spelling comes first, since case can be all that tells levels apart.
        learned_codes = [self.codes.get(text, self.codes_by_key.get(name_key(text), unseen)) for text in texts]
        return np.array([*learned_codes, gap], dtype=float)[own_codes]  # a gap's -1 picks the last


def _levels_present(column: pd.Series, width: int) -> list[str]:
    codes, texts = level_codes(column, width)
    counts = rows_per_code(codes, len(texts))
    return [texts[code] for code in np.flatnonzero(counts)]


@dataclass(frozen=True)
class CalendarPart:
    attribute: str
    """Of a pandas DatetimeIndex."""
    label: str
    fewest_days: int
    levels: tuple[str, ...] = ()
    """By the attribute's value. Without levels, the part is a number."""

    def feature(self, column: str) -> Feature:
        name = f"{column} ({self.label})"
        if self.levels:
            return Feature(name=name, column=column, kind="level", levels=self.levels)
        return Feature(name=name, column=column, kind="number", extra=True)


_WEEKDAY = CalendarPart("day_of_week", "weekday", DAYS_FOR_WEEKDAYS, WEEKDAYS)
CALENDAR = (
    CalendarPart("month", "month", DAYS_FOR_SEASONS, (UNKNOWN, *MONTH_NAMES)),  # months count from 1
    _WEEKDAY,
    CalendarPart("hour", "hour", 0, HOURS),
    CalendarPart("day_of_year", "day of year", DAYS_FOR_SEASONS),
    CalendarPart("day", "day of month", DAYS_FOR_SEASONS),
)


class DateColumn:
    """Days since 1970, and each part of the calendar that the dates cover."""

    def __init__(self, name: str, column: pd.Series) -> None:
        self.name = name
        self.parts = _covered_parts(pd.DatetimeIndex(column.dropna()))
        trend = Feature(name=f"{name} (trend)", column=name, kind="number", axis="time")
        self.features = [trend, *(part.feature(name) for part in self.parts)]

    def encode(self, frame: pd.DataFrame) -> Iterator[np.ndarray]:
        dates = pd.DatetimeIndex(frame[self.name])
        yield (dates.to_numpy() - EPOCH) / np.timedelta64(1, "D")
        for part in self.parts:
            values = getattr(dates, part.attribute).to_numpy(dtype=float)
            yield np.nan_to_num(values, nan=UNSEEN) if part.levels else values


def _covered_parts(dates: pd.DatetimeIndex) -> list[CalendarPart]:
    if dates.empty:
        return []
    days = (dates.max() - dates.min()).days
    parts = [part for part in CALENDAR if days >= part.fewest_days and getattr(dates, part.attribute).nunique() > 1]
    are_monthly = dates.day.nunique() <= MONTHLY_DAYS
    return [part for part in parts if not (are_monthly and part == _WEEKDAY)]
