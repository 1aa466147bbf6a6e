"""Names that are stacked over several rows, as survey tools and agencies write them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from reporter.table.shapes import is_period, is_value, shape_of
from reporter.table.types import Headings, name_key

Row = list[str]
MOST_STACKED_ROWS = 8
# The rows of data that show what each column holds.
SAMPLED_ROWS = 20


@dataclass(frozen=True)
class Stack:
    """The header's rows. The first `naming_rows` make the names, and the others only describe, as units do."""

    rows: Sequence[Row]
    top: int
    """The position of its first row in the file."""
    naming_rows: int
    body: Sequence[Row]

    @property
    def end(self) -> int:
        return self.top + len(self.rows)

    def names(self) -> list[str]:
        first = 1 if self.has_spare_band else 0
        return [_joined(cells[first : self.naming_rows]) for cells in self._columns]

    @cached_property
    def has_spare_band(self) -> bool:
        """Whether the top row only groups names that are complete without it, as "Details" over several columns."""
        if self.naming_rows != 2:
            return False
        band, names = self.rows[:2]
        may_be_a_title = _first_filled(band) <= _first_filled(names) and not all(band)
        is_band = may_be_a_title or _was_merged(band) or sum(map(bool, band)) <= len(names) / 2
        return is_band and self._are_distinct(names) and not any(map(is_value, names))

    def headings(self) -> list[Headings]:
        if len(self.rows) == 1:
            return [()] * len(self._columns)
        return [tuple(dict.fromkeys(filter(None, (*cells, _joined(cells))))) for cells in self._columns]

    def mentions(self, name: str) -> bool:
        known = (*self.names(), *(heading for headings in self.headings() for heading in headings))
        return name_key(name) in map(name_key, known)

    def tells_columns_apart(self) -> bool:
        return self._are_distinct(self.names())

    def _are_distinct(self, names: Sequence[str]) -> bool:
        """Whether each column with data has a name of its own. The first may be an unnamed index."""
        unnamed = [place for place, name in enumerate(names) if place and not name]
        # A single cell is a note beside the table.
        lacks_a_name = any(sum(bool(_cell(row, place)) for row in self.body) > 1 for place in unnamed)
        named = list(filter(None, names))
        return not lacks_a_name and len(set(named)) == len(named)

    @cached_property
    def _columns(self) -> list[tuple[str, ...]]:
        """Each column's cells, from the top down."""
        width = max(map(len, self.rows))
        rows = [[*row, *[""] * (width - len(row))] for row in self.rows]
        if self._has_bands(rows):
            last = self.naming_rows - 1
            rows[:last] = [_spread(rows[at], rows[at + 1 : self.naming_rows]) for at in range(last)]
        return list(zip(*rows, strict=True))

    def _has_bands(self, rows: Sequence[Row]) -> bool:
        """Whether a heading stands for the empty cells to its right too, like a question over its options."""
        naming = rows[: self.naming_rows]
        if any(map(_was_merged, naming[:-1])):  # so the file has said how far each reaches
            return False
        if len(naming) == 2:
            return not self._are_distinct(naming[1]) or bool(naming[0][0])
        return len(naming) > 2 and not self._are_distinct([_joined(cells) for cells in zip(*naming, strict=True)])


def stack_around(rows: Sequence[Row], anchor: int, only_for_names: bool) -> Stack:
    """The header of which `anchor` is a row. With `only_for_names`, a row that may be data is left to the data."""
    stack = Stack(rows[anchor : anchor + 1], anchor, naming_rows=1, body=rows[anchor + 1 : anchor + 1 + SAMPLED_ROWS])
    while len(stack.rows) < MOST_STACKED_ROWS and (longer := _with_next_row(stack, rows)):
        if only_for_names and longer.naming_rows < len(longer.rows):
            break
        stack = longer
    while len(stack.rows) < MOST_STACKED_ROWS and (taller := _with_row_above(stack, rows)):
        stack = taller
    return stack


