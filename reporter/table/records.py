"""Splits text into rows and cells, slowly but with line numbers. pandas reads the bulk of a file."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from reporter.errors import InputError
from reporter.table.header import HEAD_ROWS
from reporter.table.layout import is_remark
from reporter.table.totals import is_total_label

DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
LONGEST_CELL = 10**8


def lines_of(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")


def records(lines: Iterable[str], delimiter: str) -> Any:
    """A `csv.reader`, whose type has no public name."""
    csv.field_size_limit(LONGEST_CELL)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def choose_delimiter(data: bytes) -> str:
    """The one that splits the most rows evenly. A tie goes against the comma, which also occurs in numbers."""
    evenness = {delimiter: _evenness(data, delimiter) for delimiter in DELIMITERS}
    best = max(evenness, key=evenness.__getitem__)
    even_share, _ = evenness[best]
    return best if even_share else ","


def _evenness(data: bytes, delimiter: str) -> tuple[float, bool]:
    """Roughly the share of the rows that have the commonest width, and whether the first row is among them."""
    widths = [len(row) for row in islice(records(lines_of(data), delimiter), HEAD_ROWS) if row]
    counts = Counter(width for width in widths if width > 1)
    if not counts:
        return 0, False
    width, count = counts.most_common(1)[0]
    return round(count / len(widths), 1), width == widths[0]


def audit_rows(data: bytes, delimiter: str, start: int, named: int, width: int, lines_before: int) -> list[int]:
    """Refuses a ragged row. Returns the positions, after the header, of lines with nothing on them.

    The header has `width` cells, of which the first `named` end in a name.
    """
    rows = records(lines_of(data), delimiter)
    blank = []
    first_short: tuple[int, int] | None = None
    for position, row in enumerate(islice(rows, start, None)):
        fits = len(row) >= named and not "".join(row[width:]).strip()
        if fits and not first_short:
            continue
        filled = [cell for cell in row if cell.strip()]
        if not filled:
            blank.append(position)
            continue
        first_short = first_short or (lines_before + rows.line_num, len(row))
        is_footnote = len(row) < named and (is_remark(filled, width) or is_total_label(filled[0]))
        if not is_footnote:  # which would be harmless, provided that no more data follows
            line, cells = first_short
            raise InputError(
                f"The rows are ragged: line {line} has {cells} cells where the header has {named}. Mend that line; "
                f"a cell that contains {DELIMITERS.get(delimiter, 'the separator')} needs double quotes."
            )
    return blank
