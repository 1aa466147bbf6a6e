"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from reporter.errors import InputError, quoted, suggest
from reporter.table import limits
from reporter.table.files import TableFile
from reporter.table.header import HEAD_ROWS, Header, find_header
from reporter.table.layout import make_grid
from reporter.table.notes import Note, counted
from reporter.table.sheet_cells import Merge, fill_merged, with_dates_as_typed, with_durations
from reporter.table.sheet_xml import SheetMarkup, check_sheet_sizes, read_markup
from reporter.table.types import Grid, ReadOptions

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# A cover sheet has a few cells too, so a first sheet this small yields to a later, larger one.
COVER_ROWS = 15
_NUMBERS = ("floating", "integer", "mixed-integer-float")


@dataclass(frozen=True)
class _Sheet:
    name: str
    rows: list[list[Any]]
    merges: Sequence[Merge]

    @property
    def table_rows(self) -> int:
        return sum(len(row) - row.count("") > 1 for row in self.rows[:HEAD_ROWS])


def read_workbook(file: TableFile, options: ReadOptions) -> Grid:
    try:
        sheet, markup = _open(file, options.sheet)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"The file is not a workbook that can be opened ({error}). Save it again without a password, "
            "or rename it to .csv if it is text."
        ) from error
    notes = [Note(f"Read from sheet {quoted([sheet.name])} of a workbook")]
    if merged := fill_merged(sheet.rows, [*sheet.merges, *markup.merges]):
        notes.append(Note(f"{counted(merged, 'merged cell was', 'merged cells were')} read in each place covered"))

    header = find_header(sheet.rows, options)
    body = np.array(sheet.rows[header.end :], dtype=object).reshape(-1, len(header.names))
    cells = pd.DataFrame({place: _column(body[:, place]) for place in range(len(header.names))})
    cells.index = pd.RangeIndex(header.end + 1, len(sheet.rows) + 1)
    notes += _markup_notes(markup, header, len(sheet.rows))
    return with_dates_as_typed(make_grid(cells, header, options, notes), options)


def _open(file: TableFile, stated_sheet: str | None) -> tuple[_Sheet, SheetMarkup]:
    limits.check_size(file.size, file.size, limits.MAX_WORKBOOK_BYTES)
    with file.open() as stream:
        if not zipfile.is_zipfile(stream):  # the old .xls
            return _choose_sheet(file, stated_sheet, has_merges=True), SheetMarkup()
        with zipfile.ZipFile(stream) as book:
            limits.check_size(sum(part.file_size for part in book.infolist()), file.size, limits.MAX_WORKBOOK_BYTES)
            check_sheet_sizes(book)
            # calamine refuses to give the merged cells of an OpenDocument file.
            sheet = _choose_sheet(file, stated_sheet, has_merges="content.xml" not in book.namelist())
            return sheet, read_markup(book, sheet.name) if sheet.rows else SheetMarkup()


def _choose_sheet(file: TableFile, stated: str | None, has_merges: bool) -> _Sheet:
    with file.open() as stream, CalamineWorkbook.from_filelike(stream) as book:
        if stated is not None and stated not in book.sheet_names:
            raise InputError(f"The workbook has no sheet {quoted([stated])}. {suggest(stated, book.sheet_names)}")
        largest = _Sheet("", [], [])
        for name in _visible_sheets(book) if stated is None else [stated]:
            content = book.get_sheet_by_name(name, load_merged_cells=has_merges)
            merges = content.merged_cell_ranges if has_merges else []
            sheet = _Sheet(name, content.to_python(skip_empty_area=False), merges)
            if sheet.table_rows > largest.table_rows or not largest.rows:
                largest = sheet
            if largest.table_rows > COVER_ROWS:
                break
        return largest


def _visible_sheets(book: CalamineWorkbook) -> list[str]:
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]


def _column(cells: np.ndarray) -> pd.Series:
    cells[cells == ""] = None
    if pd.api.types.infer_dtype(cells) in _NUMBERS:
        return pd.Series(cells, dtype=float)
    return pd.Series(with_durations(cells), dtype=object)


def _markup_notes(markup: SheetMarkup, header: Header, height: int) -> Iterator[Note]:
    """On what a person who opens the sheet would see otherwise."""
    hidden_rows = sum(len(range(max(rows.start, header.end), min(rows.stop, height))) for rows in markup.hidden_rows)
    if hidden_rows:
        rows = counted(hidden_rows, "row that is", "rows that are")
        yield Note(f"The table includes {rows} hidden in the sheet", is_loss=True)
    hidden_names = [
        name for places in markup.hidden_columns for name in header.names[places.start : places.stop] if name
    ]
    if hidden_names:
        yield Note(f"The table includes columns that are hidden in the sheet: {quoted(hidden_names)}")
    if markup.formulas_without_value:
        formulas = counted(markup.formulas_without_value, "formula has", "formulas have")
        text = f"{formulas} no stored value, and read as empty until a spreadsheet program saves the workbook"
        yield Note(text, is_loss=True)
