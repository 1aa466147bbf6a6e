"""Excel and OpenDocument workbooks."""

import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from reporter.errors import InputError, quoted, suggest
from reporter.table import limits
from reporter.table.layout import HEAD_ROWS, find_header, make_grid, skipped_rows_note
from reporter.table.types import Grid, Note, ReadOptions

SUFFIXES = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
# A cover sheet has a few cells too, so a first sheet this small yields to a later, larger one.
COVER_ROWS = 15
_DIMENSION = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')


def _check_limits(path: Path) -> None:
    size = path.stat().st_size
    limits.check_size(size, size, limits.MAX_WORKBOOK_BYTES)
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as packed:
        limits.check_size(sum(part.file_size for part in packed.infolist()), size, limits.MAX_WORKBOOK_BYTES)
        # calamine allocates a sheet's whole rectangle, so one stray cell in a far corner would fill the memory.
        for name in packed.namelist():
            with packed.open(name) as part:
                if match := _DIMENSION.search(part.read(4096)):
                    columns = sum((letter - 64) * 26**power for power, letter in enumerate(match[1][::-1]))
                    limits.check_shape(int(match[2]), columns, limits.MAX_WORKBOOK_CELLS)


def _choose_sheet(book: CalamineWorkbook, stated: str | None) -> tuple[str, list[list]]:
    if stated is not None and stated not in book.sheet_names:
        raise InputError(f"The workbook has no sheet {quoted([stated])}. {suggest(stated, book.sheet_names)}")
    visible = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    sheets = []
    for name in visible if stated is None else [stated]:
        rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
        table_rows = sum(len(row) - row.count("") > 1 for row in rows[:HEAD_ROWS])
        if table_rows > COVER_ROWS:
            return name, rows
        sheets.append((table_rows, name, rows))
    _, name, rows = max(sheets, key=lambda sheet: sheet[0], default=(0, "", []))
    return name, rows


def _column(cells: np.ndarray) -> pd.Series:
    cells[cells == ""] = None
    numeric = pd.api.types.infer_dtype(cells) in ("floating", "integer", "mixed-integer-float")
    return pd.Series(cells, dtype=float if numeric else object)


def read_workbook(path: Path, options: ReadOptions) -> Grid:
    try:
        _check_limits(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            name, rows = _choose_sheet(book, options.sheet)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"The file is not a workbook that can be opened ({error}). Save it again without a password, "
            "or rename it to .csv if it is text."
        ) from error
    start, header = find_header(rows, options)
    body = np.array(rows[start:], dtype=object).reshape(-1, len(header))
    cells = pd.DataFrame({place: _column(body[:, place]) for place in range(len(header))})
    cells.index = pd.RangeIndex(start + 1, len(rows) + 1)
    notes = [Note(f"Read from sheet {quoted([name])} of a workbook")]
    if start > 1:
        notes.append(skipped_rows_note(start))
    return make_grid(cells, header, options, notes)
