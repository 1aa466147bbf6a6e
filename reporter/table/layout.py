"""Names the columns, and removes what is not table: empty rows and columns, and totals and remarks at the foot."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from reporter.errors import InputError, quoted
from reporter.table.cells import cell_text
from reporter.table.header import Header
from reporter.table.notes import Note
from reporter.table.shapes import is_value, shape_of
from reporter.table.totals import ends_in_a_statistic, is_total_label, names_a_statistic, totals_note
from reporter.table.types import Grid, ReadOptions, name_by_place, name_key

MOST_FOOT_ROWS = 10


def make_grid(cells: pd.DataFrame, header: Header, options: ReadOptions, notes: Sequence[Note]) -> Grid:
    """`notes` says what was done to get the cells."""
    said = [*notes, *header.notes]
    go_by_place = options.keep_every_row and not any(header.names)
    used = [
        place
        for place, name in enumerate(header.names)
        if name or go_by_place or not _is_blank(cells.iloc[:, place]).all()
    ]
    if skipped := len(header.names) - len(used):
        said.append(Note(f"Empty columns without a name were skipped: {skipped:,}"))
        cells = cells.iloc[:, used]
    if options.names and len(options.names) != len(used):
        raise InputError(f"The study gives {len(options.names)} `names`, but the file has {len(used)} columns.")

    given = list(options.names) or [header.names[place] for place in used]
    names = unique_names(given, options.target)
    headings = {name: header.headings[place] for name, place in zip(names, used, strict=True)}
    if renamed := {new: old for old, new in zip(given, names, strict=True) if old and old != new}:
        said.append(Note(f"Repeated column names were numbered: {quoted(renamed)}"))
        headings |= {new: (*headings[new], old) for new, old in renamed.items()}
    cells = cells.set_axis(pd.Index(names, dtype=object), axis=1)

    if not options.keep_every_row:
        cells = _without_foot(_without_empty_rows(cells, said), said)
    if cells.empty:
        raise InputError("The file has no rows of data under its header. Save the table with its rows.")
    return Grid(cells=cells, notes=tuple(said), headings=headings)


def unique_names(header: Sequence[str], target: str | None = None) -> list[str]:
    """The first of a repeated name keeps it, unless it is the target's: then the user must say which is meant."""
    names = [name or name_by_place(place) for place, name in enumerate(header)]
    uses = Counter(names)
    numbers: Counter[str] = Counter()
    for place, name in enumerate(names):
        if uses[name] == 1:
            continue
        numbers[name] += 1
        is_target = name_key(target or "") in (name_key(name), name_key(f"{name} (1)"))
        if numbers[name] > 1 or is_target:
            while f"{name} ({numbers[name]})" in uses:
                numbers[name] += 1
            names[place] = f"{name} ({numbers[name]})"
    return names


def is_remark(filled_cells: Sequence[str], width: int) -> bool:
    """A lone sentence under a table, such as its source."""
    return width > 1 and len(filled_cells) == 1 and " " in filled_cells[0] and not is_value(filled_cells[0])


def _is_blank(column: pd.Series) -> np.ndarray:
    blank = column.isna().to_numpy(copy=True)
    if column.dtype.kind == "O":
        blank[~blank] = [isinstance(cell, str) and not cell.strip() for cell in column.to_numpy()[~blank]]
    return blank


def _without_empty_rows(cells: pd.DataFrame, notes: list[Note]) -> pd.DataFrame:
    empty = np.arange(len(cells))
    is_text = {name: kind.kind == "O" for name, kind in cells.dtypes.items()}
    for name in sorted(is_text, key=is_text.__getitem__):  # numbers are quicker to look through
        empty = empty[_is_blank(cells[name].iloc[empty])]
        if not len(empty):
            return cells
    notes.append(Note(f"Empty rows were skipped: {len(empty):,}"))
    return cells.drop(cells.index[empty])


def _without_foot(cells: pd.DataFrame, notes: list[Note]) -> pd.DataFrame:
    for _ in range(min(MOST_FOOT_ROWS, len(cells) - 1)):
        last = {name: text for name, cell in cells.iloc[-1].dropna().items() if (text := cell_text(cell))}
        if _is_labelled_total(last, cells):
            notes.append(totals_note([cells.index[-1]]))
        elif is_remark(list(last.values()), cells.shape[1]):
            notes.append(Note(f"Row {cells.index[-1]:,} holds a remark under the table and was left out"))
        else:
            break
        cells = cells.iloc[:-1]
    return cells


def _is_labelled_total(last_row: dict[str, str], cells: pd.DataFrame) -> bool:
    """A firm may be called Total: then its row has other words in it, or its name comes up again."""
    labelled = [name for name, text in last_row.items() if is_total_label(text)]
    if not labelled:
        return False
    words = [text for text in last_row.values() if not is_value(text) and shape_of(text) != "gap"]
    labels = cells[labelled[0]]
    if len(words) > len(labelled) or (labels == labels.iloc[-1]).sum() > 1:
        return False
    is_full_row = len(last_row) == cells.shape[1]
    follows_another = is_total_label(cell_text(labels.iloc[-2]))
    could_be_data = names_a_statistic(last_row[labelled[0]]) and is_full_row and not follows_another
    return not could_be_data or ends_in_a_statistic(cells)
