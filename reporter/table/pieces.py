"""A large file as several small grids, so that it never has to fit in memory."""

import io
from collections.abc import Iterator
from pathlib import Path

from reporter.errors import InputError
from reporter.table.delimited import read_further_rows, read_with_layout
from reporter.table.files import TableFile, unpacked
from reporter.table.frames import parquet_in_pieces
from reporter.table.quotes import lines_of_whole_rows
from reporter.table.records import choose_delimiter
from reporter.table.sources import PARQUET, is_delimited, naming_the_file, read_file
from reporter.table.text import FIRST_BYTES, NOT_A_TABLE, detect_encoding
from reporter.table.types import Grid, ReadOptions

PIECE_LETTERS = 8 * 2**20
PIECE_ROWS = 50_000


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
    first, lines_before = next(pieces, (b"", 0))
    grid, layout = read_with_layout(TableFile(file.name, first), options)
    yield grid
    for piece, lines in pieces:
        rows_before = int(grid.cells.index[-1])
        grid = read_further_rows(piece, layout, options, rows_before, lines_before)
        yield grid
        lines_before += lines


def _cut_between_rows(file: TableFile, options: ReadOptions) -> Iterator[tuple[bytes, int]]:
    """The file's own bytes, each piece with its number of lines. They are decoded here only to find the lines."""
    with file.open() as stream:
        encoding = options.encoding or detect_encoding(stream.read(FIRST_BYTES))
        stream.seek(0)
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="")
        waiting: list[str] = []
        delimiter = options.delimiter
        try:
            while more := text.readlines(PIECE_LETTERS):
                lines = waiting + more
                delimiter = delimiter or choose_delimiter("".join(lines).encode(errors="replace"))
                whole = lines_of_whole_rows(lines, delimiter)
                while whole and not lines[whole - 1].strip():  # a piece's last row tells the next one's number
                    whole -= 1
                if whole:
                    yield "".join(lines[:whole]).encode(encoding, "surrogateescape"), whole
                waiting = lines[whole:]
        except UnicodeError as error:
            raise InputError(NOT_A_TABLE) from error
        if "".join(waiting).strip():
            yield "".join(waiting).encode(encoding, "surrogateescape"), len(waiting)
