"""Reads a data dictionary: a table, or text in which each column's levels are indented under it."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from reporter.errors import InputError, quoted
from reporter.table.cells import cell_text
from reporter.table.markers import MISSING_AMONG_NUMBERS
from reporter.table.sources import naming_the_file, read_grid
from reporter.table.text import as_utf8
from reporter.table.types import ReadOptions, name_key

LARGEST_BYTES = 20 * 10**6
TEXT_SUFFIXES = (".txt", ".text", ".md", ".names", "")
_HEADINGS = {
    "column": (
        "column",
        "column name",
        "variable",
        "variable name",
        "field",
        "field name",
        "feature",
        "attribute",
        "name",
    ),
    "meaning": ("meaning", "description", "definition"),
    "label": ("label", "variable label"),
    "unit": ("unit", "units"),
    "level": ("level", "value", "code", "levels", "values", "codes"),
    "level label": ("level label", "value label"),
}
_KEY_OF_HEADING = {heading: key for key, headings in _HEADINGS.items() for heading in headings}
_SEPARATORS = re.compile(r"[,;\t|]")
_COLUMN_LINE = re.compile(r"(?P<column>\S.*?)\s*(?::\s+|:$|\t+|\s[-–—]\s+)(?P<meaning>.*)")
_LEVEL_LINE = re.compile(r"(?P<level>\S.*?)(?:\s*\t\s*|\s*=\s*|\s*:\s+|\s+[-–]\s+|\s{2,})(?P<label>\S.*)")

# As in "1 = studio, 2 = small".
_BETWEEN_PAIRS = re.compile(r"[,;\n]\s*(?=[^\s,;=]+\s*=)")


@dataclass
class Entry:
    meaning: str | None = None
    label: str | None = None
    unit: str | None = None
    level_labels: dict[str, str] = field(default_factory=dict)
    bare_lines: list[str] = field(default_factory=list)
    """Indented, with no label: the meaning runs on, or these are levels."""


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
                entry = entries.setdefault(match["column"], entry)
                entry.meaning = entry.meaning or match["meaning"] or None
        elif labels := _labelled_levels(text):
            entry.level_labels |= labels
        elif not entry.level_labels:
            entry.bare_lines.append(text)
    return entries


def _labelled_levels(text: str) -> dict[str, str]:
    pairs = (_LEVEL_LINE.fullmatch(part.strip()) for part in _BETWEEN_PAIRS.split(text))
    return {pair["level"]: pair["label"] for pair in pairs if pair}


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
    keys = sorted(heading_of, key=lambda key: cells.columns.get_loc(heading_of[key]))
    for _, row in cells.iterrows():
        texts = {key: cell_text(row[heading_of[key]]) for key in keys if pd.notna(row[heading_of[key]])}
        column = texts.get("column")
        is_its_first_row = bool(column) and column not in entries
        if column:
            entry = entries.setdefault(column, Entry())
        _add_row(entry, texts, _keys_for_a_levels_label(keys, is_its_first_row))
    return entries


def _keys_for_a_levels_label(keys: list[str], is_its_first_row: bool) -> list[str]:
    """Without a heading of their own, the labels of levels stand where those of columns do.

    In a column's first row, what stands before the level speaks of the column.
    """
    if "level label" in keys or "level" not in keys:
        return ["level label"]
    place = keys.index("level")
    candidates = keys[place:] if is_its_first_row else keys[place:] + keys[:place]
    return [key for key in candidates if key in ("label", "meaning")]


def _add_row(entry: Entry, texts: dict[str, str], keys_for_a_label: list[str]) -> None:
    level = texts.get("level", "")
    words = {key: text for key, text in texts.items() if name_key(text) not in MISSING_AMONG_NUMBERS}
    if "=" in level and (labels := _labelled_levels(level)) and "level label" not in texts:
        entry.level_labels |= labels
    elif level and (key := next((key for key in keys_for_a_label if texts.get(key)), None)):
        entry.level_labels[level] = texts[key]
        words.pop(key, None)
    entry.meaning = entry.meaning or words.get("meaning")
    entry.label = entry.label or words.get("label")
    entry.unit = entry.unit or words.get("unit")
