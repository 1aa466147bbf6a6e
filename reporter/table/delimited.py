"""Text files with a separator between the cells."""

import re
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import pandas as pd

from reporter.errors import InputError
from reporter.table import limits
from reporter.table.body import Body, proven_decimal
from reporter.table.files import TableFile
from reporter.table.header import HEAD_ROWS, Header, find_header
from reporter.table.layout import make_grid
from reporter.table.notes import Note
from reporter.table.quotes import without_stray_quotes
from reporter.table.records import DELIMITERS, choose_delimiter, lines_of, records
from reporter.table.text import NOT_A_TABLE, WESTERN, as_utf8
from reporter.table.types import DecimalMark, Grid, ReadOptions

_OTHER_FORMAT = re.compile(rb"\s*(%PDF|<\?xml|<!doctype|<html|\[\s*[{\[]|\{\s*\")", re.IGNORECASE)
_DECLARED_DELIMITER = re.compile(rb'"?sep=([ -~\t])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """What the start of a file settles for the rest."""

    delimiter: str
    decimal: DecimalMark
    header: Header


def read_delimited(file: TableFile, options: ReadOptions) -> Grid:
    grid, _ = read_with_layout(file, options)
    return grid


def read_with_layout(file: TableFile, options: ReadOptions) -> tuple[Grid, Layout]:
    data, encoding = as_utf8(file.read(), options.encoding)
    _refuse_other_formats(data)
    declared = _DECLARED_DELIMITER.match(data)
    delimiter = options.delimiter or (declared[1].decode() if declared else choose_delimiter(data))
    data, quote_notes = without_stray_quotes(data, delimiter)

    head = list(islice(records(lines_of(data), delimiter), HEAD_ROWS))
    limits.check_shape(0, max(map(len, head), default=0))
    if declared:
        head[0] = []
    header = find_header(head, options)
    sample = head[header.end :]
    decimal = options.decimal or proven_decimal(sample)

    is_as_saved = encoding == "UTF-8" and len(data) == file.size and not quote_notes
    path = file.content if is_as_saved and isinstance(file.content, Path) else None
    body = Body(data=data, path=path, delimiter=delimiter, decimal=decimal or ".", header=header, sample=sample)
    cells = _cells(body, options)

    notes = [_dialect_note(encoding, delimiter), *quote_notes]
    if decimal == ",":
        notes.append(Note("Commas in numbers were read as decimal marks"))
    grid = replace(make_grid(cells, header, options, notes), encoding=encoding, delimiter=delimiter, decimal=decimal)
    return grid, Layout(delimiter, body.decimal, header)


def read_further_rows(
    piece: bytes, layout: Layout, options: ReadOptions, rows_before: int, lines_before: int
) -> Grid | None:
    """A later piece of a file, which starts and ends between rows. `None` if its lines are all blank."""
    data, _ = as_utf8(piece, options.encoding)
    _refuse_nul(data, lines_before)
    if not data.strip():
        return None
    data, _ = without_stray_quotes(data, layout.delimiter)
    body = Body(
        data=data,
        path=None,
        delimiter=layout.delimiter,
        decimal=layout.decimal,
        header=replace(layout.header, end=0),
        sample=list(islice(records(lines_of(data), layout.delimiter), HEAD_ROWS)),
        rows_before=rows_before,
        lines_before=lines_before,
    )
    cells = _cells(body, options)
    return None if cells.empty else replace(make_grid(cells, layout.header, options, ()), delimiter=layout.delimiter)


def _cells(body: Body, options: ReadOptions) -> pd.DataFrame:
    try:
        return body.cells(options)
    except (pd.errors.ParserError, pd.errors.EmptyDataError) as error:
        cause = str(error).strip()
        raise InputError(f"The file cannot be split into cells ({cause}). Look for an unclosed quote.") from error


def _refuse_other_formats(data: bytes) -> None:
    _refuse_nul(data, lines_before=0)
    if _OTHER_FORMAT.match(data):
        raise InputError(NOT_A_TABLE)


def _refuse_nul(data: bytes, lines_before: int) -> None:
    if (nul := data.find(b"\0")) >= 0:
        line = lines_before + data.count(b"\n", 0, nul) + 1
        raise InputError(f"Line {line:,} holds a NUL byte, as damaged and binary files do. {NOT_A_TABLE}")


def _dialect_note(encoding: str, delimiter: str) -> Note:
    text = f"Read as {encoding} text separated by {DELIMITERS.get(delimiter, repr(delimiter))}"
    return Note(text, override="name the encoding in the study" if encoding == WESTERN else None)
