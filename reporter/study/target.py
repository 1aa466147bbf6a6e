"""Whether the target is an amount or classes, whether it can be predicted, and what its name says about it."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.errors import InputError, quoted
from reporter.study import names
from reporter.study.classes import (
    FEWEST_ROWS_PER_CLASS,
    MOST_CLASSES,
    ClassList,
    find_classes,
    require_enough_rows,
    stated_positive,
)
from reporter.study.personal import is_personal
from reporter.study.roles import is_year
from reporter.study.schema import Study, TargetSettings
from reporter.table.cells import commonest_texts, count_texts
from reporter.table.notes import Note
from reporter.table.read import could_be_numbers, read_as
from reporter.table.types import ReadOptions, Table, name_key

_KEYS_OF_AMOUNTS = ("acceptable_error", "minimum", "maximum")
EXAMPLE_ROWS = 1000
# Ranges, or amounts in another unit, are seldom a fair sample: they are the largest values, or the smallest.
# So no more than this share of the rows may be dropped for them.
LOST_AMOUNTS_SHARE = 0.05
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class ResolvedTarget:
    settings: TargetSettings
    classes: ClassList | None = None
    notes: tuple[Note, ...] = ()


def with_typed_target(table: Table, target: TargetSettings, options: ReadOptions) -> Table:
    """As an input, a rating of 1, 2 or "3+" is levels. As the target it is an amount, and "<=50K" a class."""
    name, as_read = target.name, table
    if table.spellings[name].kind == "words" and could_be_numbers(table, name, options):
        table = read_as(table, {name: "number"}, options)
    if not _holds_classes(target, table) or _are_bare_numbers(table, name):
        return table
    return as_read if as_read.spellings[name].kind == "words" else read_as(as_read, {name: "words"}, options)


def resolve_target(study: Study, table: Table, codes: tuple[float, ...] | None) -> ResolvedTarget:
    target = study.target.replacing(missing_codes=codes)
    _refuse_dates(target.name, table)
    if _holds_classes(target, table):
        return _as_classes(target, study, table)
    return ResolvedTarget(_as_an_amount(target, table))


def _holds_classes(target: TargetSettings, table: Table) -> bool:
    if target.kind or target.positive is not None:
        return target.kind != "amount"
    kind, values = table.spellings[target.name].kind, table.frame[target.name]
    return kind == "words" or (kind != "date" and values.nunique() <= 2)


def _are_bare_numbers(table: Table, name: str) -> bool:
    """Whether the numbers say all that their cells did."""
    spelling = table.spellings[name]
    lost_cells = any(note.column == name and note.unreadable for note in table.notes)
    has_more = spelling.unit or spelling.has_scales or spelling.width or table.limits[name] or lost_cells
    return spelling.kind == "number" and not has_more and not _has_a_class_called_none(table, name)


def _has_a_class_called_none(table: Table, name: str) -> bool:
    """Among numbers "none" is a gap. Beside 1 and 2 it is a class, and beside 0 and 1 a program's word for a gap."""
    if name not in table.originals or table.frame[name].dropna().isin([0, 1]).all():
        return False
    return "none" in map(name_key, count_texts(table.cells(name)[table.frame[name].isna()]))


def _as_classes(target: TargetSettings, study: Study, table: Table) -> ResolvedTarget:
    classes = find_classes(table, target.name)
    _require_two_values(target.name, len(classes.names), table)
    if len(classes.names) > MOST_CLASSES:
        raise _too_many_classes(target.name, len(classes.names), table)
    if np.median(classes.rows) < FEWEST_ROWS_PER_CLASS and len(classes.names) > 2 and not target.kind:
        raise InputError(
            f"{_what_it_holds(target.name, table)}. As classes, most of them have too few rows: each needs "
            f"{FEWEST_ROWS_PER_CLASS}. Merge some, or choose a column of numbers in one unit."
        )
    require_enough_rows(classes, target.name)
    _refuse_settings_of_amounts(study)
    positive = None if target.positive is None else stated_positive(classes.names, target.positive)
    if positive is None and len(classes.names) > 2 and study.models.cost_over is not None:
        raise InputError("Costs need a class of interest, and there are several. Name it as `positive` under [target].")
    are_people = target.personal
    if are_people is None:
        are_people = is_personal(target.name, table.frame[target.name], "categorical") or None
    written = None if positive is None else classes.names[positive]
    return ResolvedTarget(
        settings=target.replacing(
            kind="classes", positive=written, personal=are_people, unit=None, missing_codes=target.missing_codes or ()
        ),
        classes=ClassList(classes.names, positive),
        notes=() if are_people else classes.notes,
    )


