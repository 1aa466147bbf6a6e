"""Dates that are written as whole numbers, such as 20240131 or Unix time."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

import numpy as np

from reporter.sampling import every_nth
from reporter.table.dates import in_each_order
from reporter.table.types import DateStyle

SPREADSHEET_EPOCH = date(1899, 12, 30)
PROBED_VALUES = 300


@dataclass(frozen=True)
class DigitForm:
    label: str
    low: float
    high: float
    spell: Callable[[int], str]
    """As a date with separators."""
    proves_itself: bool = False
    """Whether amounts would seldom be dates in this form, so that no name need confirm it."""


def _filled(pattern: str, number: int) -> str:
    digits = str(number).zfill(pattern.count("#"))
    return pattern.replace("#", "{}").format(*digits)


def _year_first(label: str, pattern: str) -> DigitForm:
    after_the_year = 10 ** (pattern.count("#") - 4)
    return DigitForm(label, 1800 * after_the_year, 2200 * after_the_year, partial(_filled, pattern), proves_itself=True)


# Where several fit, the first is taken.
FORMS = (
    _year_first("fourteen digits", "####-##-## ##:##:##"),
    _year_first("twelve digits", "####-##-## ##:##"),
    _year_first("ten digits", "####-##-## ##:00"),
    _year_first("eight digits", "####-##-##"),
    _year_first("year and month", "####-##-01"),
    DigitForm("a spreadsheet's day numbers", 20_000, 60_000, lambda days: str(SPREADSHEET_EPOCH + timedelta(days))),
    DigitForm("Unix seconds", 1e9, 2.5e9, lambda seconds: str(np.datetime64(seconds, "s"))),
    DigitForm("Unix milliseconds", 1e12, 2.5e12, lambda thousandths: str(np.datetime64(thousandths // 1000, "s"))),
    DigitForm("eight digits, the year last", 1_01_1800, 31_12_2200, partial(_filled, "##/##/####")),
    DigitForm("six digits", 1_01_00, 99_12_31, partial(_filled, "##/##/##")),
)


def find_digit_form(numbers: np.ndarray, least_share: float, *, needs_proof: bool = False) -> DigitForm | None:
    """The first form in which this share of the distinct whole numbers are dates."""
    probed = numbers[every_nth(len(numbers), PROBED_VALUES)]
    for form in FORMS:
        in_range = probed[(probed >= form.low) & (probed <= form.high)]
        if (needs_proof and not form.proves_itself) or len(in_range) < max(least_share * len(probed), 1):
            continue
        texts = [form.spell(int(number)) for number in in_range]
        if any(are_dates.sum() >= least_share * len(probed) for are_dates in in_each_order(texts)):
            return form
    return None


def with_separators(text: str, style: DateStyle) -> str:
    """A whole number as a date in its column's form, or else in the first that it fits. Other text stays."""
    if not text.isdecimal() or len(text) > len(f"{FORMS[0].high:.0f}"):
        return text
    fitting = [form for form in FORMS if form.low <= int(text) <= form.high]
    form = min(fitting, key=lambda form: form.label != style.digits, default=None)
    return form.spell(int(text)) if form else text
