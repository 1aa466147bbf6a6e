"""Each column's role, judged from its values and its name. The target plays no part."""

import numpy as np
import pandas as pd

from reporter.study import names
from reporter.study.profile import Profile, RoleChoice
from reporter.study.whole_numbers import judge_whole_numbers
from reporter.study.words import judge_words
from reporter.table.types import Spelling

FIRST_YEAR, LAST_YEAR = 1000, 2200
PROBED_VALUES = 1000
NUMBERS = RoleChoice("numeric", "Numbers")


def judge(name: str, column: pd.Series, spelling: Spelling, rows: int) -> RoleChoice:
    """`rows` counts the table's distinct rows, so that copied rows do not make an identifier repeat."""
    values = _filled_values(column)
    if spelling.kind == "number" and _has_varied_fractions(values[:PROBED_VALUES]):
        return NUMBERS
    profile = Profile(name=name, values=values, distinct=pd.unique(values), rows=min(len(values), rows))
    if len(values) < 2:
        return RoleChoice("dropped", "Only one cell is filled" if len(values) else "The column is empty")
    if len(profile.distinct) == 1 and len(values) == len(column):
        return RoleChoice("dropped", "The same value in every row")
    if len(profile.distinct) == 1:
        return RoleChoice("categorical", "One value or a gap, which works as yes or no")
    if spelling.order:
        return RoleChoice("ordinal", "Categories whose order the table declares")
    if spelling.kind == "words":
        return judge_words(profile, column.cat.categories)
    if spelling.kind == "date":
        return RoleChoice("date", "Dates")
    if spelling.kind == "clock":
        return RoleChoice("numeric", "Times or durations, as decimal numbers")
    if spelling.unit or spelling.has_scales or (profile.distinct % 1).any():
        return NUMBERS
    return judge_whole_numbers(profile, has_leading_zeros=bool(spelling.width)) or NUMBERS


def is_year(name: str, column: pd.Series) -> bool:
    """Whether the name says year, and the values could be years."""
    if not names.words(name) & names.YEAR or column.dtype.kind != "f":
        return False
    in_range = column.min() >= FIRST_YEAR and column.max() <= LAST_YEAR
    return in_range and not (column.dropna() % 1).any()


def _filled_values(column: pd.Series) -> np.ndarray:
    """Words are given by their codes."""
    if column.dtype == "category":
        codes: np.ndarray = column.cat.codes.to_numpy()
        return codes[codes >= 0]
    values: np.ndarray = column.to_numpy()
    return values[~pd.isna(values)]


def _has_varied_fractions(values: np.ndarray) -> bool:
    return bool((values % 1).any() and np.ptp(values))
