"""Columns that a study derives by a `formula`, for its table and for new rows alike."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

import pandas as pd

from reporter.errors import InputError, quoted
from reporter.study.expressions.evaluation import evaluate
from reporter.study.expressions.parsing import naming_the_expression, parse
from reporter.study.expressions.values import ValueKind, as_cells, as_number, kind_of
from reporter.study.schema import Role, Study
from reporter.table.convert import convert
from reporter.table.types import Kind, Spelling, Table

LONGEST_LIFE = 130
_KIND_FOR_ROLE: dict[Role | None, ValueKind] = {"numeric": "number", "benchmark": "number", "date": "date"}
_SPELLED_AS: dict[ValueKind, Kind] = {"number": "number", "date": "date", "words": "words"}


def sources_of(study: Study, columns: Iterable[str]) -> list[str]:
    """The file's own columns that these are, or are made from."""
    formulas, reached = study.formulas, dict.fromkeys(columns)
    waiting = list(reached)
    for name in waiting:
        used = parse(formulas[name]).columns if name in formulas else []
        waiting += [one for one in used if one not in reached]
        reached |= dict.fromkeys(used)
    return [name for name in reached if name not in formulas]


def in_working_order(formulas: Mapping[str, str]) -> list[str]:
    """Each derived column after those that it uses."""
    uses = {name: parse(formula).columns for name, formula in formulas.items()}
    try:
        return [name for name in TopologicalSorter(uses).static_order() if name in formulas]
    except CycleError as error:
        circle = dict.fromkeys(error.args[1])
        raise InputError(f"The formula of {quoted(circle)} needs its own result. Use the table's columns.") from error


def with_derived_columns(table: Table, study: Study) -> Table:
    """Worked out anew if it has them already. Its version stays that of the file."""
    frame, spellings, limits = table.frame.copy(deep=False), dict(table.spellings), dict(table.limits)
    for name in in_working_order(study.formulas):
        with naming_the_expression(f"The formula of {quoted([name])}"):
            values = _column_of(name, study, frame, spellings)
        spellings.setdefault(name, Spelling(kind=_SPELLED_AS[kind_of(values)]))
        limits.setdefault(name, ())
        frame[name] = convert(values, spellings[name]).values
    return replace(table, frame=frame, spellings=spellings, limits=limits)


def derived_for_new_rows(frame: pd.DataFrame, study: Study, spellings: Mapping[str, Spelling]) -> pd.DataFrame:
    """The rows with each derived column whose sources they have."""
    frame, formulas = frame.copy(deep=False), study.formulas
    for name in in_working_order(formulas):
        if all(source in frame for source in sources_of(study, [name])):
            frame[name] = convert(_column_of(name, study, frame, spellings), spellings[name]).values
    return frame


def _column_of(name: str, study: Study, frame: pd.DataFrame, spellings: Mapping[str, Spelling]) -> pd.Series:
    """True and false are 1 and 0 for a numeric role, and otherwise yes and no."""
    values = evaluate(study.formulas[name], frame, spellings)
    is_a_count = kind_of(values) == "truth" and study.columns[name].role == "numeric"
    return as_number(values) if is_a_count else as_cells(values)


def is_in_whole_years(column: pd.Series) -> bool:
    """As an age or a year of birth is, which gives no date away."""
    return column.dtype.kind == "f" and not (column % 1).any() and column.max() - column.min() <= LONGEST_LIFE


def check_formulas(study: Study, table: Table) -> None:
    """An input must be known in advance, and so must all that it is made from."""
    for name in study.formulas:
        sources, settings = sources_of(study, [name]), study.columns[name]
        kind = kind_of(table.frame[name])
        late = [one for one in sources if one in study.columns and study.columns[one].available is False]
        with naming_the_expression(f"The formula of {quoted([name])}"):
            if study.target.name in sources:
                raise InputError("It uses the target, which new rows will not have.")
            if table.frame[name].isna().all():
                raise InputError("It gives no value in any row.")
            if _KIND_FOR_ROLE.get(settings.role, kind) != kind:
                raise InputError(f"It gives no {_KIND_FOR_ROLE[settings.role]}s, which its role needs.")
            if kind == "date" and settings.role == "ordinal":
                raise InputError("It gives dates, which have their order already. Leave its role out.")
            if late and settings.available is not False and settings.role != "dropped":
                raise InputError(f"It uses {quoted(late)}, which the study says is not available at prediction time.")
