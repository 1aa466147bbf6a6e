"""Where the table lies among the cells: titles above it, its header, empty rows, notes and totals below it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from reporter.errors import InputError, quoted
from reporter.table.cells import cell_text
from reporter.table.dates import parse_date
from reporter.table.markers import MISSING_AMONG_NUMBERS
from reporter.table.numbers import parse_number
from reporter.table.totals import is_total_label
from reporter.table.types import Grid, Note, ReadOptions, name_key

EMPTY_FILE = "The file is empty. Save the table, with a header row, and try again."
HEAD_ROWS = 200
MOST_TITLE_ROWS = 30
MOST_FOOT_ROWS = 10


def _is_value(text: str) -> bool:
    number = parse_number(text)
    return (number is not None and not number.unit[-1:].isalpha()) or parse_date(text, True) is not None


def _lacks_header(first: list[str], body: list[list[str]]) -> bool:
    """Whether the first row has values, not names, above every column of values."""
    tops, named = [], []
    for place, top in enumerate(first):
        below = [row[place] for row in body if place < len(row) and name_key(row[place]) not in MISSING_AMONG_NUMBERS]
        if name_key(top) in MISSING_AMONG_NUMBERS or not below:
            continue
        if sum(map(_is_value, below)) > len(below) / 2:
            # A date above numbers names a month's figures.
            if not _is_value(top) or (parse_number(top) is None and all(map(parse_number, below))):
                return False
            tops.append(top)
        elif len(set(below)) <= len(below) / 4:
            named.append(top not in below)
    # Years, or the 0, 1, 2 that pandas writes, do name columns.
    counts_up = len(tops) > 1 and all(map(str.isdecimal, tops)) and set(np.diff(list(map(int, tops)))) in ({1}, {-1})
    is_header = counts_up and (len(tops[0]) == 4 or (tops[0] == "0" and len(tops) > 2))
    return bool(tops) and not is_header and not (len(named) > 1 and all(named))


def find_header(head: Sequence[Sequence[Any]], options: ReadOptions) -> tuple[int, list[str]]:
    """The position of the first row after the header, and the header's cells (all empty if there is none)."""
    rows = [[cell_text(cell) for cell in row] for row in head[: MOST_TITLE_ROWS + 20]]
    filled = [sum(map(bool, row)) for row in rows]
    if not any(filled):
        raise InputError(EMPTY_FILE)
    usual = float(np.median([count for count in filled if count]))
    first = next(at for at, count in enumerate(filled) if count > usual / 2)
    if options.header is False:
        return first, [""] * len(rows[first])
    # A wide title, or a band of headings over the real names, has fewer cells than the row of names below it.
    names_only = not any(map(_is_value, rows[first]))
    for at in range(first + 1, min(len(rows), first + (3 if names_only else MOST_TITLE_ROWS))):
        set_apart = not filled[at - 1] and filled[at] == max(filled[:at]) and sum(map(bool, filled[first:at])) <= 3
        is_names = not any(_is_value(cell) or (cell and name_key(cell) in MISSING_AMONG_NUMBERS) for cell in rows[at])
        has_values_below = any(_is_value(cell) for row in rows[at + 1 : at + 3] for cell in row)
        if (filled[at] > max(filled[:at]) or set_apart) and is_names and has_values_below:
            first = at
            break
    if options.header is None and _lacks_header(rows[first], rows[first + 1 : first + 21]):
        raise InputError(
            f"The file has no header row: row {first + 1} holds values ({quoted(rows[first], most=4)}), not names. "
            "Add a row of names, or write a study with `header = false` under [table]; the columns are then "
            "column_1, column_2 and so on. If that row does hold the names, write `header = true`."
        )
    return first + 1, rows[first]


def skipped_rows_note(start: int) -> Note:
    return Note(f"The table starts at row {start}; the rows above it were skipped")


