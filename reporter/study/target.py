"""Whether the target can be predicted, and what its name and spelling say about it."""

import pandas as pd

from reporter.errors import InputError, quoted
from reporter.study import names
from reporter.study.roles import is_year
from reporter.study.schema import TargetSettings
from reporter.table.cells import commonest_texts
from reporter.table.types import Table

# By the number of distinct values.
_TOO_FEW_VALUES = ("no values", "only one value", "only two values")
EXAMPLE_ROWS = 1000


def resolve_target(target: TargetSettings, table: Table, codes: tuple[float, ...] | None) -> TargetSettings:
    _require_an_amount(target.name, table)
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
        raise InputError(
            f"The target {quoted([name])} has {_TOO_FEW_VALUES[distinct]}. "
            "Regression needs an amount that varies; two values call for classification. Choose another column."
        )


def _has_arbitrary_zero(name: str, unit: str, column: pd.Series) -> bool:
    """As with degrees Celsius or years, of which a percentage means nothing."""
    words = names.words(name)
    in_kelvin = bool({"k", "kelvin"} & (words | {unit.casefold()}))
    if words & names.TEMPERATURE and not in_kelvin:
        return True
    return bool(names.NO_TRUE_ZERO.search(f"{name} {unit}")) or is_year(name, column)
