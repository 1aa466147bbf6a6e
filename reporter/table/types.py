"""What the reader is told, and what it hands on."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from reporter.table.notes import Note

Source: TypeAlias = Path | pd.DataFrame
Kind = Literal["number", "date", "clock", "words"]
DecimalMark = Literal[".", ","]
DateOrder = Literal["month first", "day first", "year first"]
Side = Literal["top", "bottom"]
Headings = tuple[str, ...]
"""What else a column may be called: each of the header's cells above it, and all of them joined."""
CENTURY_PIVOT = 69  # as in POSIX


@dataclass(frozen=True, kw_only=True)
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
    target: str | None = None
    """A name that the header should hold."""
    as_text: frozenset[str] = frozenset()
    """Columns, by `name_key`, whose cells must reach the caller as they were typed."""
    keep_every_row: bool = False
    """Predictions line up with their input, so there even a row of empty cells or of totals counts."""


@dataclass(frozen=True, kw_only=True)
class DateStyle:
    """What a column's dates have in common, and no single one of them may show."""

    order: DateOrder = "month first"
    """Of 01/02/03."""
    separator: str | None = None
    """Between the parts of such dates, if the column has any."""
    century_pivot: int = CENTURY_PIVOT
    """A two-digit year from this one on lies in the 1900s."""
    are_seasons: bool = False
    """Whether 2010/11 is two years, and not a November."""
    digits: str | None = None
    """The label of the form of dates that are written as whole numbers."""


@dataclass(frozen=True, kw_only=True)
class Sizes:
    """How large a column's numbers are, signs apart. That can tell whether a new `1.200` is 1.2 or 1200."""

    smallest: float
    largest: float
    are_whole: bool


@dataclass(frozen=True, kw_only=True)
class Spelling:
    """How one column is written. New rows are read by it, so that no row's meaning depends on another's."""

    kind: Kind
    missing: frozenset[str] = frozenset()
    headings: Headings = ()
    delimiter: str | None = None
    """Of its file, if that is text."""

    decimal: DecimalMark = "."
    unit: str = ""
    has_scales: bool = False
    """Whether the K of 973K multiplies the number, and is no unit."""
    width: int = 0
    """Digits of a code with leading zeros, else 0."""
    sizes: Sizes | None = None

    dates: DateStyle = DateStyle()
    ends_in_seconds: bool = False
    """Whether 58:28 is minutes and seconds, and not hours and minutes."""

    keeps_case: bool = False
    order: tuple[str, ...] = ()
    """The levels, lowest first, if a DataFrame declares their order."""


@dataclass(frozen=True, kw_only=True)
class Grid:
    """Named cells, not yet typed. The index is each row's number in the file."""

    cells: pd.DataFrame
    notes: tuple[Note, ...]
    headings: Mapping[str, Headings] = field(default_factory=dict)
    encoding: str | None = None
    delimiter: str | None = None
    decimal: DecimalMark | None = None
    """The mark that the file's plain numbers prove."""


@dataclass(frozen=True, kw_only=True)
class Limit:
    """Cells such as `>12`, which give a limit in place of a value."""

    side: Side
    value: float
    """The commonest limit on that side."""
    rows: int


@dataclass(frozen=True, kw_only=True)
class FilePart:
    """One of several files that make a table."""

    name: str
    offset: int
    """What was added to its rows' numbers, so that they follow those of the file before."""
    is_test: bool


@dataclass(frozen=True, kw_only=True)
class Table:
    """Columns of float64, datetime64 or categorical text, indexed by row number in the file."""

    frame: pd.DataFrame
    spellings: Mapping[str, Spelling]
    originals: Mapping[str, pd.Series]
    """The cells of columns that were text in the file, in case a role needs them read another way."""
    limits: Mapping[str, tuple[Limit, ...]]
    notes: tuple[Note, ...]
    version: str
    encoding: str | None
    delimiter: str | None = None
    decimal: DecimalMark | None = None
    """The mark that the file's plain numbers prove."""
    sources: tuple[Source, ...] = ()
    parts: tuple[FilePart, ...] = ()
    """Empty for a single file."""

    def cells(self, name: str) -> pd.Series:
        """A column as the file had it."""
        return self.originals.get(name, self.frame[name]).loc[self.frame.index]

    def was_guessed(self, name: str) -> bool:
        return any(note.doubtful and note.column == name for note in self.notes)

    @property
    def part_of_row(self) -> np.ndarray:
        return np.searchsorted([part.offset for part in self.parts[1:]], self.frame.index)

    @property
    def are_test_rows(self) -> np.ndarray | None:
        """A mask, if a file of test rows was given."""
        return self.frame.index > self.parts[-1].offset if self.parts and self.parts[-1].is_test else None

    def locate(self, position: int) -> tuple[str | None, int]:
        """A row's file, if there are several, and its number there."""
        number = int(self.frame.index[position])
        part = next((part for part in reversed(self.parts) if number > part.offset), None)
        return (part.name, number - part.offset) if part else (None, number)


def name_by_place(place: int) -> str:
    """For a column that has none. `place` counts from 0."""
    return f"column_{place + 1}"


def name_key(name: str) -> str:
    """What two spellings of one name or level have in common."""
    return " ".join(unicodedata.normalize("NFKC", name).split()).casefold()


def without_accents(text: str) -> str:
    """And in lower case."""
    return "".join(letter for letter in unicodedata.normalize("NFD", text.lower()) if not unicodedata.combining(letter))