def _with_next_row(stack: Stack, rows: Sequence[Row]) -> Stack | None:
    body = rows[stack.end + 1 : stack.end + 1 + SAMPLED_ROWS]
    if not body:
        return None
    row = rows[stack.end]
    needs_more = not stack.tells_columns_apart()
    if not _is_unlike_data(row, body) and not (needs_more and _names_periods(row, body)):
        return None
    longer = replace(stack, rows=[*stack.rows, row], body=body)
    if needs_more or _repeats_a_name(row, stack.names()):
        return replace(longer, naming_rows=len(longer.rows))
    return longer


def _is_unlike_data(row: Row, body: Sequence[Row]) -> bool:
    """Whether it has no value like those under it, and above some values a word that does not come up again."""
    has_a_name = False
    for place, cell in enumerate(row):
        below = [_cell(other, place) for other in body]
        shapes = Counter(shape for shape in map(shape_of, below) if shape != "gap")
        if shape_of(cell) == "gap" or not shapes:
            continue
        usual = shapes.most_common(1)[0][0]
        if is_value(cell) or shape_of(cell) == usual != "word":
            return False
        has_a_name |= usual != "word" and cell not in below
    return has_a_name


def _names_periods(row: Row, body: Sequence[Row]) -> bool:
    """As the years under a band such as "Sales"."""
    places = [place for place, cell in enumerate(row) if is_value(cell)]
    are_periods = all(is_period(row[place]) and not is_period(_cell(body[0], place)) for place in places)
    return len(places) > 1 and are_periods


def _repeats_a_name(row: Row, names: Sequence[str]) -> bool:
    """In another column, so that neither may go by that name alone."""
    place_of = {name_key(name): place for place, name in enumerate(names) if name}
    return any(place_of.get(name_key(cell), place) != place for place, cell in enumerate(row))


def _with_row_above(stack: Stack, rows: Sequence[Row]) -> Stack | None:
    """If that row tells more columns apart, or is headings. A title starts at the left edge, or stands alone."""
    if not stack.top or stack.has_spare_band:
        return None
    row = rows[stack.top - 1]
    edge = min(_first_filled(other) for other in (*stack.rows, *stack.body) if any(other))
    headings = [cell for cell in row[edge + 1 :] if cell]
    is_a_preamble = any(cell.endswith(":") or (is_value(cell) and not is_period(cell)) for cell in row)
    if not headings or (is_a_preamble and stack.tells_columns_apart()):
        return None
    taller = replace(stack, rows=[row, *stack.rows], top=stack.top - 1, naming_rows=stack.naming_rows + 1)
    tells_more_apart = len(set(taller.names()) - {""}) > len(set(stack.names()) - {""})
    if tells_more_apart and not stack.tells_columns_apart():
        return taller
    starts_at_the_edge = _first_filled(row) <= edge
    return taller if len(headings) > 1 and (taller.has_spare_band or not starts_at_the_edge) else None


def _was_merged(band: Row) -> bool:
    return any(cell and cell == after for cell, after in pairwise(band))


def _first_filled(row: Row) -> int:
    return next((place for place, cell in enumerate(row) if cell), len(row))


def _cell(row: Row, place: int) -> str:
    return row[place] if place < len(row) else ""


def _spread(band: Row, beneath: Sequence[Row]) -> Row:
    """Each heading, also in the empty cells to its right that have a name beneath them."""
    spread = []
    heading = ""
    for place, cell in enumerate(band):
        heading = cell or heading
        spread.append(heading if any(row[place] for row in beneath) else cell)
    return spread


def _joined(cells: Sequence[str]) -> str:
    """On one line. A cell that was merged downwards counts once."""
    lines = (line.strip() for cell in dict.fromkeys(cells) for line in cell.splitlines())
    return " ".join(filter(None, lines))
