"""Works out an expression for every row. No row's value depends on another row."""

import ast
import operator
from collections.abc import Mapping
from functools import reduce
from itertools import pairwise

import numpy as np
import pandas as pd

from reporter.errors import InputError
from reporter.study.expressions.comparing import compare
from reporter.study.expressions.functions import call
from reporter.study.expressions.parsing import LISTS, Column, columns_in, parse
from reporter.study.expressions.values import as_date, as_number, as_truth, chosen, constant, kind_of
from reporter.table.types import Spelling

_ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
}
DAY = pd.Timedelta(days=1)
# pandas holds a span of time only up to 292 years.
MOST_DAYS = 100_000


def evaluate(text: str, frame: pd.DataFrame, spellings: Mapping[str, Spelling]) -> pd.Series:
    with np.errstate(all="ignore"):
        return _Evaluator(frame, spellings).value_of(parse(text).tree)


class _Evaluator:
    def __init__(self, frame: pd.DataFrame, spellings: Mapping[str, Spelling]) -> None:
        self.frame = frame
        self.spellings = spellings

    def value_of(self, node: ast.expr) -> pd.Series:
        """Only a column keeps its name, for messages. What has no value, such as 1 / 0, is a gap."""
        if isinstance(node, Column):
            return self.frame[node.id]
        value = self._worked_out(node).rename(None)
        return value.where(np.isfinite(value)) if kind_of(value) == "number" else value

    def _worked_out(self, node: ast.expr) -> pd.Series:
        match node:
            case ast.Constant(value):
                return constant(value, self.frame.index)
            case ast.BinOp(left, sign, right):
                return _arithmetic(type(sign), self.value_of(left), self.value_of(right))
            case ast.UnaryOp(ast.Not(), operand):
                return ~self._truth_of(operand)
            case ast.UnaryOp(sign, operand):
                return as_number(self.value_of(operand)) * (-1 if isinstance(sign, ast.USub) else 1)
            case ast.BoolOp(word, operands):
                joined = operator.and_ if isinstance(word, ast.And) else operator.or_
                return reduce(joined, map(self._truth_of, operands))
            case ast.Compare(first, signs, others):
                pairs = zip(signs, pairwise([first, *others]), strict=True)
                return reduce(operator.and_, (self._compared(type(sign), *sides) for sign, sides in pairs))
            case ast.IfExp(condition, if_true, if_false):
                return chosen(self._truth_of(condition), self.value_of(if_true), self.value_of(if_false))
            case ast.Call(ast.Name(name), arguments):
                return call(name, [self.value_of(argument) for argument in arguments])
        raise InputError("A list can stand only after `in`. Write numbers without a comma, as 1500.5.")

    def _truth_of(self, node: ast.expr) -> pd.Series:
        return as_truth(self.value_of(node))

    def _compared(self, sign: type[ast.cmpop], left: ast.expr, right: ast.expr) -> pd.Series:
        keeps_case = any(self.spellings[name].keeps_case for side in (left, right) for name in columns_in(side))
        value = self.value_of(left)
        if sign not in (ast.In, ast.NotIn):
            return compare(sign, value, self.value_of(right), keeps_case)
        if not isinstance(right, LISTS) or not right.elts:
            raise InputError("`in` needs a list after it, as in zone in ['north', 'east'].")
        is_listed = reduce(operator.or_, (compare(ast.Eq, value, self.value_of(one), keeps_case) for one in right.elts))
        return is_listed if sign is ast.In else ~is_listed


def _arithmetic(sign: type[ast.operator], left: pd.Series, right: pd.Series) -> pd.Series:
    """Dates are moved by days, and lie so many days apart."""
    kinds = (kind_of(left), kind_of(right))
    if sign is ast.Sub and "date" in kinds and "number" not in kinds:
        return (as_date(left) - as_date(right)) / DAY
    if sign in (ast.Add, ast.Sub) and kinds == ("date", "number"):
        days = pd.to_timedelta(right.where(right.abs() <= MOST_DAYS), unit="D").dt.as_unit("us")
        return _ARITHMETIC[sign](left, days)
    return _ARITHMETIC[sign](as_number(left), as_number(right)).mask(left.isna() | right.isna())
