"""Stray quotes. A parser takes all that follows one, up to the next quote, for a single cell."""

import csv
import io
from collections.abc import Sequence

from reporter.table.notes import Note
from reporter.table.numbers import parse_number
from reporter.table.records import lines_of, records

_ALL_BUT_QUOTES_AND_LINE_ENDS = bytes(set(range(256)) - set(b'"\r\n'))
# The lines after a quote that are looked at, to tell rows from the rest of a cell.
FOLLOWING_LINES = 3


def without_stray_quotes(data: bytes, delimiter: str) -> tuple[bytes, list[Note]]:
    """A quote is stray if its line is a whole row without it, and so is the next. Other cells may span lines."""
    if not _has_unpaired_quotes(data):
        return data, []
    lines = list(lines_of(data))
    mended = []
    at = 0
    while at < len(lines):
        spanned = _lines_in_row(lines, at, delimiter) if '"' in lines[at] else 1
        if spanned > 1 and _swallows_rows(lines, at, spanned, delimiter):
            lines[at] = _as_line(_cells_alone(lines[at], delimiter), delimiter)
            mended.append(at + 1)
            spanned = 1
        at += spanned
    if not mended:
        return data, []
    others = f", as were those on {len(mended) - 1:,} more lines" if len(mended) > 1 else ""
    return "".join(lines).encode(), [Note(f"A stray quote on line {mended[0]:,} was ignored{others}")]


def whole_rows(lines: Sequence[str], delimiter: str) -> tuple[int, int]:
    """How many of these first lines of a file can be cut off without cutting through a cell, and the rows in them."""
    if not any(line.count('"') % 2 for line in lines):
        return len(lines), len(lines)
    at = rows = 0
    while at < len(lines):
        spanned = _lines_in_row(lines, at, delimiter) if '"' in lines[at] else 1
        is_too_near_the_end = at + FOLLOWING_LINES >= len(lines)
        if spanned > 1 and not is_too_near_the_end and _swallows_rows(lines, at, spanned, delimiter):
            spanned = 1
        if spanned > 1 and (is_too_near_the_end or at + spanned > len(lines)):
            break
        at += spanned
        rows += 1
    return at, rows


def _has_unpaired_quotes(data: bytes) -> bool:
    return b'"' in data and b'"' in data.translate(None, _ALL_BUT_QUOTES_AND_LINE_ENDS).replace(b'""', b"")


def _lines_in_row(lines: Sequence[str], start: int, delimiter: str) -> int:
    """How many lines a parser would take for the row that starts here. A quote left open takes one beyond the last."""
    rest = (lines[at] if at < len(lines) else "\n" for at in range(start, len(lines) + 1))
    reader = records(rest, delimiter)
    next(reader)
    return int(reader.line_num)


def _swallows_rows(lines: Sequence[str], start: int, spanned: int, delimiter: str) -> bool:
    own = _cells_alone(lines[start], delimiter)
    following = [line for line in lines[start + 1 : start + min(spanned, 1 + FOLLOWING_LINES)] if line.strip()]
    is_never_closed = start + spanned > len(lines)
    if not following:
        return is_never_closed
    return len(own) > 1 and all(_are_alike(own, _cells_alone(line, delimiter)) for line in following)


def _are_alike(row: Sequence[str], other: Sequence[str]) -> bool:
    """In their width, and in most of the places of their numbers."""
    if len(row) != len(other):
        return False
    pairs = [pair for pair in zip(row, other, strict=True) if all(map(str.strip, pair))]
    numbers_in_pair = [sum(parse_number(cell) is not None for cell in pair) for pair in pairs]
    return numbers_in_pair.count(2) >= numbers_in_pair.count(1)


def _cells_alone(line: str, delimiter: str) -> list[str]:
    """A line's cells, without the quote that it leaves open."""
    cells: list[str] = next(records([line.rstrip("\r\n") + "\n"], delimiter))
    if cells and cells[-1].endswith("\n"):
        cells[-1:] = cells[-1].removesuffix("\n").split(delimiter)
    return cells


def _as_line(cells: Sequence[str], delimiter: str) -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter, lineterminator="\n").writerow(cells)
    return line.getvalue()
