"""Dates. Each is rewritten as 2024-01-31, for pandas to parse.

Left to guess, pandas would swap day and month in single cells, and take a short year's century from today's date.
"""

import math
import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import lru_cache
from typing import get_args

import numpy as np
import pandas as pd

from reporter.table.clock import HOURS_PER_DAY, parse_clock
from reporter.table.months import month_number
from reporter.table.numbers import LONGEST_VALUE, plain_spacing
from reporter.table.types import DateOrder, DateStyle

# Dates beyond these, such as 9999-12-31, stand for "none".
FIRST_YEAR, LAST_YEAR = 1000, 2999
MICROSECONDS_PER_HOUR = 3.6e9

_PLAIN_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ](?:[01]\d|2[0-3]):\d\d(?::\d\d(?:\.\d{1,6})?)?)?")
# A zone is dropped: the hour on the wall is what a calendar effect follows.
_ZONE = r"(?: ?(?:Z|[A-Z]{2,5}\b|[A-Z][a-z]+/[\w/]+))?(?: ?[-+]\d\d?(?::?\d\d)?)?(?: ?[(\[].*[)\]])?"
_HALF = r" ?(?i:[ap]\.?m\.?)"
_CLOCK_IN_DATE = re.compile(
    rf"(?:^|T|,? (?:at |- )?|[:_])(?P<clock>\d\d?(?::\d\d){{1,2}}(?:[.,]\d+)?(?:{_HALF})?|\d\d?{_HALF}){_ZONE}"
)
# As in 20240131T093000 or 31/01/2024 09.30.00.
_CLOCK_WITHOUT_COLONS = re.compile(r"^(\d{8}|\d+[-/.]\d+[-/.]\d+)[T _-](\d\d)[.h]?(\d\d)\.?(\d\d)?(?!\d)")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+")

_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年년] ?)(\d\d?)(?:[-/.月월] ?)(\d\d?)[.日일]?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
# With points, one-digit parts need a full year, since 1.2.10 is a version.
UNORDERED = re.compile(
    r"(?!(?:\d\.\d\d?|\d\d\.\d)\.\d\d$)"
    r"(?P<first>\d\d?)(?P<separator>[-/.]) ?(?P<second>\d\d?)[-/.] ?(?P<third>\d{4}|\d\d)"
)
YEAR_AND_TWO_DIGITS = re.compile(r"(\d{4})[-/–](\d\d)")
_YEAR_MONTH = re.compile(r"(\d{4})(?: ?m|年)(\d\d?)月?")
_MONTH_YEAR = re.compile(r"(\d\d)[-/](\d{4})")
_QUARTER = re.compile(r"(?P<year>\d{4})[- ]?q(?P<quarter>[1-4])|q(?P<early_quarter>[1-4])[-/ ](?P<late_year>\d{4})")
_WEEK = re.compile(r"([12]\d{3})[- ]?w([0-5]\d)")
_WORDS_AND_NUMBERS = re.compile(r"[^\W\d_]+|[0-9]+")
_FILLERS = {"st", "nd", "rd", "th", "of", "de", "er"}


def parse_dates(texts: Sequence[str], style: DateStyle) -> np.ndarray:
    """As datetime64, with NaT for text that is no date."""
    if all(map(_PLAIN_ISO.fullmatch, texts)):
        return _by_pandas(texts)
    days, hours = zip(*map(_day_and_hours, texts), strict=True)
    place_of_day, distinct_days = pd.factorize(np.array(days, dtype=object))
    midnights = _by_pandas([_in_iso(day, style) for day in distinct_days])
    since_midnight = np.round(np.array(hours) * MICROSECONDS_PER_HOUR).astype("timedelta64[us]")
    dates: np.ndarray = midnights[place_of_day] + since_midnight
    return dates


def in_each_order(texts: Sequence[str]) -> Iterator[np.ndarray]:
    """For each order of day, month and year in turn, a mask of the texts that are dates in it."""
    for order in get_args(DateOrder):
        yield ~np.isnat(parse_dates(texts, DateStyle(order=order)))


def looks_like_date(text: str) -> bool:
    """By its shape alone, which is quick."""
    day, hours = _day_and_hours(text)
    return not text.isdigit() and not math.isnan(hours) and _in_iso(day, DateStyle()) is not None


