"""A target of classes: their names and order, the class of interest, and each row's class."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.errors import InputError, quoted, suggest
from reporter.grouping import grouped
from reporter.study import names
from reporter.study.grades import grade_order
from reporter.table.cells import cell_text
from reporter.table.levels import level_codes, rows_per_code
from reporter.table.notes import Note, counted
from reporter.table.numbers import parse_number
from reporter.table.types import Table, name_key

MOST_CLASSES = 20
# One row for the test, and the others to be spread over the folds.
FEWEST_ROWS_PER_CLASS = 5

# These are one class, however they are mixed. T and F are not among them, since they stand for much else too.
_YES = names.word_set("yes y true 1 1.0 ja oui si sí wahr vrai")
_NO = names.word_set("no n false 0 0.0 nein non falsch faux")


@dataclass(frozen=True)
class ClassList:
    names: tuple[str, ...]
    positive: int | None
    """The place of the class of interest. Two classes have one once the rows are split."""


@dataclass(frozen=True)
class FoundClasses:
    names: tuple[str, ...]
    """Numbers and grades in their order, no before yes, and other words by the alphabet."""
    rows: tuple[int, ...]
    notes: tuple[Note, ...]
    """On spellings that were taken for one class."""


def find_classes(table: Table, target: str) -> FoundClasses:
    """Each goes by its commonest spelling."""
    codes, levels = level_codes(table.frame[target])
    rows = Counter(dict(zip(levels, rows_per_code(codes, len(levels)).tolist(), strict=True)))
    levels = [level for level in levels if rows[level]]
    spellings = _spellings_by_class(levels, table.spellings[target].keeps_case)
    by_name = {max(own, key=rows.__getitem__): own for own in spellings}
    ordered = _in_order(list(by_name), table, target)
    mixed = [by_name[name] for name in ordered if len(by_name[name]) > 1]
    return FoundClasses(
        names=tuple(_as_typed(name, table, target) for name in ordered),
        rows=tuple(sum(rows[spelling] for spelling in by_name[name]) for name in ordered),
        notes=tuple(Note("several spellings were taken for one class", target, tuple(own)) for own in mixed),
    )


def class_of_row(column: pd.Series, classes: Sequence[str]) -> np.ndarray:
    """Each row's place among the classes, or NaN if it has none of them."""
    codes, levels = level_codes(column)
    places = [place_of(level, classes) for level in levels]
    return np.array([*places, None], dtype=float)[codes]  # a gap's -1 picks the last


def place_of(text: str, classes: Sequence[str]) -> int | None:
    """Of the class that is spelled so, or else that means the same."""
    if text in classes:
        return classes.index(text)
    is_yes_or_no = _are_yes_and_no(classes)
    keys = [_key(name, is_yes_or_no) for name in classes]
    key = _key(text, is_yes_or_no)
    return keys.index(key) if key in keys else None


def stated_positive(classes: Sequence[str], stated: str) -> int:
    place = place_of(cell_text(stated), classes)
    if place is None:
        raise InputError(f"`positive` is {quoted([stated])}, which is no class. {suggest(stated, classes)}")
    return place


def natural_positive(classes: Sequence[str], training_y: np.ndarray) -> int | None:
    """Yes, or else the rarer of two. Of more, only the study can name one."""
    if len(classes) > 2:
        return None
    keys = [_key(name) for name in classes]
    yeses = [place for place, key in enumerate(keys) if key in _YES or (keys[0], key) == ("f", "t")]
    if len(yeses) == 1:
        return yeses[0]
    return 0 if training_y.mean() > 1 / 2 else 1


def truth_of(level: str) -> bool | None:
    """Of a yes or a no."""
    return {"yes": True, "no": False}.get(_key(level, is_yes_or_no=True))


def require_enough_rows(classes: FoundClasses, target: str) -> None:
    rare = {name: rows for name, rows in zip(classes.names, classes.rows, strict=True) if rows < FEWEST_ROWS_PER_CLASS}
    if rare:
        listed = ", ".join(f"{quoted([name])} has {counted(rows, 'row', 'rows')}" for name, rows in rare.items())
        raise InputError(
            f"The target {quoted([target])} has too few rows of a class: {listed}, and each class needs at least "
            f"{FEWEST_ROWS_PER_CLASS}. Add rows, mend a misspelling, merge rare classes, or empty those cells."
        )


def _key(text: str, is_yes_or_no: bool = False) -> str:
    key = name_key(text).removesuffix(".")
    if is_yes_or_no and key in _YES | _NO:
        return "yes" if key in _YES else "no"
    return key


def _are_yes_and_no(levels: Sequence[str]) -> bool:
    """Beside at most one other word, such as "unknown"."""
    keys = {_key(level, is_yes_or_no=True) for level in levels}
    others = keys - {"yes", "no"}
    return keys >= {"yes", "no"} and len(others) <= 1 and not any(map(parse_number, others))


def _spellings_by_class(levels: list[str], keeps_case: bool) -> list[list[str]]:
    is_yes_or_no = _are_yes_and_no(levels)
    return list(grouped(levels, key=lambda level: level if keeps_case else _key(level, is_yes_or_no)).values())


def _in_order(classes: list[str], table: Table, target: str) -> Sequence[str]:
    spelling = table.spellings[target]
    if _are_yes_and_no(classes):
        return sorted(classes, key=lambda name: (_key(name) not in _NO, _key(name) not in _YES))
    if spelling.kind != "words" or len(classes) > MOST_CLASSES:
        return classes
    declared = [level for level in spelling.order if level in classes]
    return declared if len(declared) == len(classes) else grade_order(classes) or classes


def _as_typed(name: str, table: Table, target: str) -> str:
    """The reader writes TRUE as True."""
    if name not in ("True", "False"):
        return name
    commonest_first = table.cells(target).value_counts().index
    return next(str(cell).strip() for cell in commonest_first if cell_text(cell) == name)
