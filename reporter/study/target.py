"""Whether the target can be predicted, and what its name and spelling say about it."""

import re

import pandas as pd

from reporter.errors import InputError, quoted
from reporter.study import names
from reporter.study.roles import is_year
from reporter.study.schema import TargetSettings
from reporter.table.cells import commonest_texts, count_texts
from reporter.table.read import could_be_numbers, read_as
from reporter.table.types import ReadOptions, Table

# By the number of distinct values.
_TOO_FEW_VALUES = ("no values", "only one value", "only two values")
EXAMPLE_ROWS = 1000
# Ranges, or amounts in another unit, are seldom a fair sample: they are the largest values, or the smallest.
# So no more than this share of the rows may be dropped for them.
LOST_AMOUNTS_SHARE = 0.05
_DIGIT = re.compile(r"\d")


def with_numeric_target(table: Table, name: str, options: ReadOptions) -> Table:
    """As an input, a rating of 1, 2 or "3+" is levels. As the target, it is an amount."""
    if table.spellings[name].kind == "words" and could_be_numbers(table, name, options):
        return read_as(table, {name: "number"}, options)
    return table


def resolve_target(target: TargetSettings, table: Table, codes: tuple[float, ...] | None) -> TargetSettings:
    _require_an_amount(target.name, table)
    _refuse_lost_amounts(target.name, table)
    _refuse_values_beyond_the_ends(target, table.frame[target.name])
    unit = table.spellings[target.name].unit if target.unit is None else target.unit
    true_zero = target.true_zero
    if true_zero is None:
        true_zero = not _has_arbitrary_zero(target.name, unit, table.frame[target.name])
    return target.replacing(unit=unit or None, true_zero=true_zero, missing_codes=codes)


def _require_an_amount(name: str, table: Table) -> None:
    values = table.frame[name].dropna()
    kind = table.spellings[name].kind
    if kind in ("words", "date"):
        held = "words" if kind == "words" else "dates"
        examples = quoted(commonest_texts(values.iloc[:EXAMPLE_ROWS]), most=3)
        cause = next((f": {note.in_full}" for note in table.notes if note.column == name), "")
        raise InputError(
            f"The target {quoted([name])} holds {held} ({examples}), not numbers{cause}. "
            "Choose a column of numbers in one unit."
        )
    distinct = len(pd.unique(values.to_numpy()))
    if distinct < len(_TOO_FEW_VALUES):
        losses = "".join(f" {note.text}." for note in table.notes if note.is_loss and not note.column and not distinct)
        raise InputError(
            f"The target {quoted([name])} has {_TOO_FEW_VALUES[distinct]}.{losses} "
            "Regression needs an amount that varies; two values call for classification. Choose another column."
        )


def _refuse_lost_amounts(name: str, table: Table) -> None:
    if not any(note.column == name and note.unreadable for note in table.notes) or name not in table.originals:
        return
    values = table.frame[name]
    lost = count_texts(table.originals[name][values.isna()])
    amounts = [text for text, _ in lost.most_common() if _DIGIT.search(text)]
    rows = sum(lost[text] for text in amounts)
    # One spelling, however common, is a code for missing.
    if len(amounts) > 1 and rows > LOST_AMOUNTS_SHARE * values.count():
        raise InputError(
            f"In {rows:,} rows, the target {quoted([name])} is no number in the unit of the others "
            f"({quoted(amounts, most=3)}), and leaving those out would bias the result. Mend or empty those cells."
        )


def _refuse_values_beyond_the_ends(target: TargetSettings, values: pd.Series) -> None:
    low, high = values.min(), values.max()
    if (target.minimum is not None and low < target.minimum) or (target.maximum is not None and high > target.maximum):
        raise InputError(
            f"The target {quoted([target.name])} runs from {low:.10g} to {high:.10g}, beyond the "
            "`minimum` or `maximum` under [target]. Correct those, or list a code for missing under `missing_codes`."
        )


def _has_arbitrary_zero(name: str, unit: str, column: pd.Series) -> bool:
    """As with degrees Celsius or years, of which a percentage means nothing."""
    words = names.words(name)
    in_kelvin = bool({"k", "kelvin"} & (words | {unit.casefold()}))
    if words & names.TEMPERATURE and not in_kelvin:
        return True
    return bool(names.NO_TRUE_ZERO.search(f"{name} {unit}")) or is_year(name, column)