def _as_an_amount(target: TargetSettings, table: Table) -> TargetSettings:
    name = target.name
    if table.spellings[name].kind == "words":
        raise InputError(f"{_what_it_holds(name, table)}. Choose a column of numbers in one unit.")
    if target.positive is not None:
        raise InputError('An amount has no `positive` class. Leave that out, or set kind = "classes" under [target].')
    _require_two_values(name, table.frame[name].nunique(), table)
    _refuse_lost_amounts(name, table)
    _refuse_values_beyond_the_ends(target, table.frame[name])
    unit = table.spellings[name].unit if target.unit is None else target.unit
    true_zero = target.true_zero
    if true_zero is None:
        true_zero = not _has_arbitrary_zero(name, unit, table.frame[name])
    return target.replacing(unit=unit or None, true_zero=true_zero)


def _what_it_holds(name: str, table: Table) -> str:
    held = "words" if table.spellings[name].kind == "words" else "dates"
    examples = quoted(commonest_texts(table.frame[name].dropna().iloc[:EXAMPLE_ROWS]), most=3)
    cause = next((f": {note.in_full}" for note in table.notes if note.column == name), "")
    return f"The target {quoted([name])} holds {held} ({examples}), not numbers{cause}"


def _refuse_dates(name: str, table: Table) -> None:
    if table.spellings[name].kind == "date":
        raise InputError(f"{_what_it_holds(name, table)}. Choose a column of numbers in one unit, or of classes.")


def _too_many_classes(name: str, count: int, table: Table) -> InputError:
    if table.spellings[name].kind == "words":
        return InputError(
            f"{_what_it_holds(name, table)}. As classes they are {count:,}, and the limit is {MOST_CLASSES}. "
            "Merge some, or choose a column of numbers in one unit."
        )
    return InputError(
        f"The target {quoted([name])} has {count:,} values, and the limit for classes is {MOST_CLASSES}. "
        'Merge some, or set kind = "amount" under [target].'
    )


def _require_two_values(name: str, distinct: int, table: Table) -> None:
    if distinct > 1:
        return
    if not distinct:
        losses = "".join(f" {note.text}." for note in table.notes if note.is_loss and not note.column)
        raise InputError(f"The target {quoted([name])} has no values.{losses} Choose another column.")
    gaps = int(table.frame[name].isna().sum())
    mend = f"If its {gaps:,} empty cells mean no, write that into them." if gaps else "Choose another column."
    raise InputError(f"The target {quoted([name])} has only one value, so there is nothing to tell apart. {mend}")


def _refuse_settings_of_amounts(study: Study) -> None:
    target = study.target
    stated = [f"`{key}`" for key in _KEYS_OF_AMOUNTS if getattr(target, key) is not None]
    if target.transform in ("log", "log1p"):
        stated.append("`transform`")
    if study.benchmark:
        stated.append("a benchmark column")
    if stated:
        raise InputError(
            f"The target {quoted([target.name])} holds classes, and only an amount can have {' or '.join(stated)}. "
            "Take that out of the study."
        )


def _refuse_lost_amounts(name: str, table: Table) -> None:
    if not any(note.column == name and note.unreadable for note in table.notes) or name not in table.originals:
        return
    values = table.frame[name]
    lost = count_texts(table.cells(name)[values.isna()])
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
