"""Settles, from all of a column's dates, what no single one shows: the order of their parts, and their century."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reporter.sampling import every_nth
from reporter.table.dates import UNORDERED, YEAR_AND_TWO_DIGITS, is_season, parse_dates, without_clock
from reporter.table.digit_dates import find_digit_form, with_separators
from reporter.table.notes import Note
from reporter.table.types import CENTURY_PIVOT, DateOrder, DateStyle

DAY_FIRST_OVERRIDE = "set day_first in the study"
PROBED_DATES = 2000
# Read in the wrong order, dates bunch: the firsts of the months all fall in early January.
# One order is taken over another if its longest step, as a multiple of its shortest, is this many times smaller.
CLEARLY_EVENER = 3
# That leaves no doubt if no step is longer than this, as over a long weekend, and there are this many dates.
REGULAR, FEWEST_REGULAR_DATES = 5, 6
DIGIT_FORM_SHARE = 0.5


@dataclass(frozen=True)
class _Reading:
    order: DateOrder
    dates: np.ndarray

    @property
    def is_read(self) -> np.ndarray:
        return ~np.isnat(self.dates)

    @cached_property
    def steps(self) -> np.ndarray:
        return np.diff(np.unique(self.dates[self.is_read])).astype(float)

    @property
    def unevenness(self) -> float:
        return float(self.steps.max() / self.steps.min()) if len(self.steps) else 1.0


def choose_date_style(
    name: str, texts: Sequence[str], day_first: bool | None, usually_day_first: bool
) -> tuple[DateStyle, list[Note]]:
    """`texts` are the distinct, filled cells, and `day_first` is what the study states."""
    style = DateStyle(digits=_digit_form(texts), are_seasons=_are_seasons(texts))
    probed = [with_separators(text, style) for text in texts[every_nth(len(texts), PROBED_DATES)]]
    if not any(UNORDERED.fullmatch(without_clock(text)) for text in probed):
        return replace(style, order=_usual_order(day_first), century_pivot=_century_pivot(probed, style)), []

    days = list(dict.fromkeys(without_clock(with_separators(text, style)) for text in texts))
    unordered = [match for match in map(UNORDERED.fullmatch, days) if match]
    separator = unordered[0]["separator"]
    # Only the United States puts the month first, and it writes neither points in dates nor commas in fractions.
    usual = _usual_order((usually_day_first or separator == ".") if day_first is None else day_first)
    orders = _possible_orders(usual, is_stated=day_first is not None)
    order, is_doubtful = _choose_order([_Reading(order, parse_dates(days, DateStyle(order=order))) for order in orders])
    style = replace(style, order=order, separator=separator)
    style = replace(style, century_pivot=_century_pivot(probed, style))
    if day_first is not None and order == usual:
        return style, []
    if not is_doubtful:
        return style, [Note(f"dates were read {order}", name)]
    text = f"the dates do not settle the order of day, month and year, and were read {order}"
    return style, [Note(text, name, doubtful=True, override=DAY_FIRST_OVERRIDE)]


def _usual_order(day_first: bool | None) -> DateOrder:
    return "day first" if day_first else "month first"


def _possible_orders(usual: DateOrder, is_stated: bool) -> list[DateOrder]:
    """The likeliest first."""
    if usual == "day first":
        return [usual] if is_stated else [usual, "month first", "year first"]
    return [usual, "year first"] if is_stated else [usual, "day first", "year first"]


def _choose_order(readings: list[_Reading]) -> tuple[DateOrder, bool]:
    """The order that reads the most dates, or of several the one with even steps; and whether doubt remains."""
    most = max(reading.is_read.sum() for reading in readings)
    contenders = [reading for reading in readings if reading.is_read.sum() == most]
    # Most dates with short years can be read year first too, which spreads them over thirty years.
    span = contenders[0].steps.sum()
    contenders[1:] = [one for one in contenders[1:] if _is_common(one) or one.steps.sum() < span]
    evenest = min(contenders, key=lambda reading: reading.unevenness)
    chosen = next(one for one in contenders if one.unevenness < CLEARLY_EVENER * evenest.unevenness)

    mixes_orders = any((reading.is_read & ~chosen.is_read).any() for reading in readings if _is_common(reading))
    is_regular = chosen.unevenness <= REGULAR and most >= FEWEST_REGULAR_DATES
    rivals = [one for one in contenders if not np.array_equal(one.dates, chosen.dates, equal_nan=True)]
    if is_regular:
        rivals = [one for one in rivals if one.unevenness < CLEARLY_EVENER * chosen.unevenness]
    return chosen.order, mixes_orders or bool(rivals)


def _is_common(reading: _Reading) -> bool:
    return reading.order != "year first"


def _digit_form(texts: Sequence[str]) -> str | None:
    numbers = np.array([float(text) for text in texts if text.isdecimal()])
    form = find_digit_form(numbers, DIGIT_FORM_SHARE)
    return form.label if form else None


def _are_seasons(texts: Sequence[str]) -> bool:
    matches = [match for match in map(YEAR_AND_TWO_DIGITS.fullmatch, texts[:PROBED_DATES]) if match]
    return len(matches) > 1 and all(map(is_season, matches))


def _century_pivot(texts: Sequence[str], style: DateStyle) -> int:
    """The two-digit year farthest from all that occur, so that births from 50 to 99 stay in one century."""
    dates = parse_dates(texts, style)
    years_since_1970 = dates[~np.isnat(dates)].astype("datetime64[Y]").astype(int)
    years = np.unique((years_since_1970 + 1970) % 100)
    if not len(years):
        return CENTURY_PIVOT
    gaps = np.diff(years, append=years[0] + 100)
    return int(years[gaps.argmax()] + (gaps.max() + 1) // 2) % 100
