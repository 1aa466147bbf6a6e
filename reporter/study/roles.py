"""Each column's role, judged from its values and its name. The target plays no part."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from reporter.study import names
from reporter.study.grades import grade_order
from reporter.study.schema import Role
from reporter.table.types import Spelling

# An identifier may repeat a little, through copied rows, and still be one.
UNIQUE_SHARE = 0.95
# With fewer entities, holding some out says little, and each is better learned as a category.
FEWEST_ENTITIES = 10
LARGEST_ENTITY = 0.5
# Measurements that fill half of the whole numbers in their range would not all be distinct.
ROW_NUMBER_DENSITY = 0.5
FEWEST_ROWS_FOR_CHANCE = 20
MANY_LEVELS = 100
SENTENCE_WORDS = 6
FIRST_YEAR, LAST_YEAR = 1000, 2200
# The range, the divisor that puts the month last, and the form.
_DATES_AS_NUMBERS = (
    (19000101, 21001231, 100, "eight digits"),
    (190001, 210012, 1, "year and month"),
    (20_000, 60_000, 0, "a spreadsheet's day numbers"),
    (1e9, 2.5e9, 0, "Unix seconds"),
    (1e12, 2.5e12, 0, "Unix milliseconds"),
)
_CODE_SHAPE = re.compile(r"[A-Za-z]{1,6}[-_ ]?\d{3,}|[0-9a-fA-F-]{16,}")


class RoleChoice(NamedTuple):
    role: Role
    reason: str


def is_year(name: str, column: pd.Series) -> bool:
    """Whether the name says year, and the values could be years."""
    if not names.words(name) & names.YEAR or column.dtype.kind != "f":
        return False
    in_range = column.min() >= FIRST_YEAR and column.max() <= LAST_YEAR
    return in_range and not (column.dropna() % 1).any()


def _repeated_identifier(name: str, values: np.ndarray) -> RoleChoice:
    shares = pd.Series(values).value_counts(normalize=True)
    if len(shares) < FEWEST_ENTITIES or shares.iloc[0] > LARGEST_ENTITY or names.words(name) & names.DESCRIPTIVE:
        return RoleChoice("categorical", "Named as a code, and its values repeat")
    return RoleChoice("group", "An identifier that repeats, so rows with the same value belong together")


def _is_row_number(name: str, values: np.ndarray) -> bool:
    parts = names.words(name)
    if len(values) < FEWEST_ROWS_FOR_CHANCE or parts & (names.AMOUNT | names.SEQUENCE):
        return False
    return len(values) >= ROW_NUMBER_DENSITY * (np.ptp(values) + 1) or bool(parts and parts <= names.ROW_NUMBER)


def _judge_whole_numbers(
    name: str, values: np.ndarray, distinct: np.ndarray, spelling: Spelling, rows: int
) -> RoleChoice:
    parts = names.words(name)
    low, high = distinct.min(), distinct.max()
    unique = len(distinct) >= UNIQUE_SHARE * min(len(values), rows)
    identifies = names.suggests_identifier(name) or names.suggests_entity(name)
    is_amount = names.suggests_amount(name)
    if parts & names.POSTAL and not is_amount:
        return RoleChoice("categorical", "Postal codes name places; their size means nothing")
    is_period = parts & names.PERIOD and parts <= names.PERIOD | names.YEAR | names.EVENT
    if (parts & names.DATE and not is_amount) or is_period or (parts == {"time"} and low >= 1e9):
        for first, last, per_month, form in _DATES_AS_NUMBERS:
            if (
                first <= low
                and high <= last
                and (not per_month or np.isin(distinct // per_month % 100, range(1, 13)).all())
            ):
                return RoleChoice("date", f"Dates written as {form}")
    if unique and identifies:
        return RoleChoice("identifier", "Named as an identifier, with a different whole number in each row")
    if len(distinct) >= min(len(values), rows) and _is_row_number(name, distinct):
        return RoleChoice("identifier", "Whole numbers that count the rows")
    if (
        unique
        and not is_amount
        and (spelling.width or (low >= 1e8 and len(f"{low:.0f}") == len(f"{high:.0f}") and not parts & names.DATE))
    ):
        return RoleChoice("identifier", "Whole numbers of one length, different in each row")
    if (parts & names.WEEKDAY or {"day", "week"} <= parts) and len(distinct) > 2 and low >= 0 and high <= 7:
        return RoleChoice("categorical", "Numbers for the days of the week")
    if len(distinct) > 2 and not is_amount and low >= 0:
        if parts & names.MONTH and high <= 12:
            return RoleChoice("categorical", "Month numbers; December is not twelve times January")
        # "Floor number" is a count. "Invoice number" is not, and has far more values, all of them large.
        if names.says_id(name) or names.suggests_entity(name) or (identifies and len(distinct) > MANY_LEVELS <= low):
            return _repeated_identifier(name, values)
        if spelling.width and not parts & names.SEQUENCE:
            return RoleChoice("categorical", "Codes with leading zeros")
        if parts & names.CODE and len(distinct) <= (
            len(values) / 2 if "code" in parts else min(MANY_LEVELS, len(values) / 5)
        ):
            return RoleChoice("categorical", "Named as a code or class, with whole numbers that repeat")
    return RoleChoice("numeric", "Numbers")


def _judge_words(name: str, column: pd.Series, distinct: int, rows: int) -> RoleChoice:
    levels = column.cat.categories
    filled = min(int(column.count()), rows)
    sample = levels[:: len(levels) // 500 + 1]
    words = float(np.mean([len(level.split()) for level in sample]))
    unique = distinct >= UNIQUE_SHARE * filled and distinct >= FEWEST_ENTITIES
    mostly_distinct = distinct > max(filled / 2, FEWEST_ROWS_FOR_CHANCE)
    parts = names.words(name)
    if grade_order(list(levels[:100])):
        return RoleChoice("ordinal", "Grades with a well-known order")
    if parts & names.CONTACT and mostly_distinct and (unique or not names.suggests_entity(name)):
        return RoleChoice("dropped", "Addresses or contact details, different in most rows")
    if parts & names.POSTAL:
        return RoleChoice("categorical", "Postal codes name places")
    named = names.suggests_identifier(name) or names.suggests_entity(name)
    if unique and (named or words < 2 or ("name" in parts and words < 4)):
        return RoleChoice("identifier", "A different label in each row")
    if names.says_id(name) or names.suggests_entity(name) or (named and "code" not in parts and distinct > MANY_LEVELS):
        return _repeated_identifier(name, column.dropna().cat.codes.to_numpy())
    if (
        distinct > max(filled / 20, 2 * FEWEST_ENTITIES)
        and not parts & (names.DESCRIPTIVE | names.CODE)
        and all(map(_CODE_SHAPE.fullmatch, sample))
    ):
        return RoleChoice("group", "Serial codes that repeat, so rows with the same value belong together")
    if (mostly_distinct and words >= 2) or (
        words >= SENTENCE_WORDS and distinct > max(filled / 5, FEWEST_ROWS_FOR_CHANCE)
    ):
        return RoleChoice("text", "Free text: phrases that seldom repeat")
    if distinct > MANY_LEVELS:
        return RoleChoice("categorical", "Labels with many levels; rare ones are pooled")
    return RoleChoice("categorical", "Labels with no known order")


def judge(name: str, column: pd.Series, spelling: Spelling, rows: int) -> RoleChoice:
    """`rows` counts the table's distinct rows, so that copied rows do not make an identifier repeat."""
    if spelling.kind == "words":
        codes = column.cat.codes.to_numpy()
        values, distinct = codes[codes >= 0], np.flatnonzero(np.bincount(codes + 1)[1:])
    else:
        values = column.to_numpy()
        values = values[~pd.isna(values)]
        if spelling.kind == "number" and (head := values[:1000]).size and (head % 1).any() and np.ptp(head):
            return RoleChoice("numeric", "Numbers")
        distinct = pd.unique(values)
    if len(values) < 2:
        return RoleChoice("dropped", "Only one cell is filled" if len(values) else "The column is empty")
    if len(distinct) == 1 and len(values) == len(column):
        return RoleChoice("dropped", "The same value in every row")
    if len(distinct) == 1:
        return RoleChoice("categorical", "One value or a gap, which works as yes or no")
    if spelling.kind == "words":
        return _judge_words(name, column, len(distinct), rows)
    if spelling.kind == "date":
        return RoleChoice("date", "Dates")
    if spelling.kind == "clock":
        return RoleChoice("numeric", "Times of day, as hours since midnight")
    if spelling.unit or (distinct % 1).any():
        return RoleChoice("numeric", "Numbers")
    return _judge_whole_numbers(name, values, distinct, spelling, rows)
