"""A large file as several small grids, so that it never has to fit in memory."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from reporter.errors import InputError
from reporter.table.delimited import read_further_rows, read_with_layout
from reporter.table.files import TableFile, unpacked
from reporter.table.frames import parquet_in_pieces
from reporter.table.quotes import whole_rows
from reporter.table.records import choose_delimiter
from reporter.table.sources import PARQUET, is_delimited, naming_the_file, read_file
from reporter.table.text import FIRST_BYTES, NOT_A_TABLE, detect_encoding
from reporter.table.types import Grid, ReadOptions

PIECE_LETTERS = 8 * 2**20
PIECE_ROWS = 50_000


class _Piece(NamedTuple):
    content: bytes
    rows_before: int
    lines_before: int


def read_in_pieces(path: Path, options: ReadOptions) -> Iterator[Grid]:
    """Each has its rows' numbers in the whole file. Only text and Parquet come in more than one."""
    with naming_the_file(path):
        file = unpacked(path)
        if file.size and file.suffix in PARQUET:
            yield from parquet_in_pieces(file, options, PIECE_ROWS)
        elif file.size > PIECE_LETTERS and is_delimited(file):
            yield from _text_in_pieces(file, options)
        else:
            yield read_file(file, options)


def _text_in_pieces(file: TableFile, options: ReadOptions) -> Iterator[Grid]:
    pieces = _cut_between_rows(file, options)
    grid, layout = read_with_layout(TableFile(file.name, next(pieces).content), options)
    yield grid
    for piece in pieces:
        if further := read_further_rows(piece.content, layout, options, piece.rows_before, piece.lines_before):
            yield further


def _cut_between_rows(file: TableFile, options: ReadOptions) -> Iterator[_Piece]:
    """The file's own bytes. They are decoded here only to find the lines."""
    with file.open() as stream:
        encoding = options.encoding or detect_encoding(stream.read(FIRST_BYTES))
        stream.seek(0)
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="")
        waiting: list[str] = []
        delimiter, rows_before, lines_before = options.delimiter, 0, 0
        while more := _next_lines(text):
            waiting += more
            delimiter = delimiter or choose_delimiter("".join(waiting).encode(errors="replace"))
            lines, rows = whole_rows(waiting, delimiter)
            if lines:
                yield _Piece("".join(waiting[:lines]).encode(encoding, "surrogateescape"), rows_before, lines_before)
            del waiting[:lines]
            rows_before += rows
            lines_before += lines
        if waiting:
            yield _Piece("".join(waiting).encode(encoding, "surrogateescape"), rows_before, lines_before)


def _next_lines(text: io.TextIOWrapper) -> list[str]:
    try:
        return text.readlines(PIECE_LETTERS)
    except UnicodeError as error:
        raise InputError(NOT_A_TABLE) from error
