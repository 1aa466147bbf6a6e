"""Text files with a separator between the cells."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from reporter.errors import InputError
from reporter.table import limits
from reporter.table.layout import HEAD_ROWS, find_header, is_remark, make_grid, skipped_rows_note, unique_names
from reporter.table.text import NOT_A_TABLE, load_text
from reporter.table.totals import is_total_label
from reporter.table.types import DecimalMark, Grid, Note, ReadOptions, name_key

DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
# The commonest markers, so that the columns that have them stay on the fast path.
_MARKERS = ["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "?", "-", "#N/A", "#DIV/0!"]
_PLAIN_NUMBER = {mark: re.compile(rf" *-?(?!0\d)\d{{1,15}}([{mark}]\d+)?([eE][-+]?\d+)? *") for mark in ".,"}
_MAYBE_GROUPED = re.compile(r" *-?([1-9]\d{0,2}[.,]\d{3}|\d+) *")
LONGEST_CELL = 10**8
DELIMITER_ROWS = 80
_WORD = re.compile(r"(?!true|false|inf)[^\W\d]", re.IGNORECASE)


def _lines(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")


def _records(data: bytes, delimiter: str) -> Any:
    csv.field_size_limit(LONGEST_CELL)
    return csv.reader(_lines(data), delimiter=delimiter, skipinitialspace=True)


def _choose_delimiter(data: bytes) -> str:
    """The one that splits the most rows evenly. A tie goes against the comma, which also occurs in numbers."""

    def evenness(delimiter: str) -> tuple[float, bool]:
        widths = [len(row) for row in islice(_records(data, delimiter), DELIMITER_ROWS) if row]
        split = Counter(width for width in widths if width > 1).most_common(1)
        width, count = split[0] if split else (1, 0)
        return round(count / max(len(widths), 1), 1), width in widths[:1]

    best = max(DELIMITERS, key=evenness)
    return best if evenness(best)[0] else ","


def _audit(data: bytes, delimiter: str, start: int, named: int, width: int) -> list[int]:
    """Refuses a ragged row. Returns the positions, after the header, of lines with nothing on them."""
    records = _records(data, delimiter)
    blank, short = [], None
    for position, row in enumerate(islice(records, start, None)):
        if not short and len(row) >= named and not "".join(row[width:]).strip():
            continue
        filled = [cell for cell in row if cell.strip()]
        if not filled:
            blank.append(position)
            continue
        ragged = short or (records.line_num, len(row))
        if len(row) < named and (is_remark(filled, width) or is_total_label(filled[0])):
            short = ragged  # harmless, provided that no more data follows
            continue
        raise InputError(
            f"The rows are ragged: line {ragged[0]} has {ragged[1]} cells where the header has {named}. "
            f"Mend that line; a cell that contains {DELIMITERS.get(delimiter, 'the separator')} needs double quotes."
        )
    return blank


def _plain_columns(body: list[list[str]], width: int, decimal: str) -> Iterator[int]:
    """Columns whose first cells are numbers that need no judgement, which pandas parses fastest."""
    for place in range(width):
        cells = {row[place] for row in body if place < len(row)}.difference(_MARKERS)
        plain = cells and all(map(_PLAIN_NUMBER[decimal].fullmatch, cells))
        if plain and not (all(map(_MAYBE_GROUPED.fullmatch, cells)) and any(decimal in cell for cell in cells)):
            yield place


def _proven_decimal(body: list[list[str]]) -> DecimalMark | None:
    """The mark of most plain numbers that can be read in one way only."""
    cells = {
        cell for row in body[:30] for cell in row if ("." in cell or "," in cell) and not _MAYBE_GROUPED.fullmatch(cell)
    }
    points, commas = (sum(bool(_PLAIN_NUMBER[mark].fullmatch(cell)) for cell in cells) for mark in ".,")
    return None if points == commas else "." if points > commas else ","


def _has_leading_zeros(data: bytes, delimiter: str) -> bool:
    end = rb"0[0-9]+[\r\n\" " + re.escape(delimiter.encode()) + rb"]"
    starts = (start for start in (delimiter.encode(), b"\n", b'"', b" ") if start in data)
    return any(re.search(re.escape(start) + end, data) for start in starts)


@dataclass(frozen=True)
class _Body:
    """The rows under the header."""

    data: bytes
    """The whole file, as UTF-8."""
    path: Path | None
    """The file, if it holds these very bytes. pandas reads a path with several threads, and a stream with one."""
    delimiter: str
    decimal: str
    start: int
    header: list[str]
    sample: list[list[str]]

    @cached_property
    def offset(self) -> int:
        above = _records(self.data, self.delimiter)
        list(islice(above, self.start))
        return sum(len(line.encode()) for line in islice(_lines(self.data), above.line_num))

    def _read(self, numeric: set[int], worded: set[int], wanted: list[int] | None = None) -> pd.DataFrame:
        """pandas types the `numeric` and the `worded` columns itself, which is fastest. The rest stay as typed."""
        stream, width = io.BytesIO(self.data), len(self.header)
        stream.seek(self.offset)
        # pandas skips rows by its own rules, which are sure to agree with ours only on a single plain line.
        path = self.path if self.start == 1 and self.data.find(b"\n") + 1 == self.offset else None
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            warnings.simplefilter("error", pd.errors.ParserWarning)
            return pd.read_csv(
                path.absolute() if path else stream,
                skiprows=1 if path else 0,
                compression=None,
                sep=self.delimiter,
                header=None,
                names=range(width),
                usecols=wanted,
                index_col=False,
                dtype=dict.fromkeys(set(range(width)) - numeric - worded, object) or None,
                decimal=self.decimal if numeric else ".",
                keep_default_na=False,
                na_values={at: _MARKERS if at in numeric else [""] for at in range(width)},
                skip_blank_lines=False,
                skipinitialspace=True,
            )

    def _is_even(self, rows: int) -> bool:
        """A quick proof that no row is short."""
        separators = rows * (len(self.header) - 1)
        return b'"' not in self.data and self.data.count(self.delimiter.encode(), self.offset) == separators

    def _restore_text(self, cells: pd.DataFrame, plain: set[int], worded: set[int]) -> None:
        """Below the sample, a column may turn out to be mixed, or to hold codes with leading zeros."""
        kinds = cells.dtypes.tolist()
        mixed = {at for at in plain if kinds[at].kind not in "iuf"} | {at for at in worded if kinds[at] != "str"}
        whole = {at for at in plain - mixed if not any(self.decimal in row[at] for row in self.sample if at < len(row))}
        if not (whole and len(cells) > len(self.sample) and _has_leading_zeros(self.data, self.delimiter)):
            whole = set()
        for at, column in self._read(set(), set(), sorted(mixed | whole)).items() if mixed | whole else ():
            if at in mixed or any(cell[0] == "0" and cell[1:2].isdigit() for cell in column.dropna().unique()):
                cells[at] = column

    def cells(self, options: ReadOptions) -> pd.DataFrame:
        width = len(self.header)
        named = max((at + 1 for at, name in enumerate(self.header) if name), default=width)
        limits.check_shape(self.data.count(b"\n") - self.start, width)
        as_text = {at for at, name in enumerate(unique_names(self.header)) if name_key(name) in options.as_text}
        plain = (
            set() if self.decimal == self.delimiter else set(_plain_columns(self.sample, width, self.decimal)) - as_text
        )
        worded = {at for row in self.sample[:10] for at, cell in enumerate(row[:width]) if _WORD.match(cell)} - plain
        blank: list[int] = []
        try:
            cells = self._read(plain, worded)
            # pandas pads a short row in silence, which always leaves the last column empty.
            if cells[named - 1].hasnans and not self._is_even(len(cells)):
                blank = _audit(self.data, self.delimiter, self.start, named, width)
        except (pd.errors.ParserError, pd.errors.ParserWarning):
            blank = _audit(self.data, self.delimiter, self.start, named, width)
            cells = self._read(plain, worded, list(range(width)))
        self._restore_text(cells, plain, worded)
        cells.index = pd.RangeIndex(self.start + 1, self.start + 1 + len(cells))
        return cells.drop(cells.index[blank]) if options.keep_empty_rows and width > 1 else cells


def read_delimited(path: Path, options: ReadOptions) -> Grid:
    data, encoding = load_text(path, options.encoding)
    if (nul := data.find(b"\0")) >= 0:
        line = data.count(b"\n", 0, nul) + 1
        raise InputError(f"Line {line:,} holds a NUL byte, as damaged and binary files do. {NOT_A_TABLE}")
    if re.match(rb"\s*(%PDF|<\?xml|<!doctype|<html|\[\s*[{\[]|\{\s*\")", data, re.IGNORECASE):
        raise InputError(NOT_A_TABLE)
    declared = re.match(rb'"?sep=([ -~\t])"?[,;\t]*(?=[\r\n])', data, re.IGNORECASE)
    delimiter = options.delimiter or (declared[1].decode() if declared else _choose_delimiter(data))
    head = list(islice(_records(data, delimiter), HEAD_ROWS))
    limits.check_shape(0, max(map(len, head), default=0))
    if declared:
        head[0] = []
    start, header = find_header(head, options)
    notes = [Note(f"Read as {encoding} text separated by {DELIMITERS.get(delimiter, repr(delimiter))}")]
    if any(map(any, head[: max(start - 1, 0)])):
        notes.append(skipped_rows_note(start))
    decimal = options.decimal or _proven_decimal(head[start:])
    if decimal == ",":
        notes.append(Note("Commas in numbers were read as decimal marks"))
    unchanged = encoding == "UTF-8" and path.suffix.lower() != ".gz" and len(data) == path.stat().st_size
    try:
        cells = _Body(data, path if unchanged else None, delimiter, decimal or ".", start, header, head[start:]).cells(
            options
        )
    except (pd.errors.ParserError, pd.errors.EmptyDataError) as error:
        raise InputError(
            f"The file cannot be split into cells ({str(error).strip()}). Look for an unclosed quote."
        ) from error
    grid = make_grid(cells, header, options, notes)
    # Semicolons part the cells where the comma is taken.
    return replace(grid, usual_decimal=decimal or ("," if delimiter == ";" else "."), decimal_is_proven=bool(decimal))
