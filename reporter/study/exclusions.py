"""Rows that a study leaves out on purpose."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.errors import InputError, quoted
from reporter.study.derived import sources_of
from reporter.study.expressions.evaluation import evaluate
from reporter.study.expressions.parsing import Column, compared_numbers, naming_the_expression, parse
from reporter.study.expressions.values import as_truth, kind_of, wrong_kind
from reporter.study.schema import Exclusion, Study
from reporter.table.types import Spelling, Table


@dataclass(frozen=True)
class Excluded:
    """What one rule left out. A row counts under the first rule that it meets."""

    lines: pd.Index


def find_excluded(table: Table, study: Study) -> list[Excluded]:
    """One for each rule."""
    is_left = np.ones(len(table.frame), dtype=bool)
    found = []
    for rule in study.table.exclude:
        with _naming(rule):
            truths = _truths(rule, table.frame, table.spellings)
            if truths.isna().all():
                raise InputError("It is neither true nor false in any row. Find gaps with missing(column).")
            meets = truths.to_numpy(dtype=bool, na_value=False) & is_left
            is_left &= ~meets
            if not is_left.any():
                raise InputError("It leaves no row. It must be true of the rows that are to go.")
        found.append(Excluded(table.frame.index[meets]))
    return found


def check_rules(table: Table, study: Study) -> None:
    """That each suits the kinds of its columns."""
    for rule in study.table.exclude:
        with _naming(rule):
            _truths(rule, table.frame, table.spellings)


def check_codes(study: Study, codes: Mapping[str, Collection[float]]) -> None:
    """An expression sees a code for missing as a gap, so it would never find one."""
    for text in study.expressions:
        for name, value in compared_numbers(parse(text).tree):
            if value in codes.get(name, ()):
                raise InputError(
                    f"In {quoted([name])}, {value:g} is read as missing, so {quoted([text])} cannot find it. "
                    "Use missing(column), or set `missing_codes = []` for that column."
                )


def lines_of(excluded: Sequence[Excluded]) -> list[int]:
    return [line for one in excluded for line in one.lines.tolist()]


def rows_meeting_rules(frame: pd.DataFrame, study: Study, spellings: Mapping[str, Spelling]) -> dict[str, np.ndarray]:
    """For new rows: a mask by reason, for each rule whose columns they have."""
    masks: dict[str, np.ndarray] = {}
    for rule in study.table.exclude:
        if all(name in frame for name in parse(rule.where).columns):
            meets = _truths(rule, frame, spellings).to_numpy(dtype=bool, na_value=False)
            masks[rule.reason] = masks.get(rule.reason, False) | meets
    return masks


def columns_of_rules(study: Study) -> list[str]:
    """The file's own, without the target."""
    used = (name for rule in study.table.exclude for name in parse(rule.where).columns)
    return [name for name in sources_of(study, used) if name != study.target.name]


def _naming(rule: Exclusion) -> AbstractContextManager[None]:
    return naming_the_expression(f"The `where` of {quoted([rule.reason])}")


def _truths(rule: Exclusion, frame: pd.DataFrame, spellings: Mapping[str, Spelling]) -> pd.Series:
    value = evaluate(rule.where, frame, spellings)
    if kind_of(value) != "truth" and not isinstance(parse(rule.where).tree, Column):
        raise wrong_kind(value, "a comparison, such as x > 5,")
    return as_truth(value)
