"""What the reader is told, and what it hands on."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from reporter.errors import InputError, quoted, suggest

Kind = Literal["number", "date", "clock", "words"]
DecimalMark = Literal[".", ","]
CENTURY_PIVOT = 69  # as in POSIX


@dataclass(frozen=True)
class ReadOptions:
    """What a study says about its file. `None` leaves the matter to the reader."""

    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    header: bool | None = None
    names: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    decimal: DecimalMark | None = None
    day_first: bool | None = None
    as_text: frozenset[str] = frozenset()
    """Columns, by `name_key`, whose cells must reach the caller as they were typed."""
    keep_empty_rows: bool = False
    """Predictions line up with their input, so a row of empty cells counts there."""


@dataclass(frozen=True)
class Spelling:
    """How one column is written. New rows are read by it, so that no row's meaning depends on another's."""

    kind: Kind
    decimal: DecimalMark = "."
    unit: str = ""
    width: int = 0
    """Digits of a code with leading zeros, else 0."""
    day_first: bool = False
    missing: frozenset[str] = frozenset()
    century_pivot: int = CENTURY_PIVOT
    """A two-digit year from this one on lies in the 1900s."""
    file_decimal: DecimalMark = "."


@dataclass(frozen=True)
class Note:
    """One thing that the reader did, for the report. A doubtful note records a guess."""

    text: str
    column: str | None = None
    doubtful: bool = False
    unreadable: int = 0
    """Cells that were filled, but are treated as missing."""
    override: str | None = None
    """How to overrule a guess."""

    @property
    def in_full(self) -> str:
        return f"{self.text}; if that is wrong, {self.override}" if self.override else self.text


@dataclass
class Grid:
    """Named cells, not yet typed. The index is each row's number in the file."""

    cells: pd.DataFrame
    notes: list[Note] = field(default_factory=list)
    usual_decimal: DecimalMark = "."
    """The mark that settles `1,234` in a column whose own cells do not."""
    decimal_is_proven: bool = False


@dataclass(frozen=True)
class Table:
    """Columns of float64, datetime64 or categorical text, indexed by row number in the file."""

    frame: pd.DataFrame
    spellings: Mapping[str, Spelling]
    originals: Mapping[str, pd.Series]
    """The cells of columns that were text in the file, in case a role needs them read another way."""
    notes: tuple[Note, ...]
    version: str


def name_key(name: str) -> str:
    """What two spellings of one name or level have in common."""
    return " ".join(unicodedata.normalize("NFKC", name).split()).casefold()


def find_column(name: str, columns: Iterable[str], purpose: str) -> str:
    """The column that the user means, forgiving case and spaces where that is unambiguous."""
    names = list(columns)
    if name.strip() in names:
        return name.strip()
    matches = [column for column in names if name_key(column) == name_key(name)]
    if len(matches) > 1:
        raise InputError(f"{quoted([name])} ({purpose}) could be any of {quoted(matches)}. Spell it exactly.")
    if not matches:
        raise InputError(f"The table has no column {quoted([name])} ({purpose}). {suggest(name, names)}")
    return matches[0]
