"""The functions that an expression may call."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from reporter.errors import InputError, quoted, suggest
from reporter.study.expressions.values import as_date, as_number, chosen

# A half can fall short by this much through floating point, as 1.005 × 100 does.
HALF = 0.5 + 1e-9


@dataclass(frozen=True)
class Function:
    apply: Callable[..., pd.Series]
    arguments: range
    example: str


def _of_a_number(name: str, apply: Callable[[pd.Series], pd.Series]) -> dict[str, Function]:
    return {name: Function(lambda value: apply(as_number(value)), range(1, 2), f"{name}(x)")}


def _of_a_date(name: str, part: Callable[[pd.Series], pd.Series]) -> dict[str, Function]:
    return {name: Function(lambda value: part(as_date(value)).astype(float), range(1, 2), f"{name}(date)")}


def _of_several(name: str, pick: np.ufunc) -> dict[str, Function]:
    return {name: Function(lambda *values: reduce(pick, map(as_number, values)), range(2, 1000), f"{name}(x, y)")}


def _round(value: pd.Series, decimals: pd.Series | None = None) -> pd.Series:
    """Halves go away from zero, as in a spreadsheet."""
    number = as_number(value)
    factor = 1.0 if decimals is None else 10.0 ** as_number(decimals)
    return np.sign(number) * np.floor(number.abs() * factor + HALF) / factor


def _missing(value: pd.Series) -> pd.Series:
    return value.isna().astype("boolean")


FUNCTIONS = {
    **_of_a_number("abs", np.abs),
    **_of_a_number("sqrt", np.sqrt),
    **_of_a_number("log", np.log),
    **_of_a_number("log10", np.log10),
    **_of_a_number("log1p", np.log1p),
    **_of_a_number("exp", np.exp),
    **_of_a_number("floor", np.floor),
    **_of_a_number("ceil", np.ceil),
    "round": Function(_round, range(1, 3), "round(x) or round(x, 2)"),
    **_of_several("min", np.minimum),
    **_of_several("max", np.maximum),
    "missing": Function(_missing, range(1, 2), "missing(x)"),
    "fill": Function(lambda value, filling: chosen(_missing(value), filling, value), range(2, 3), "fill(x, 0)"),
    **_of_a_date("year", lambda dates: dates.dt.year),
    **_of_a_date("month", lambda dates: dates.dt.month),
    **_of_a_date("day", lambda dates: dates.dt.day),
    **_of_a_date("weekday", lambda dates: dates.dt.day_of_week + 1),
    **_of_a_date("hour", lambda dates: dates.dt.hour),
}


def call(name: str, arguments: list[pd.Series]) -> pd.Series:
    function = FUNCTIONS.get(name.lower())
    if function is None:
        raise InputError(f"There is no function {quoted([name])}. {suggest(name, FUNCTIONS)}")
    if len(arguments) not in function.arguments:
        raise InputError(f"{quoted([name])} is written as {function.example}.")
    return function.apply(*arguments)