def unique_names(header: Sequence[str]) -> list[str]:
    names = [name or f"column_{place}" for place, name in enumerate(header, 1)]
    taken, seen = set(names), Counter[str]()
    for place, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            names[place] = f"{name} ({seen[name]})"
    return names


def is_remark(filled_cells: Sequence[str], width: int) -> bool:
    """A lone sentence under a table, such as its source."""
    return width > 1 and len(filled_cells) == 1 and " " in filled_cells[0] and not _is_value(filled_cells[0])


def _blank(column: pd.Series) -> np.ndarray:
    blank = column.isna().to_numpy(copy=True)
    if column.dtype.kind == "O":
        blank[~blank] = [isinstance(cell, str) and not cell.strip() for cell in column.to_numpy()[~blank]]
    return blank


def _trim_foot(cells: pd.DataFrame, notes: list[Note], remarks_too: bool) -> pd.DataFrame:
    for _ in range(min(MOST_FOOT_ROWS, len(cells) - 1)):
        last = {name: text for name, cell in cells.iloc[-1].dropna().items() if (text := cell_text(cell))}
        labels = [name for name, text in last.items() if is_total_label(text)]
        words = [text for text in last.values() if not _is_value(text) and name_key(text) not in MISSING_AMONG_NUMBERS]
        # A firm may be called Total: its row has other words in it, or its name comes up again.
        if labels and len(words) == len(labels) and (cells[labels[0]] == cells[labels[0]].iloc[-1]).sum() == 1:
            notes.append(Note(f"Row {cells.index[-1]:,} holds totals and was left out"))
        elif remarks_too and is_remark(list(last.values()), cells.shape[1]):
            notes.append(Note(f"Row {cells.index[-1]:,} holds a remark under the table and was left out"))
        else:
            break
        cells = cells.iloc[:-1]
    return cells


def make_grid(cells: pd.DataFrame, header: Sequence[str], options: ReadOptions, notes: list[Note]) -> Grid:
    """Names the columns and removes what is not table."""
    header = [*header, *[""] * (cells.shape[1] - len(header))]
    used = [place for place, name in enumerate(header) if name or not _blank(cells.iloc[:, place]).all()]
    if len(used) < len(header):
        notes.append(Note(f"Empty columns without a name were skipped: {len(header) - len(used):,}"))
        cells, header = cells.iloc[:, used], [header[place] for place in used]
    if options.names and len(options.names) != len(header):
        raise InputError(f"The study gives {len(options.names)} `names`, but the file has {len(header)} columns.")
    header = list(options.names or header)
    names = unique_names(header)
    if renamed := [new for old, new in zip(header, names, strict=True) if old and old != new]:
        notes.append(Note(f"Repeated column names were numbered: {quoted(renamed)}"))
    cells = cells.set_axis(pd.Index(names, dtype=object), axis=1)
    if not options.keep_empty_rows:
        empty = np.arange(len(cells))
        for name in sorted(names, key=lambda name: cells[name].dtype.kind == "O"):
            empty = empty[_blank(cells[name].iloc[empty])]
            if not len(empty):
                break
        if len(empty):
            notes.append(Note(f"Empty rows were skipped: {len(empty):,}"))
            cells = cells.drop(cells.index[empty])
    if cells.empty:
        raise InputError("The file has no rows of data under its header. Save the table with its rows.")
    return Grid(_trim_foot(cells, notes, remarks_too=not options.keep_empty_rows), notes)


def starts_with_units(frame: pd.DataFrame, cells: pd.DataFrame) -> bool:
    """Whether the first row has words, and no value, in the typed frame's columns of numbers."""
    amounts = [name for name, kind in frame.dtypes.items() if kind.kind == "f"]
    if len(frame) < 2 or not all(np.isnan(frame[name].iat[0]) for name in amounts):
        return False
    return any(name_key(cell_text(cells[name].iat[0])) not in MISSING_AMONG_NUMBERS for name in amounts)
