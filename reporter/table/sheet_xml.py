"""What calamine does not tell of a sheet, read from the XML inside .xlsx and .ods files."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree

from reporter.table import limits
from reporter.table.sheet_cells import Merge

BLOCK_BYTES = 2**22
_DIMENSION = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</c>)')
_HIDDEN_ROW = re.compile(rb'<row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="(\d+)"')
_HIDDEN_COLUMNS = re.compile(rb'<col (?=[^>]*\bhidden="(?:1|true)")(?=[^>]*\bmin="(\d+)")(?=[^>]*\bmax="(\d+)")')
# A formula whose value is an empty text has the type "str", and that is a value.
_BARE_FORMULA = re.compile(rb'<c (?![^>]*t="str")[^>]*><f(?:[^>]*/>|[^>]*>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class SheetMarkup:
    """Rows and columns are counted from 0."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    formulas_without_value: int = 0
    merges: list[Merge] = field(default_factory=list)


def check_sheet_sizes(book: zipfile.ZipFile) -> None:
    """calamine allocates the whole rectangle of a sheet's values, so one in a far corner would fill the memory."""
    for part in book.namelist():
        with book.open(part) as content:
            dimension = _DIMENSION.search(content.read(4096))
        # The stated dimension also counts cells that are only formatted, which cost nothing.
        if dimension and int(dimension[2]) * _column_number(dimension[1]) > limits.MAX_WORKBOOK_CELLS:
            limits.check_shape(*_filled_extent(book, part), limits.MAX_WORKBOOK_CELLS)


def read_markup(book: zipfile.ZipFile, sheet: str) -> SheetMarkup:
    parts = book.namelist()
    if "xl/workbook.xml" in parts:
        return _xlsx_markup(book, sheet)
    return _ods_markup(book, sheet) if "content.xml" in parts else SheetMarkup()


def _blocks_of_rows(book: zipfile.ZipFile, part: str) -> Iterator[bytes]:
    rest = b""
    with book.open(part) as content:
        while block := content.read(BLOCK_BYTES):
            whole_rows, _, rest = (rest + block).rpartition(b"row>")
            yield whole_rows
    yield rest


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def _filled_extent(book: zipfile.ZipFile, part: str) -> tuple[int, int]:
    rows, columns = 0, set()
    for block in _blocks_of_rows(book, part):
        for letters, row in _FILLED_CELL.findall(block):
            rows = max(rows, int(row))
            columns.add(letters)
    return rows, max(map(_column_number, columns), default=0)


def _xlsx_markup(book: zipfile.ZipFile, sheet: str) -> SheetMarkup:
    markup = SheetMarkup()
    for block in _blocks_of_rows(book, _xlsx_part(book, sheet)):
        if b"hidden=" in block:
            markup.hidden_rows += [range(int(row) - 1, int(row)) for row in _HIDDEN_ROW.findall(block)]
            markup.hidden_columns += [
                range(int(first) - 1, int(last)) for first, last in _HIDDEN_COLUMNS.findall(block)
            ]
        if b"<f" in block:
            markup.formulas_without_value += len(_BARE_FORMULA.findall(block))
    return markup


def _xlsx_part(book: zipfile.ZipFile, sheet: str) -> str:
    """The workbook gives each sheet an id, and its relationships give each id a file."""
    entries = ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    entry = next(entry for entry in entries if entry.get("name") == sheet)
    sheet_id = next(value for key, value in entry.items() if key.endswith("}id"))
    relationships = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    target = next(one.attrib["Target"] for one in relationships if one.get("Id") == sheet_id)
    return target.removeprefix("/") if target.startswith("/") else f"xl/{target}"


def _ods_markup(book: zipfile.ZipFile, sheet: str) -> SheetMarkup:
    markup = SheetMarkup()
    in_sheet = False
    row = column = 0
    with book.open("content.xml") as content:
        for event, element in ElementTree.iterparse(content, events=("start", "end")):
            if event == "start" and element.tag == f"{_ODS_TABLE}table":
                in_sheet = element.get(f"{_ODS_TABLE}name") == sheet
            elif event == "end" and element.tag == f"{_ODS_TABLE}table-column" and in_sheet:
                column = _note_if_hidden(element, column, "columns", markup.hidden_columns)
            elif event == "end" and element.tag == f"{_ODS_TABLE}table-row":
                if in_sheet:
                    markup.merges += _ods_merges(element, row)
                    row = _note_if_hidden(element, row, "rows", markup.hidden_rows)
                element.clear()
    return markup


def _count(element: ElementTree.Element, attribute: str) -> int:
    return int(element.get(f"{_ODS_TABLE}number-{attribute}", 1))


def _note_if_hidden(element: ElementTree.Element, start: int, what: str, hidden: list[range]) -> int:
    """One element stands for a run of equal rows or columns. Returns where the next one starts."""
    end = start + _count(element, f"{what}-repeated")
    if element.get(f"{_ODS_TABLE}visibility", "visible") != "visible":
        hidden.append(range(start, end))
    return end


def _ods_merges(cells: ElementTree.Element, row: int) -> Iterator[Merge]:
    column = 0
    for cell in cells:
        height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if height > 1 or width > 1:
            yield (row, column), (row + height - 1, column + width - 1)
        column += _count(cell, "columns-repeated")
