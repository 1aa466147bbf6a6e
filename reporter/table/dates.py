"""Dates and times of day. Only the order of day and month is a column's matter; the rest is plain from each cell."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

import numpy as np
import pandas as pd

from reporter.table.types import CENTURY_PIVOT

MONTH_NAMES = "January February March April May June July August September October November December".split()  # noqa: SIM905
_MONTHS = {name.lower()[:size]: number for number, name in enumerate(MONTH_NAMES, 1) for size in (3, 4, 9)}
_CLOCK = r"(\d{1,2}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?\s*([ap]m)?"
_CLOCK_ALONE = re.compile(_CLOCK, re.IGNORECASE)
# A zone is dropped: the hour on the wall is what a calendar effect follows.
_CLOCK_AT_END = re.compile(rf"[T\s,]+{_CLOCK}\s*(?:Z|UTC|GMT|[-+]\d\d:?(?:\d\d)?)?$", re.IGNORECASE)
_PLAIN_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d{1,2})[-/.](\d{1,2})|[-/](\d\d))")
_YEAR_LAST = re.compile(
    r"(\d{1,2})[-/](\d{1,2})[-/](\d{4}|\d\d)|(\d{1,2})\. ?(\d{1,2})\. ?(\d{4})|(\d\d)\.(\d\d)\.(\d\d)"
)
_DAY_MONTH_NAME = re.compile(r"(?:(\d{1,2})(?:st|nd|rd|th)?[-./\s]*)?([a-z]{3,9})[-./,\s]*(\d{4}|\d\d)")
_MONTH_NAME_DAY = re.compile(r"([a-z]{3,9})[-./\s]+(\d{1,2})(?:st|nd|rd|th)?[-/,\s]+(\d{4}|\d\d)")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,\s]+")
_QUARTER = re.compile(r"(\d{4})[-\s]?q([1-4])|q([1-4])[-\s](\d{4})")
_MONTH_YEAR = re.compile(r"(\d\d)/(\d{4})")
_WEEK = re.compile(r"([12]\d{3})-?w([0-5]\d)")
YEARS = range(1500, 2300)


def _hours(match: re.Match[str]) -> float:
    hour, minute, second, half = match.groups()
    whole = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
    return whole + int(minute) / 60 + float(second or 0) / 3600


def parse_clock(text: str) -> float:
    """Hours since midnight, or NaN."""
    match = _CLOCK_ALONE.fullmatch(text)
    return _hours(match) if match else np.nan


def _year_month_day(text: str, day_first: bool) -> tuple[str, str | int, str | int] | None:
    if match := _YEAR_FIRST.fullmatch(text):
        is_season = match[4] and not 1 <= int(match[4]) <= 12 and int(match[4]) == (int(match[1]) + 1) % 100  # 1990/91
        return match[1], 1 if is_season else match[2] or match[4], match[3] or 1
    if match := _WEEK.fullmatch(text):
        monday = datetime.fromisocalendar(int(match[1]), 1, 1) + timedelta(weeks=int(match[2]) - 1)
        return str(monday.year), monday.month, monday.day
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = (part for part in match.groups() if part)
        return (year, second, first) if day_first else (year, first, second)
    if match := _MONTH_NAME_DAY.fullmatch(text):
        return match[3], _MONTHS.get(match[1], 0), match[2]
    if (match := _DAY_MONTH_NAME.fullmatch(text)) and (match[1] or len(match[3]) == 4 or "-" in text):
        return match[3], _MONTHS.get(match[2], 0), match[1] or 1
    if match := _QUARTER.fullmatch(text):
        return match[1] or match[4], 3 * int(match[2] or match[3]) - 2, 1
    if match := _MONTH_YEAR.fullmatch(text):
        return match[2], match[1], 1
    return None


def parse_date(text: str, day_first: bool, century_pivot: int = CENTURY_PIVOT) -> np.datetime64 | None:
    clock = _CLOCK_AT_END.search(text)
    parts = _year_month_day(_WEEKDAY.sub("", (text[: clock.start()] if clock else text).lower()), day_first)
    if parts is None:
        return None
    year, month, day = map(int, parts)
    if len(parts[0]) == 2:
        year += 1900 if year >= century_pivot else 2000
    try:
        midnight = np.datetime64(datetime(year, month, day), "us")
    except ValueError:
        return None
    return midnight + np.timedelta64(round(_hours(clock) * 3.6e9) if clock else 0, "us") if year in YEARS else None


def parse_dates(texts: Sequence[str], day_first: bool, century_pivot: int = CENTURY_PIVOT) -> np.ndarray:
    """As datetime64, with NaT for text that is no date."""
    if all(map(_PLAIN_ISO.fullmatch, texts)):
        dates = pd.to_datetime(pd.Index(texts, dtype=object), format="ISO8601", errors="coerce").as_unit("us")
        return dates.where((dates.year >= YEARS.start) & (dates.year < YEARS.stop)).to_numpy()
    return np.array([parse_date(text, day_first, century_pivot) for text in texts], dtype="datetime64[us]")


def choose_pivot(texts: Sequence[str]) -> int:
    """The two-digit year farthest from all that occur, so that births from 50 to 99 stay in one century."""
    dates = parse_dates(texts[:: len(texts) // 2000 + 1], True)
    years = np.unique((dates[~np.isnat(dates)].astype("datetime64[Y]").astype(int) + 1970) % 100)
    if not len(years):
        return CENTURY_PIVOT
    gaps = np.diff(years, append=years[0] + 100)
    return int(years[gaps.argmax()] + (gaps.max() + 1) // 2) % 100


def read_only_by(reading: np.ndarray, other: np.ndarray) -> np.ndarray:
    """A mask of the cells that are dates in one order of day and month, and not in the other."""
    mask: np.ndarray = ~np.isnat(reading) & np.isnat(other)
    return mask


def choose_order(texts: Sequence[str], usually_day_first: bool) -> tuple[bool, bool]:
    """Whether the day comes first, and whether the values leave that in doubt."""
    if not any(map(_YEAR_LAST.match, texts)):
        return usually_day_first, False
    by_day, by_month = parse_dates(texts, True), parse_dates(texts, False)
    only_day, only_month = int(read_only_by(by_day, by_month).sum()), int(read_only_by(by_month, by_day).sum())
    if only_day or only_month:
        return only_day >= only_month, bool(only_day and only_month)
    if np.array_equal(by_day, by_month, equal_nan=True):
        return usually_day_first, False
    # The first of each month, read the wrong way round, bunches into early January.
    day_gap, month_gap = (np.diff(np.unique(dates[~np.isnat(dates)])).max(initial=0) for dates in (by_day, by_month))
    if day_gap > 5 * month_gap or month_gap > 5 * day_gap:
        return bool(day_gap < month_gap), True
    return usually_day_first or "." in texts[0][:3], True
