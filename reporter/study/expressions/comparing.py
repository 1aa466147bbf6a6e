"""Comparisons. A gap equals no word, as in a spreadsheet. Any other comparison with a gap is unknown."""

import ast
import hashlib
import operator
import re

import numpy as np
import pandas as pd

from reporter.study.expressions.values import as_date, as_number, as_truth, kind_of
from reporter.table.levels import level_codes, level_key

_COMPARISONS = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_MARK = re.compile(r"\(withheld [0-9a-f]{12}\)")
_MIDNIGHT = " 00:00:00"


def compare(comparison: type[ast.cmpop], left: pd.Series, right: pd.Series, keeps_case: bool) -> pd.Series:
    """`keeps_case` is for a column in which case is all that tells levels apart."""
    kinds = {kind_of(left), kind_of(right)}
    is_about_equality = comparison in (ast.Eq, ast.NotEq)
    if kinds == {"truth", "words"} and is_about_equality:
        left, right = as_truth(left), as_truth(right)
    elif "date" in kinds and not (_has_a_mark(left) or _has_a_mark(right)):
        left, right = as_date(left), as_date(right)
    elif "words" in kinds and is_about_equality:
        return _COMPARISONS[comparison](*_numbered_alike(left, right, keeps_case)).astype("boolean")
    else:
        left, right = as_number(left), as_number(right)
    return _COMPARISONS[comparison](left, right).astype("boolean").mask(left.isna() | right.isna())


def mark_for(level: str) -> str:
    """What stands for a person in a study that is shared. It equals that level, and does not name it."""
    if _MARK.fullmatch(level):
        return level
    key = level_key(level.removesuffix(_MIDNIGHT))
    return f"(withheld {hashlib.sha256(key.encode()).hexdigest()[:12]})"


def _has_a_mark(value: pd.Series) -> bool:
    return kind_of(value) == "words" and any(map(_MARK.fullmatch, level_codes(value)[1]))


def _numbered_alike(left: pd.Series, right: pd.Series, keeps_case: bool) -> tuple[pd.Series, pd.Series]:
    """Two spellings of one level get the same number."""
    (left_codes, left_levels), (right_codes, right_levels) = level_codes(left), level_codes(right)
    levels = [*left_levels, *right_levels]
    key = mark_for if _has_a_mark(left) or _has_a_mark(right) else str if keeps_case else level_key
    numbers, _ = pd.factorize(np.array(list(map(key, levels)), dtype=object))
    of_left, of_right = (np.append(own, np.nan) for own in np.split(numbers, [len(left_levels)]))
    return pd.Series(of_left[left_codes], left.index), pd.Series(of_right[right_codes], right.index)
