"""A value is a whole column: of numbers, dates, words, or truths. A gap in a truth means that it is unknown."""

from typing import Literal

import numpy as np
import pandas as pd

from reporter.errors import InputError, quoted
from reporter.study.classes import truth_of
from reporter.table.dates import within_years
from reporter.table.levels import level_codes

ValueKind = Literal["number", "date", "words", "truth"]
_KINDS: dict[str, ValueKind] = {"f": "number", "M": "date", "b": "truth"}
_PLURALS = {"number": "numbers", "date": "dates", "words": "words", "truth": "yes or no"}


def kind_of(value: pd.Series) -> ValueKind:
    return _KINDS.get(value.dtype.kind, "words")


def constant(value: object, index: pd.Index) -> pd.Series:
    if isinstance(value, str):
        return pd.Series(pd.Categorical.from_codes(np.zeros(len(index), dtype=np.int8), [value]), index)
    return pd.Series(value, index, dtype="boolean" if isinstance(value, bool) else float)


def as_number(value: pd.Series) -> pd.Series:
    if kind_of(value) not in ("number", "truth"):
        raise wrong_kind(value, "a number")
    return value.astype(float)


def as_truth(value: pd.Series) -> pd.Series:
    """Of words such as yes and no, and of numbers other than zero."""
    if kind_of(value) == "truth":
        return value
    if kind_of(value) == "words":
        codes, levels = level_codes(value)
        return pd.Series(pd.array([*map(truth_of, levels), None], dtype="boolean")[codes], value.index)
    return as_number(value).ne(0).astype("boolean").mask(value.isna())


def as_date(value: pd.Series) -> pd.Series:
    if kind_of(value) == "date":
        return value
    if kind_of(value) != "words" or value.name is not None:
        raise wrong_kind(value, "a date, such as '2024-12-31',")
    codes, levels = level_codes(value)
    dates = within_years(pd.to_datetime(levels, format="ISO8601", errors="coerce").tz_localize(None))
    if np.isnat(dates).any():
        raise InputError(f"{quoted(levels)} is no date. Write one as '2024-12-31'.")
    return pd.Series(np.append(dates, np.datetime64("NaT"))[codes], value.index)


def as_cells(value: pd.Series) -> pd.Series:
    """As a column of a table, in which truths are words."""
    return value.map({True: "yes", False: "no"}).astype("category") if kind_of(value) == "truth" else value


def chosen(condition: pd.Series, if_true: pd.Series, if_false: pd.Series) -> pd.Series:
    """A gap where the condition is unknown."""
    kinds = {kind_of(if_true), kind_of(if_false)}
    if len(kinds) > 1:
        convert = as_date if "date" in kinds else as_number
        if_true, if_false = convert(if_true), convert(if_false)
    if kinds == {"words"}:
        return _chosen(condition, if_true.astype(object), if_false.astype(object)).astype("category")
    return _chosen(condition, if_true, if_false)


def _chosen(condition: pd.Series, if_true: pd.Series, if_false: pd.Series) -> pd.Series:
    return if_true.where(condition.fillna(False), if_false).mask(condition.isna()).rename(None)


def wrong_kind(value: pd.Series, wanted: str) -> InputError:
    subject = "Part of it gives" if value.name is None else f"{quoted([value.name])} holds"
    return InputError(f"{subject} {_PLURALS[kind_of(value)]}, where {wanted} is needed.")
