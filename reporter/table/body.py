"""The rows under a text file's header. pandas types the columns that need no judgement, which is fastest."""

import io
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import pandas as pd

from reporter.table import limits
from reporter.table.header import Header
from reporter.table.records import audit_rows, lines_of, records
from reporter.table.types import DecimalMark, ReadOptions, name_by_place, name_key

# The commonest markers, so that the columns that have them stay on the fast path.
_MARKERS = ["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "?", "-", "#N/A", "#DIV/0!"]
_PLAIN_NUMBER = {mark: re.compile(rf" *-?(?!0\d)\d{{1,15}}([{mark}]\d+)?([eE][-+]?\d+)? *") for mark in ".,"}
_MAYBE_GROUPED = re.compile(r" *-?([1-9]\d{0,2}[.,]\d{3}|\d+) *")
_WORD = re.compile(r"(?!true|false|inf)[^\W\d]", re.IGNORECASE)
_LEADING_ZERO = re.compile(r"0\d")
# The rows that are looked at for the decimal mark, and for columns of words.
DECIMAL_ROWS, WORD_ROWS = 30, 10


def proven_decimal(rows: Sequence[list[str]]) -> DecimalMark | None:
    """The mark of most plain numbers that can be read in one way only."""
    cells = {cell for row in rows[:DECIMAL_ROWS] for cell in row if "." in cell or "," in cell}
    one_way = [cell for cell in cells if not _MAYBE_GROUPED.fullmatch(cell)]
    points, commas = (sum(bool(_PLAIN_NUMBER[mark].fullmatch(cell)) for cell in one_way) for mark in ".,")
    if points == commas:
        return None
    return "." if points > commas else ","


@dataclass(frozen=True, kw_only=True)
class Body:
    data: bytes
    """The whole file, as UTF-8."""
    path: Path | None
    """The file, if it holds these very bytes. pandas reads a path with several threads, and a stream with one."""
    delimiter: str
    decimal: DecimalMark
    header: Header
    sample: Sequence[list[str]]
    """The first rows."""
    rows_before: int = 0
    lines_before: int = 0
    """In the file, if `data` is a later piece of it."""

    def cells(self, options: ReadOptions) -> pd.DataFrame:
        start = self.header.end
        limits.check_shape(self.data.count(b"\n") - start, self._width)
        plain = {place for place in range(self._width) if self._is_plain(place, options)}
        worded = self._worded_columns() - plain
        try:
            cells = self._read(plain, worded)
            # pandas pads a short row in silence, which always leaves the last column empty.
            may_be_ragged = cells[self._named - 1].hasnans and not self._is_even(len(cells))
            blank = self._audit() if may_be_ragged else []
        except (pd.errors.ParserError, pd.errors.ParserWarning):
            blank = self._audit()
            cells = self._read(plain, worded, wanted=list(range(self._width)))
        self._restore_text(cells, plain, worded)
        cells.index = pd.RangeIndex(len(cells)) + self.rows_before + start + 1
        return cells.drop(cells.index[blank]) if options.keep_every_row and self._width > 1 else cells

    @property
    def _width(self) -> int:
        return len(self.header.names)

    @property
    def _named(self) -> int:
        """The width up to the last name."""
        return max((place + 1 for place, name in enumerate(self.header.names) if name), default=self._width)

    @cached_property
    def _offset(self) -> int:
        """Of the first row, in bytes."""
        above = records(lines_of(self.data), self.delimiter)
        list(islice(above, self.header.end))
        return sum(len(line.encode()) for line in islice(lines_of(self.data), above.line_num))

    def _audit(self) -> list[int]:
        return audit_rows(self.data, self.delimiter, self.header.end, self._named, self._width, self.lines_before)

    def _sampled(self, place: int) -> set[str]:
        return {row[place] for row in self.sample if place < len(row)}

    def _is_plain(self, place: int, options: ReadOptions) -> bool:
        """Whether the column's first cells are numbers that need no judgement."""
        names = (self.header.names[place] or name_by_place(place), *self.header.headings[place])
        if self.decimal == self.delimiter or not options.as_text.isdisjoint(map(name_key, names)):
            return False
        cells = self._sampled(place).difference(_MARKERS)
        if not cells or not all(map(_PLAIN_NUMBER[self.decimal].fullmatch, cells)):
            return False
        may_be_thousands = all(map(_MAYBE_GROUPED.fullmatch, cells)) and any(self.decimal in cell for cell in cells)
        return not may_be_thousands

    def _worded_columns(self) -> set[int]:
        rows = self.sample[:WORD_ROWS]
        return {place for row in rows for place, cell in enumerate(row[: self._width]) if _WORD.match(cell)}

    def _read(self, numeric: set[int], worded: set[int], wanted: list[int] | None = None) -> pd.DataFrame:
        """pandas types the `numeric` and the `worded` columns itself. The rest stay as they were typed."""
        stream = io.BytesIO(self.data)
        stream.seek(self._offset)
        # pandas skips rows by its own rules, which are sure to agree with ours only on a single plain line.
        has_plain_header = self.header.end == 1 and self.data.find(b"\n") + 1 == self._offset
        path = self.path if has_plain_header else None
        places = range(self._width)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            warnings.simplefilter("error", pd.errors.ParserWarning)
            return pd.read_csv(
                path.absolute() if path else stream,
                skiprows=1 if path else 0,
                compression=None,
                sep=self.delimiter,
                header=None,
                names=places,
                usecols=wanted,
                index_col=False,
                dtype=dict.fromkeys(set(places) - numeric - worded, object) or None,
                decimal=self.decimal if numeric else ".",
                keep_default_na=False,
                na_values={place: _MARKERS if place in numeric else [""] for place in places},
                skip_blank_lines=False,
                skipinitialspace=True,
            )

    def _is_even(self, rows: int) -> bool:
        """A quick proof that no row is short."""
        separators = self.data.count(self.delimiter.encode(), self._offset)
        return b'"' not in self.data and separators == rows * (self._width - 1)

    def _restore_text(self, cells: pd.DataFrame, plain: set[int], worded: set[int]) -> None:
        """Below the sample, a column may turn out to be mixed, or to hold codes with leading zeros."""
        kinds = cells.dtypes.tolist()
        mixed = {place for place in plain if kinds[place].kind not in "iuf"}
        mixed |= {place for place in worded if kinds[place] != "str"}
        maybe_codes = self._maybe_codes(plain - mixed) if len(cells) > len(self.sample) else set()
        if not mixed and not maybe_codes:
            return
        for place, column in self._read(set(), set(), wanted=sorted(mixed | maybe_codes)).items():
            if place in mixed or any(map(_LEADING_ZERO.match, column.dropna().unique())):
                cells[place] = column

    def _maybe_codes(self, places: set[int]) -> set[int]:
        """The columns of whole numbers, if any cell in the file has a leading zero."""
        whole = {place for place in places if not any(self.decimal in cell for cell in self._sampled(place))}
        return whole if whole and self._has_leading_zeros() else set()

    def _has_leading_zeros(self) -> bool:
        delimiter = self.delimiter.encode()
        padded_cell = rb"0[0-9]+[\r\n\" " + re.escape(delimiter) + rb"]"
        # One search for each start is many times quicker than one for any of them.
        starts = (start for start in (delimiter, b"\n", b'"', b" ") if start in self.data)
        return any(re.search(re.escape(start) + padded_cell, self.data) for start in starts)
