"""Whole numbers that are no amounts: dates, identifiers and codes."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from reporter.study import names
from reporter.study.profile import (
    CONTACT_DETAILS,
    FEWEST_ROWS_FOR_CHANCE,
    MANY_LEVELS,
    Profile,
    RoleChoice,
    repeated_identifier,
)
from reporter.table.digit_dates import find_digit_form
from reporter.table.types import Table, name_by_place

# Measurements that fill half of the whole numbers in their range would not all be distinct.
ROW_NUMBER_DENSITY = 0.5
# The share of a row number's steps that go the same way. The rest allow for tables that were put together.
IN_ORDER_SHARE = 0.9
# Under a date's name, this share of the numbers must be dates. Without one, all must, and more than a year's months.
DATE_SHARE, FEWEST_UNNAMED_DATES = 0.9, 13
SMALLEST_UNIX_TIME = 1e9
SMALLEST_PHONE_NUMBER = 1e6
MONTHS, WEEKDAYS = 12, 7
# A class has at least this many rows per level, and a code that is called one the second number.
ROWS_PER_CLASS, ROWS_PER_CODE = 5, 2
ROW_NUMBERS_OF_EACH_FILE = RoleChoice("identifier", "Whole numbers that count the rows of each file")


def judge_whole_numbers(profile: Profile, has_leading_zeros: bool) -> RoleChoice | None:
    """`None` for amounts."""
    if profile.words & names.POSTAL and not names.suggests_amount(profile.name):
        return RoleChoice("categorical", "Postal codes name places; their size means nothing")
    return (
        _as_dates(profile)
        or _as_phone_numbers(profile)
        or _as_identifier(profile, has_leading_zeros)
        or _as_codes(profile, has_leading_zeros)
    )


def row_numbers_of_each_file(table: Table) -> list[str]:
    """They repeat from file to file, but name nothing. A customer's or a store's number does."""
    if not table.parts:
        return []

    def has_no_meaning(name: str) -> bool:
        return name == name_by_place(0) or bool(names.words(name) and names.words(name) <= names.ROW_NUMBER | {"id"})

    def restarts(column: pd.Series) -> bool:
        by_file = column.groupby(table.part_of_row)
        return bool((by_file.first() <= 1).all() and (by_file.diff().dropna() > 0).all() and not (column % 1).any())

    numbers = table.frame.select_dtypes("float")
    return [name for name, column in numbers.items() if has_no_meaning(name) and restarts(column)]


def are_as_long_as_phone_numbers(numbers: ArrayLike) -> bool:
    return bool(pd.Series(numbers).median() >= SMALLEST_PHONE_NUMBER)


def _as_dates(profile: Profile) -> RoleChoice | None:
    if _is_named_as_a_date(profile):
        form = find_digit_form(profile.distinct, DATE_SHARE)
    elif len(profile.distinct) >= FEWEST_UNNAMED_DATES and not profile.is_named_as_an_identifier:
        form = find_digit_form(profile.distinct, least_share=1, needs_proof=True)
    else:
        return None
    return RoleChoice("date", f"Dates written as {form.label}") if form else None


def _is_named_as_a_date(profile: Profile) -> bool:
    words = profile.words
    says_date = words & names.DATE and not names.suggests_amount(profile.name)
    says_period = words & names.PERIOD and words <= names.PERIOD | names.YEAR | names.EVENT
    is_unix_time = words == {"time"} and profile.distinct.min() >= SMALLEST_UNIX_TIME
    return bool(says_date or says_period or is_unix_time or names.says_when(profile.name))


def _as_phone_numbers(profile: Profile) -> RoleChoice | None:
    if not names.suggests_phone(profile.name) or not are_as_long_as_phone_numbers(profile.distinct):
        return None
    return CONTACT_DETAILS if profile.is_mostly_distinct else RoleChoice("categorical", "Contact details that repeat")


def _as_identifier(profile: Profile, has_leading_zeros: bool) -> RoleChoice | None:
    if not profile.is_unique:
        return None
    if profile.hints_at_an_identifier:
        return RoleChoice("identifier", "Named as an identifier, with a different whole number in each row")
    if _counts_the_rows(profile):
        return RoleChoice("identifier", "Whole numbers that count the rows")
    if has_leading_zeros and not names.suggests_amount(profile.name):
        return RoleChoice("identifier", "Codes with leading zeros, different in each row")
    return None


def _counts_the_rows(profile: Profile) -> bool:
    """Distinct numbers that do not follow the file's order are measurements, unless their name says otherwise."""
    numbers, words = profile.distinct, profile.words
    if len(numbers) < max(profile.rows, FEWEST_ROWS_FOR_CHANCE) or words & (names.AMOUNT | names.SEQUENCE | names.TIME):
        return False
    if words and words <= names.ROW_NUMBER:
        return True
    is_dense = len(numbers) >= ROW_NUMBER_DENSITY * (np.ptp(numbers) + 1)
    rising_share = np.mean(np.diff(numbers) > 0)
    follows_the_file = max(rising_share, 1 - rising_share) >= IN_ORDER_SHARE
    # pandas and R save their row numbers first and without a name, also after a shuffle.
    return bool(is_dense and (follows_the_file or profile.name == name_by_place(0)))


def _as_codes(profile: Profile, has_leading_zeros: bool) -> RoleChoice | None:
    words, levels = profile.words, len(profile.distinct)
    low, high = profile.distinct.min(), profile.distinct.max()
    if levels <= 2 or low < 0:
        return None
    if (words & names.WEEKDAY or {"day", "week"} <= words) and high <= WEEKDAYS:
        return RoleChoice("categorical", "Numbers for the days of the week")
    if names.suggests_amount(profile.name):
        return None
    if words & names.MONTH and high <= MONTHS:
        return RoleChoice("categorical", "Month numbers; December is not twelve times January")
    # "Floor number" is a count. "Invoice number" is not, and has far more values, all of them large.
    are_many_and_large = levels > MANY_LEVELS and low >= MANY_LEVELS
    if profile.is_named_as_an_identifier or (profile.hints_at_an_identifier and are_many_and_large):
        return repeated_identifier(profile)
    if has_leading_zeros and not words & names.SEQUENCE:
        return RoleChoice("categorical", "Codes with leading zeros")
    rows = len(profile.values)
    most_levels = rows / ROWS_PER_CODE if "code" in words else min(MANY_LEVELS, rows / ROWS_PER_CLASS)
    if words & names.CODE and levels <= most_levels:
        return RoleChoice("categorical", "Named as a code or class, with whole numbers that repeat")
    return None