def within_years(dates: pd.DatetimeIndex) -> np.ndarray:
    is_real = (dates.year >= FIRST_YEAR) & (dates.year <= LAST_YEAR)
    values: np.ndarray = dates.where(is_real).as_unit("us").to_numpy()
    return values


def without_clock(text: str) -> str:
    return _day_and_hours(text)[0]


def _by_pandas(texts: Sequence[str | None]) -> np.ndarray:
    return within_years(pd.to_datetime(pd.Index(texts, dtype=object), format="ISO8601", errors="coerce"))


def _day_and_hours(cell: str) -> tuple[str, float]:
    """The day in lower case, and the hours since midnight: NaN if they are impossible."""
    text = plain_spacing(cell)
    if len(text) > LONGEST_VALUE:
        return "", math.nan
    text = _CLOCK_WITHOUT_COLONS.sub(_with_colons, text)
    hours = 0.0
    if clock := _CLOCK_IN_DATE.search(text):
        text = f"{text[: clock.start()]} {text[clock.end() :].strip()}".strip()
        hours = parse_clock(clock["clock"])
    return _WEEKDAY.sub("", text.lower()), hours if hours <= HOURS_PER_DAY else math.nan


def _with_colons(match: re.Match[str]) -> str:
    day, *clock = filter(None, match.groups())
    return f"{day} {':'.join(clock)}"


@lru_cache(maxsize=4096)
def _in_iso(day: str, style: DateStyle) -> str | None:
    """`None` if it has no date's shape. Whether such a day exists is left to pandas."""
    if match := _YEAR_FIRST.fullmatch(day) or _COMPACT.fullmatch(day):
        return _iso(*match.groups())
    if match := UNORDERED.fullmatch(day):
        return _in_order(match["first"], match["second"], match["third"], style)
    return _start_of_period(day, style) or _with_named_month(day, style)


def _in_order(first: str, second: str, third: str, style: DateStyle) -> str:
    if style.order == "year first":
        return _iso(_full_year(first, style), second, third)
    month, day = (second, first) if style.order == "day first" else (first, second)
    return _iso(_full_year(third, style), month, day)


def _start_of_period(text: str, style: DateStyle) -> str | None:
    if match := YEAR_AND_TWO_DIGITS.fullmatch(text):
        starts_a_season = is_season(match) and (style.are_seasons or not 1 <= int(match[2]) <= 12)
        return _iso(match[1], 1 if starts_a_season else match[2], 1)
    if match := _YEAR_MONTH.fullmatch(text):
        return _iso(match[1], match[2], 1)
    if match := _MONTH_YEAR.fullmatch(text):
        return _iso(match[2], match[1], 1)
    if match := _QUARTER.fullmatch(text):
        quarter = int(match["quarter"] or match["early_quarter"])
        return _iso(match["year"] or match["late_year"], 3 * quarter - 2, 1)
    if match := _WEEK.fullmatch(text):
        return str(date.fromisocalendar(int(match[1]), 1, 1) + timedelta(weeks=int(match[2]) - 1))
    return None


def is_season(match: re.Match[str]) -> bool:
    """As 1990/91."""
    return int(match[2]) == (int(match[1]) + 1) % 100


def _with_named_month(text: str, style: DateStyle) -> str | None:
    parts = [part for part in _WORDS_AND_NUMBERS.findall(text) if part not in _FILLERS]
    numbers = [part for part in parts if part.isdecimal()]
    words = [part for part in parts if not part.isdecimal()]
    month = month_number(words[0]) if len(words) == 1 else None
    if not month:
        return None
    lengths = list(map(len, numbers))
    # "May 15" is a day without a year, where "May-15" is how a spreadsheet shows a month.
    if lengths in ([1, 2], [2, 2]) or (lengths == [2] and "-" in text):
        numbers[-1] = _full_year(numbers[-1], style)
    elif sorted(lengths) not in ([4], [1, 4], [2, 4]):
        return None
    *day, year = sorted(numbers, key=len)
    return _iso(year, month, day[0] if day else 1)


def _full_year(year: str, style: DateStyle) -> str:
    if len(year) > 2:
        return year
    return str(int(year) + (1900 if int(year) >= style.century_pivot else 2000))


def _iso(year: str, month: str | int, day: str | int) -> str:
    return f"{year}-{int(month):02}-{int(day):02}"
