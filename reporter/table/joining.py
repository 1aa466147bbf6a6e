"""One column of several files.

Numbers and dates stay as each file's own reading gave them, since the files may come from different programs. The
cells are typed together only where they are words, where the files disagree on their kind, or where one file had to
guess and the others, written the same way, can settle it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from reporter.errors import InputError, quoted
from reporter.table.notes import Note
from reporter.table.types import Limit, Side, Spelling, Table


@dataclass(frozen=True)
class Piece:
    file: str
    table: Table
    name: str

    @property
    def values(self) -> pd.Series:
        return self.table.frame[self.name]

    @property
    def spelling(self) -> Spelling:
        return self.table.spellings[self.name]

    @property
    def was_text(self) -> bool:
        return self.name in self.table.originals

    @property
    def notes(self) -> list[Note]:
        return [note for note in self.table.notes if note.column == self.name]

    @property
    def was_guessed(self) -> bool:
        return self.table.was_guessed(self.name)


@dataclass(frozen=True, kw_only=True)
class OwnReadings:
    values: pd.Series
    spelling: Spelling
    """Of the last file that had to be interpreted, which new rows are likeliest to follow."""
    was_text: bool
    limits: tuple[Limit, ...]
    notes: list[Note]


def own_readings(name: str, pieces: Sequence[Piece]) -> OwnReadings | None:
    """`None` if the cells must be typed together."""
    filled = [piece for piece in pieces if piece.values.notna().any()]
    kinds = {piece.spelling.kind for piece in filled}
    if len(kinds) != 1 or kinds == {"words"} or _can_settle_a_guess(filled):
        return None
    _refuse_different_units(name, filled)
    *_, lead = [piece for piece in filled if piece.was_text] or filled
    gaps = lead.values.iloc[:0]
    values = [piece.values if piece.values.notna().any() else gaps.reindex(piece.values.index) for piece in pieces]
    return OwnReadings(
        values=pd.concat(values, ignore_index=True),
        spelling=replace(lead.spelling, headings=pieces[0].spelling.headings),
        was_text=lead.was_text,
        limits=_added_limits(pieces),
        notes=list(dict.fromkeys(_for_the_table(note, name, piece) for piece in pieces for note in piece.notes)),
    )


def joined_cells(pieces: Sequence[Piece]) -> pd.Series:
    cells = [piece.table.cells(piece.name) for piece in pieces]
    if len({one.dtype for one in cells}) > 1:
        cells = [one.astype(object) for one in cells]
    return pd.concat(cells, ignore_index=True)


def _can_settle_a_guess(pieces: Sequence[Piece]) -> bool:
    dialects = {(piece.table.delimiter, piece.spelling.dates.separator) for piece in pieces}
    proven = {(piece.spelling.decimal, piece.spelling.dates.order) for piece in pieces if not piece.was_guessed}
    return any(piece.was_guessed for piece in pieces) and len(dialects) == 1 and len(proven) <= 1


def _refuse_different_units(name: str, pieces: Sequence[Piece]) -> None:
    """A bare number is taken to be in the others' unit, but for fractions beside percentages."""
    has_percentages = any(piece.spelling.unit == "%" and piece.values.abs().max() > 1 for piece in pieces)

    def unit_of(piece: Piece) -> str:
        are_fractions = has_percentages and piece.values.abs().max() <= 1 and (piece.values % 1 > 0).any()
        return piece.spelling.unit or ("fractions" if are_fractions else "")

    files_by_unit = {unit_of(piece): piece.file for piece in pieces if unit_of(piece)}
    if len(files_by_unit) > 1:
        units = " and ".join(f"in {unit} in {file}" for unit, file in files_by_unit.items())
        raise InputError(f"{quoted([name])} is {units}. Write it in one unit.")


def _added_limits(pieces: Sequence[Piece]) -> tuple[Limit, ...]:
    """On each side, the commonest."""
    rows: Counter[tuple[Side, float]] = Counter()
    for piece in pieces:
        rows.update({(limit.side, limit.value): limit.rows for limit in piece.table.limits[piece.name]})
    rarest_first = reversed(rows.most_common())
    return tuple({side: Limit(side=side, value=value, rows=count) for (side, value), count in rarest_first}.values())


def _for_the_table(note: Note, name: str, piece: Piece) -> Note:
    """A guess or a loss names its file. What is only told is told once."""
    text = f"in {piece.file}, {note.text}" if note.doubtful or note.is_loss else note.text
    return replace(note, column=name, text=text)
