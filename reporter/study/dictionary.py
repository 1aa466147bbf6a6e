"""Reads a data dictionary: a table, or text in which each column's levels are indented under it."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from reporter.errors import InputError, quoted
from reporter.table.cells import cell_text
from reporter.table.sources import naming_the_file, read_grid
from reporter.table.text import as_utf8
from reporter.table.types import ReadOptions, name_key

LARGEST_BYTES = 20 * 10**6
TEXT_SUFFIXES = (".txt", ".text", ".md", ".names", "")
_HEADINGS = {
    "column": ("column", "column name", "variable", "variable name", "field", "field name", "name"),
    "meaning": ("meaning", "description", "definition"),
    "label": ("label", "variable label"),
    "unit": ("unit", "units"),
    "level": ("level", "value", "code"),
    "level label": ("level label", "value label"),
}
_KEY_OF_HEADING = {heading: key for key, headings in _HEADINGS.items() for heading in headings}
_SEPARATORS = re.compile(r"[,;\t|]")
_COLUMN_LINE = re.compile(r"(?P<column>\S.*?)\s*(?::\s+|:$|\t+)(?P<meaning>.*)")
_LEVEL_LINE = re.compile(r"(?P<level>\S.*?)(?:\s*\t\s*|\s*=\s*|\s*:\s+|\s+[-–]\s+|\s{2,})(?P<label>\S.*)")


@dataclass
class Entry:
    meaning: str | None = None
    label: str | None = None
    unit: str | None = None
    level_labels: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Dictionary:
    file: str
    entries: dict[str, Entry]
    """By the name that the file gives the column."""


def read_dictionary(path: Path) -> Dictionary:
    if path.stat().st_size > LARGEST_BYTES:
        raise InputError(f"{path.name} is larger than {LARGEST_BYTES // 10**6} MB, the limit for a dictionary.")
    if path.suffix.lower() in TEXT_SUFFIXES:
        with naming_the_file(path):
            lines = as_utf8(path.read_bytes(), stated=None)[0].decode().splitlines()
        if not lines or not _is_a_header(lines[0]):
            return Dictionary(path.name, _entries_of_text(lines))
    as_text = frozenset(spelled for one in _KEY_OF_HEADING for spelled in (one, one.replace(" ", "_")))
    grid = read_grid(path, ReadOptions(header=True, target="column", as_text=as_text, keep_every_row=True))
    with naming_the_file(path):
        return Dictionary(path.name, _entries_of_a_table(grid.cells))


def _key_of(heading: str) -> str | None:
    return _KEY_OF_HEADING.get(name_key(heading.replace("_", " ").strip('"')))


def _is_a_header(line: str) -> bool:
    keys = set(map(_key_of, _SEPARATORS.split(line))) - {None}
    return "column" in keys and len(keys) > 1


def _entries_of_text(lines: list[str]) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    entry = Entry()
    for line in filter(str.strip, lines):
        text = line.strip()
        if not line[0].isspace():
            entry = Entry()
            if match := _COLUMN_LINE.fullmatch(text):
                entry.meaning = match["meaning"] or None
                entries[match["column"]] = entry
        elif match := _LEVEL_LINE.fullmatch(text):
            entry.level_labels[match["level"]] = match["label"]
        elif not entry.level_labels:  # the meaning runs on
            entry.meaning = f"{entry.meaning or ''} {text}".strip()
    return entries


def _entries_of_a_table(cells: pd.DataFrame) -> dict[str, Entry]:
    """A row without a column goes on with the one above."""
    heading_of = {key: heading for heading in reversed(cells.columns) if (key := _key_of(heading))}
    if "column" not in heading_of or len(heading_of) < 2:
        raise InputError(
            f"A dictionary needs the heading “column”, and some of {quoted(list(_HEADINGS)[1:])}. "
            f"This one has {quoted(cells.columns)}."
        )
    entries: dict[str, Entry] = {}
    entry = Entry()
    for _, row in cells.iterrows():
        texts = {key: cell_text(row[heading]) for key, heading in heading_of.items() if pd.notna(row[heading])}
        if column := texts.get("column"):
            entry = entries.setdefault(column, Entry())
        _add_row(entry, texts, has_level_labels="level label" in heading_of)
    return entries


def _add_row(entry: Entry, texts: dict[str, str], has_level_labels: bool) -> None:
    if level := texts.get("level"):
        # Without a column of their own, the labels of levels stand where those of columns do.
        label = texts.get("level label") if has_level_labels else texts.pop("label", None) or texts.pop("meaning", None)
        if label:
            entry.level_labels[level] = label
    entry.meaning = entry.meaning or texts.get("meaning") or None
    entry.label = entry.label or texts.get("label") or None
    entry.unit = entry.unit or texts.get("unit") or None
