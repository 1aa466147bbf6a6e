"""Finds the row of names, under any titles."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

from reporter.errors import InputError, quoted
from reporter.table.cells import cell_text
from reporter.table.notes import Note
from reporter.table.shapes import is_period, is_value, shape_of
from reporter.table.stacked import SAMPLED_ROWS, Row, Stack, stack_around
from reporter.table.types import Headings, ReadOptions, name_key

EMPTY_FILE = "The file is empty. Save the table, with a header row, and try again."
HEAD_ROWS = 200
MOST_TITLE_ROWS = 30
# A wide title lies at most this many rows above the names, and has at most this many rows.
TITLE_DISTANCE, WIDE_TITLE_ROWS = 2, 3
BOX_ROWS = 2
# A column with this share of distinct cells, or less, holds levels.
LEVEL_SHARE = 0.25


@dataclass(frozen=True, kw_only=True)
class Header:
    names: list[str]
    """Empty for a column without one."""
    headings: list[Headings]
    end: int = 0
    """The position of the first row under it."""
    notes: tuple[Note, ...] = ()


def find_header(head: Sequence[Sequence[Any]], options: ReadOptions) -> Header:
    rows = _as_texts(head[: MOST_TITLE_ROWS + SAMPLED_ROWS])
    first = _first_full_row(rows)
    if options.header is False:
        width = len(rows[first])
        return Header(names=[""] * width, headings=[()] * width, end=first, notes=_title_notes(rows, first))

    anchor = _past_any_box(rows, _row_of_names(rows, first))
    stack = stack_around(rows, anchor, options.keep_every_row)
    if options.target and not stack.mentions(options.target):
        every_row = _as_texts(head)
        if (named := _row_that_names(options.target, every_row)) is not None:
            rows, anchor = every_row, named
            stack = stack_around(rows, anchor, options.keep_every_row)
    if options.header is None and _holds_values(rows[anchor], rows[anchor + 1 : anchor + 1 + SAMPLED_ROWS]):
        raise InputError(
            f"The file has no header row: row {anchor + 1} holds values ({quoted(rows[anchor], most=4)}), not names. "
            "Add a row of names, or write a study with `header = false` under [table]; the columns are then "
            "column_1, column_2 and so on. If that row does hold the names, write `header = true`."
        )
    notes = (*_title_notes(rows, stack.top), *_stack_notes(stack))
    return Header(names=stack.names(), headings=stack.headings(), end=stack.end, notes=notes)


def _as_texts(rows: Sequence[Sequence[Any]]) -> list[Row]:
    return [[cell_text(cell) for cell in row] for row in rows]


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _first_full_row(rows: Sequence[Row]) -> int:
    """The first with over half the usual number of cells."""
    counts = list(map(_filled, rows))
    if not any(counts):
        raise InputError(EMPTY_FILE)
    usual = median(count for count in counts if count)
    return next(at for at, count in enumerate(counts) if count > usual / 2)


def _row_of_names(rows: Sequence[Row], first: int) -> int:
    """`first` may be a wide title or a line of a preamble. Then the names are wider still, or stand apart from it."""
    counts = list(map(_filled, rows))
    reach = MOST_TITLE_ROWS if any(map(is_value, rows[first])) else 1 + TITLE_DISTANCE
    for at in range(first + 1, min(len(rows), first + reach)):
        widest_above = max(counts[:at])
        follows_a_title = not counts[at - 1] and sum(map(bool, counts[first:at])) <= WIDE_TITLE_ROWS
        stands_out = counts[at] > widest_above or (follows_a_title and counts[at] == widest_above)
        if (
            stands_out
            and _could_be_names(rows[at])
            and any(is_value(cell) for row in rows[at + 1 : at + 3] for cell in row)
        ):
            return at
    return first


def _past_any_box(rows: Sequence[Row], anchor: int) -> int:
    """A look-up box or a summary above the table has its names too, over a row or two and then a gap."""
    names = set(filter(None, rows[anchor]))
    repeats = [at for at in range(anchor + 1, len(rows)) if len(names.intersection(rows[at])) > max(1, len(names) / 2)]
    # Names that keep coming back head the pages or the groups of one table.
    if len(repeats) != 1 or any(rows[repeats[0] - 1]):
        return anchor
    rows_of_values = sum(any(map(is_value, row)) for row in rows[anchor : repeats[0]])
    return repeats[0] if rows_of_values <= BOX_ROWS else anchor


def _could_be_names(row: Row) -> bool:
    return not any(is_value(cell) or shape_of(cell) == "gap" for cell in row if cell)


def _row_that_names(target: str, rows: Sequence[Row]) -> int | None:
    """The widest row of names that holds the target's, as under a long preamble."""
    key = name_key(target)
    holding = [at for at, row in enumerate(rows[:-1]) if key in map(name_key, row) and _could_be_names(row)]
    as_wide_as_below = [at for at in holding if _filled(rows[at]) > max(1, _filled(rows[at + 1]) / 2)]
    return max(as_wide_as_below, key=lambda at: _filled(rows[at]), default=None)


def _holds_values(row: Row, body: Sequence[Row]) -> bool:
    """Whether the row has values, not names, above every column of values."""
    above_values = []
    names_its_levels = []
    for place, top in enumerate(row):
        below = [other[place] for other in body if place < len(other) and shape_of(other[place]) != "gap"]
        if shape_of(top) == "gap" or not below:
            continue
        if sum(map(is_value, below)) > len(below) / 2:
            names_a_months_figures = shape_of(top) == "date" and all(shape_of(cell) == "number" for cell in below)
            if not is_value(top) or names_a_months_figures:
                return False
            above_values.append(top)
        elif len(set(below)) <= LEVEL_SHARE * len(below):
            names_its_levels.append(top not in below)
    names_all_levels = len(names_its_levels) > 1 and all(names_its_levels)
    return bool(above_values) and not _are_numbers_as_names(above_values) and not names_all_levels


def _are_numbers_as_names(cells: Sequence[str]) -> bool:
    """Years, or the 0, 1, 2 that pandas writes."""
    are_years = len(cells) > 1 and all(cell.isdecimal() and is_period(cell) for cell in cells)
    count_from_zero = len(cells) > 2 and list(cells) == [str(number) for number in range(len(cells))]
    return are_years or count_from_zero


def _title_notes(rows: Sequence[Row], top: int) -> tuple[Note, ...]:
    if not any(map(any, rows[:top])):
        return ()
    return (Note(f"The table starts at row {top + 1}; the rows above it were skipped"),)


def _stack_notes(stack: Stack) -> list[Note]:
    notes = []
    last_of_names = stack.top + stack.naming_rows
    if stack.has_spare_band:
        notes.append(Note(f"Row {stack.top + 1} holds a title or headings over the names, and was left out"))
    elif stack.naming_rows > 1:
        notes.append(Note(f"The names in rows {stack.top + 1} to {last_of_names} were joined"))
    for row in range(last_of_names + 1, stack.end + 1):
        notes.append(Note(f"Row {row} holds units or a second header and was left out"))
    return notes
