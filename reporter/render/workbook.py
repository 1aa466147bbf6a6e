"""The report's tables as a workbook. Numbers stay numbers, and text stays text."""

import io
import math

from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.styles import Alignment, Font
from openpyxl.worksheet.worksheet import Worksheet

from reporter.analysis.results.root import Results
from reporter.render.formats import printable
from reporter.render.pages import Writer
from reporter.render.sheets.findings import findings
from reporter.render.sheets.lines import Line
from reporter.render.sheets.workings import workings

NARROWEST, WIDEST = 11, 70
# A number is shown with about this many digits, and keeps all of them.
SHOWN_DIGITS, MOST_DECIMALS = 4, 10


def workbook(results: Results) -> bytes:
    book = Workbook()
    book.remove(book.active)
    book.properties.creator = "reporter"
    writer = Writer(results)
    sheets = findings(results, writer.labels) | workings(results, writer)
    for title, lines in sheets.items():
        if lines:
            _fill(book.create_sheet(title), lines)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def _fill(sheet: Worksheet, lines: list[Line]) -> None:
    """A column that is empty in every line is left out."""
    headings = dict.fromkeys(heading for line in lines for heading in line)
    filled = [heading for heading in headings if any(line.get(heading) not in (None, "") for line in lines)]
    for place, heading in enumerate(filled, start=1):
        values = [line.get(heading) for line in lines]
        for row, value in enumerate([heading, *values], start=1):
            _write(sheet.cell(row, place), value)
        top = sheet.cell(1, place)
        top.font = Font(bold=True)
        letters = max(len(value) for value in (heading, *values) if isinstance(value, str))
        sheet.column_dimensions[top.column_letter].width = min(max(letters + 2, NARROWEST), WIDEST)
    sheet.freeze_panes = "A2"


def _write(cell: Cell, value: object) -> None:
    if isinstance(value, str) and value:
        cell.value = printable(value)
        # openpyxl takes "=1+1" for a formula and "#N/A" for an error, and so would Excel once the cell is edited.
        cell.data_type, cell.quotePrefix = "s", True
        if len(value) > WIDEST:
            cell.alignment = Alignment(wrap_text=True, vertical="top")
    elif isinstance(value, float) and math.isfinite(value):
        cell.value = value
        if not value.is_integer():
            decimals = min(SHOWN_DIGITS - 1 - math.floor(math.log10(abs(value))), MOST_DECIMALS)
            cell.number_format = "#,##0" + ("." + "0" * decimals if decimals > 0 else "")
    elif isinstance(value, int):
        cell.value = value
