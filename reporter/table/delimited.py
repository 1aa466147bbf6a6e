"""Text files with a separator between the cells."""

import csv
import gzip
import io
import re
import warnings
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import charset_normalizer
import pandas as pd

from reporter.errors import InputError
from reporter.table import limits
from reporter.table.layout import HEAD_ROWS, find_header, is_remark, is_total_label, make_grid, unique_names
from reporter.table.types import DecimalMark, Grid, Note, ReadOptions, name_key

DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
NOT_A_TABLE = "The file is not a table. Save it as CSV, TSV, Parquet, .xlsx, .xls or .ods."
_MARKERS = ["", "NA", "N/A", "NaN", "nan", "NULL", "null", "?"]
_PLAIN_NUMBER = {mark: re.compile(rf" *-?(?!0\d)\d{{1,15}}([{mark}]\d+)?([eE][-+]?\d+)? *") for mark in ".,"}
_MAYBE_GROUPED = re.compile(r" *-?([1-9]\d{0,2}[.,]\d{3}|\d+) *")
LONGEST_CELL = 10**8


def _load(path: Path) -> bytes:
    size = path.stat().st_size
    limits.check_size(size, size)
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    try:
        with gzip.open(path) as packed:
            # Measured before it is kept, so that a refusal costs no memory.
            while packed.read(2**22):
                limits.check_size(packed.tell(), size)
            packed.seek(0)
            return packed.read()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"The .gz file is damaged ({error}). Pack or copy it again.") from error


def _decode(raw: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding:
        try:
            return raw.decode(encoding), encoding
        except (UnicodeError, LookupError) as error:
            raise InputError(
                f"The file cannot be read as {encoding} ({error}). Correct `encoding` in the study."
            ) from error
    match = charset_normalizer.from_bytes(raw, cp_isolation=list(ENCODINGS), preemptive_behaviour=False).best()
    if match is None:
        raise InputError(f"{NOT_A_TABLE} If it is text in another encoding, name that as `encoding` in a study.")
    return str(match), ENCODINGS.get(match.encoding, match.encoding)


def _records(data: bytes, delimiter: str) -> Any:
    csv.field_size_limit(LONGEST_CELL)
    lines = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _choose_delimiter(data: bytes) -> str:
    """The one that splits the most rows evenly. A tie goes against the comma, which also occurs in numbers."""

    def evenness(delimiter: str) -> tuple[float, bool]:
        widths = [len(row) for row in islice(_records(data, delimiter), HEAD_ROWS) if row]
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
        cell for row in body[:50] for cell in row if ("." in cell or "," in cell) and not _MAYBE_GROUPED.fullmatch(cell)
    }
    points, commas = (sum(bool(_PLAIN_NUMBER[mark].fullmatch(cell)) for cell in cells) for mark in ".,")
    return None if points == commas else "." if points > commas else ","


def _has_leading_zeros(data: bytes, delimiter: str) -> bool:
    end = rb"0[0-9]+[\r\n\" " + re.escape(delimiter.encode()) + rb"]"
    starts = (start for start in (delimiter.encode(), b"\n", b'"', b" ") if start in data)
    return any(re.search(re.escape(start) + end, data) for start in starts)


def _parse(
    data: bytes,
    delimiter: str,
    start: int,
    header: list[str],
    head: list[list[str]],
    decimal: str,
    options: ReadOptions,
) -> pd.DataFrame:
    body = head[start:]
    named = max((place + 1 for place, name in enumerate(header) if name), default=len(header))
    width = len(header)
    limits.check_shape(data.count(b"\n") - start, width)
    as_text = {place for place, name in enumerate(unique_names(header)) if name_key(name) in options.as_text}
    plain = set() if decimal == delimiter else set(_plain_columns(body, width, decimal)) - as_text
    # pandas counts skipped rows by its own rules for quotes, so it is handed the stream after the header instead.
    above = _records(data, delimiter)
    list(islice(above, start))
    offset = sum(
        len(line.encode()) for line in islice(io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""), above.line_num)
    )

    def read(numeric: set[int], wanted: list[int] | None) -> pd.DataFrame:
        stream = io.BytesIO(data)
        stream.seek(offset)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            warnings.simplefilter("error", pd.errors.ParserWarning)
            return pd.read_csv(
                stream,
                sep=delimiter,
                header=None,
                names=range(width),
                usecols=wanted,
                index_col=False,
                dtype={place: object for place in range(width) if place not in numeric},
                decimal=decimal if numeric else ".",
                keep_default_na=False,
                na_values={place: _MARKERS if place in numeric else [""] for place in range(width)},
                skip_blank_lines=False,
                skipinitialspace=True,
            )

    blank: list[int] = []
    try:
        cells = read(plain, None)
        # pandas pads a short row in silence, which always leaves the last column empty.
        even = b'"' not in data and data.count(delimiter.encode(), offset) == len(cells) * (width - 1)
        if cells[named - 1].hasnans and not even:
            blank = _audit(data, delimiter, start, named, width)
    except (pd.errors.ParserError, pd.errors.ParserWarning):
        blank = _audit(data, delimiter, start, named, width)
        cells = read(plain, list(range(width)))
    # Further down, a column may turn out to hold words, or codes with leading zeros.
    again = [place for place in plain if cells[place].dtype.kind not in "iuf"]
    whole = [
        place for place in plain.difference(again) if not any(decimal in row[place] for row in body if place < len(row))
    ]
    if whole and len(head) >= HEAD_ROWS and _has_leading_zeros(data, delimiter):
        again += whole
    if again:
        cells[sorted(again)] = read(set(), sorted(again))
    cells.index = pd.RangeIndex(start + 1, start + 1 + len(cells))
    return cells.drop(cells.index[blank]) if options.keep_empty_rows and width > 1 else cells


def read_delimited(path: Path, options: ReadOptions) -> Grid:
    text, encoding = _decode(_load(path), options.encoding)
    data = text.removeprefix("\ufeff").encode()
    del text
    if b"\0" in data or re.match(rb"\s*(%PDF|<\?xml|<!doctype|<html|\[\s*[{\[]|\{\s*\")", data, re.IGNORECASE):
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
        notes.append(Note(f"The table starts at row {start}; the rows above it were skipped"))
    decimal = options.decimal or _proven_decimal(head[start:])
    if decimal == ",":
        notes.append(Note("Commas in numbers were read as decimal marks"))
    try:
        cells = _parse(data, delimiter, start, header, head, decimal or ".", options)
    except (pd.errors.ParserError, pd.errors.EmptyDataError) as error:
        raise InputError(
            f"The file cannot be split into cells ({str(error).strip()}). Look for an unclosed quote."
        ) from error
    grid = make_grid(cells, header, options, notes)
    # Semicolons part the cells where the comma is taken.
    return replace(grid, usual_decimal=decimal or ("," if delimiter == ";" else "."), decimal_is_proven=bool(decimal))
