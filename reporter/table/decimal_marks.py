"""Whether a column's decimal mark is the point or the comma."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from reporter.table.cells import Cells
from reporter.table.notes import Note
from reporter.table.numbers import Number
from reporter.table.types import DecimalMark

FEWEST_GROUPED_NUMBERS = 10
OVERRIDE = "state the decimal mark in the study"


@dataclass(frozen=True)
class Locale:
    """What the rest of the file suggests, for a column whose own cells do not settle it."""

    decimal: DecimalMark = "."
    is_proven: bool = False


def commonest_mark(numbers: Iterable[Number | None]) -> DecimalMark | None:
    """The decimal mark that more of the numbers prove."""
    marks = Counter(number.proven_mark for number in numbers if number)
    if marks["."] == marks[","]:
        return None
    return "." if marks["."] > marks[","] else ","


class DecimalMarks:
    """`numbers` are those among the cells, by their place."""

    def __init__(self, cells: Cells, numbers: Mapping[int, Number], stated: DecimalMark | None, locale: Locale) -> None:
        self.cells = cells
        self.numbers = numbers
        self.stated = stated
        self.locale = locale
        own = stated or commonest_mark(numbers.values())
        self.chosen: DecimalMark = own or ("," if self._groups_by_point() else locale.decimal)

    def notes(self, name: str) -> list[Note]:
        """On numbers such as 1,234 that the column's other cells do not settle, and on a mark unlike the file's."""
        if self.stated:
            return []
        proven = {number.proven_mark for number in self.numbers.values()} - {None}
        if proven == {","} and self.locale == Locale(".", is_proven=True):
            text = "commas were read as decimal marks, though the file's other numbers have points"
            return [Note(text, name, doubtful=True, override=OVERRIDE)]
        two_way = next((self.cells.texts[at] for at, number in self.numbers.items() if number.reads_two_ways), None)
        if two_way is None or len(proven) == 1 or ("," not in two_way and self.chosen == "."):
            return []
        example = "1,234" if "," in two_way else "1.234"
        meaning = "a fraction" if self.chosen in example else "thousands"
        # A comma between digits in a comma-separated file, or after a dollar sign, groups thousands.
        is_doubtful = bool(proven) or (self.chosen == "," and self.locale != Locale(",", is_proven=True))
        return [Note(f"numbers like {example} were read as {meaning}", name, doubtful=is_doubtful, override=OVERRIDE)]

    def _groups_by_point(self) -> bool:
        """As with 987 beside 1.081 and 1.250: a format with three decimals would have written 987.000."""
        bare = [abs(number.by_point) for number in self.numbers.values() if number.by_point == number.by_comma]
        has_bare_hundreds = 100 <= max(bare, default=0) < 1000
        has_only_points = not any("," in text for text in self.cells.texts)
        return has_bare_hundreds and has_only_points and len(self.numbers) - len(bare) >= FEWEST_GROUPED_NUMBERS
