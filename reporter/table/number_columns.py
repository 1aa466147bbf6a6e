"""How a column's numbers are written, and whether it holds numbers at all."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from reporter.grouping import grouped
from reporter.table.cells import Cells
from reporter.table.convert import EXACT_DIGITS
from reporter.table.decimal_marks import DecimalMarks, Locale
from reporter.table.notes import Note, counted, quotable
from reporter.table.numbers import CURRENCY, Number, unit_key
from reporter.table.scales import are_scales, gap_between
from reporter.table.types import DecimalMark, Limit, Spelling

# Up to this share of the filled cells may be stray words, and the second may be numbers in another unit.
STRAY_SHARE, OTHER_UNIT_SHARE = 0.2, 0.1
# With so few distinct numbers, a word that repeats is one more level (1, 2, 3, "4+") and no slip of the pen.
FEW_NUMBERS = 10
SLIP_SHARE = 0.05
# Two groups of numbers are in different units if the nearest of them are this many times apart.
UNLIKE = 5
_LEADING_ZERO = re.compile(r"0\d+")
_LIST = re.compile(r"\d+(?:, ?\d+){2,}")
_CODE_AROUND_DIGITS = re.compile(r"[A-Za-z]{1,4}-?(\d+)[A-Za-z]?|(\d{3,})(?:-?[A-Z]|-\d+)")


class NumberColumn:
    """A column's cells, supposing that they are numbers."""

    def __init__(self, cells: Cells, markers: frozenset[str], stated: DecimalMark | None, locale: Locale) -> None:
        self.cells = cells
        self.markers = markers
        self.filled: list[int] = np.flatnonzero(cells.is_filled(markers)).tolist()
        self.numbers = {at: number for at in self.filled if (number := cells.numbers[at])}
        self._marks = DecimalMarks(cells, self.numbers, stated, locale)
        self.has_few_numbers = len(self.numbers) <= FEW_NUMBERS

    @cached_property
    def spelling(self) -> Spelling:
        padded = [len(text) for text in self.cells.texts if _LEADING_ZERO.fullmatch(text)]
        has_scales = self._has_scales()
        return Spelling(
            kind="number",
            missing=self.markers,
            decimal=self._marks.chosen,
            unit=self._shared_unit(has_scales),
            has_scales=has_scales,
            width=max(padded, default=0),
        )

    @cached_property
    def fitting(self) -> list[int]:
        """The cells that are numbers in the column's unit."""
        return [at for at, number in self.numbers.items() if not math.isnan(number.in_column(self.spelling))]

    @cached_property
    def words(self) -> list[int]:
        return [at for at in self.filled if at not in self.numbers]

    @property
    def mixes_units(self) -> bool:
        in_other_units = self._rows(self.numbers) - self._rows(self.fitting) + self._unlike_bare_rows()
        return in_other_units > max(OTHER_UNIT_SHARE * self._rows(self.numbers), 1)

    @property
    def is_numbers_and_one_word(self) -> bool:
        return len({self.cells.keys[at] for at in self.words}) <= 1 and not self.mixes_units

    def holds_numbers(self) -> bool:
        return self._has_few_strays() and not self.mixes_units and not self._holds_lists() and not self._holds_codes()

    @cached_property
    def limits(self) -> tuple[Limit, ...]:
        limits = []
        for side in ("top", "bottom"):
            places = [at for at in self.fitting if self.numbers[at].limit == side]
            if places:
                commonest = self.numbers[max(places, key=self.cells.counts.__getitem__)]
                limits.append(Limit(side=side, value=commonest.in_column(self.spelling), rows=self._rows(places)))
        return tuple(limits)

    def notes(self, name: str) -> list[Note]:
        notes = self._marks.notes(name)
        if self.spelling.has_scales:
            notes.append(Note("numbers with a scale, such as K, M or %, were multiplied out", name))
        if self.spelling.unit:
            notes.append(Note("the numbers' unit was taken off", name, examples=(self.spelling.unit,)))
        if self._unlike_bare_rows():
            text = "some numbers lack the unit and are far from the others, but were taken to be in it"
            notes.append(Note(text, name, doubtful=True))
        if at_limits := sum(limit.rows for limit in self.limits):
            cells = counted(at_limits, "cell gives only a limit, and counts", "cells give only a limit, and count")
            notes.append(Note(f"{cells} as that limit", name))
        return notes

    def mixed_units_note(self, name: str) -> Note:
        units = quotable(self._count_units(has_scales=False))
        text = "the units differ from cell to cell, so the numbers were read as words"
        return Note(text, name, examples=units, doubtful=True)

    def _rows(self, places: Iterable[int]) -> int:
        return int(self.cells.counts[list(places)].sum())

    @cached_property
    def _sizes_by_unit(self) -> tuple[np.ndarray, np.ndarray]:
        """Of the numbers with a unit, and of those without."""
        with_unit = self._sizes(number for number in self.numbers.values() if number.unit)
        return with_unit, self._sizes(number for number in self.numbers.values() if not number.unit)

    @property
    def _bare_are_unlike(self) -> bool:
        """As 889 beside 1.2 kg."""
        with_unit, bare = self._sizes_by_unit
        return bool(len(with_unit) and len(bare) and gap_between(with_unit, bare) > UNLIKE)

    def _has_scales(self) -> bool:
        if all(number.scale == 1 for number in self.numbers.values()):
            return False
        by_scale = grouped(self.numbers.values(), key=lambda number: number.scale)
        sizes = {scale: self._sizes(numbers) for scale, numbers in by_scale.items()}
        # A few levels, such as races of 800M and 5K, lose nothing as words.
        are_levels = self.has_few_numbers and 1 not in sizes
        return not are_levels and are_scales({scale: some for scale, some in sizes.items() if len(some)})

    def _sizes(self, numbers: Iterable[Number]) -> np.ndarray:
        """Without their signs, and without zeros, which are the same in any unit."""
        sizes: np.ndarray = np.abs([number.value(self._marks.chosen) for number in numbers])
        return sizes[sizes > 0]

    def _count_units(self, has_scales: bool) -> Counter[str]:
        units: Counter[str] = Counter()
        for at, number in self.numbers.items():
            if number.unit:
                units[number.unscaled_unit if has_scales else number.unit] += int(self.cells.counts[at])
        units.pop("", None)
        return units

    def _shared_unit(self, has_scales: bool) -> str:
        """The commonest, unless the bare numbers may well be in another."""
        units = self._count_units(has_scales)
        if not units:
            return ""
        unit = units.most_common(1)[0][0]
        rows = sum(count for other, count in units.items() if unit_key(other) == unit_key(unit))
        bare = self._rows(self.numbers) - units.total()
        if rows >= bare or re.fullmatch(CURRENCY, unit):
            return unit
        # On only some cells, the A of 3A or the CR of 250 CR tells them from the others.
        is_a_mark = self.has_few_numbers or unit.isupper()
        is_common = rows >= OTHER_UNIT_SHARE * (rows + bare)
        return unit if is_common and not is_a_mark and not self._bare_are_unlike else ""

    def _unlike_bare_rows(self) -> int:
        """The rows without the column's unit, if they cannot well be in it."""
        spelling = self.spelling
        if (
            not spelling.unit
            or spelling.has_scales
            or re.fullmatch(CURRENCY, spelling.unit)
            or not self._bare_are_unlike
        ):
            return 0
        return self._rows(at for at, number in self.numbers.items() if not number.unit and number.by_point != 0)

    def _has_few_strays(self) -> bool:
        filled = self._rows(self.filled)
        if len(self.fitting) <= FEW_NUMBERS:
            exact = [at for at in self.fitting if not self.numbers[at].limit]
            return filled - self._rows(exact) <= SLIP_SHARE * filled
        # One word for "missing" may be as common as it likes.
        rows_of_word: Counter[str] = Counter()
        for at in self.words:
            rows_of_word[self.cells.keys[at]] += int(self.cells.counts[at])
        others = filled - max(rows_of_word.values(), default=0)
        return others - self._rows(self.fitting) <= STRAY_SHARE * others

    def _holds_lists(self) -> bool:
        """1,5,6 shows that 1,4 is no fraction."""
        return sum(bool(_LIST.fullmatch(self.cells.texts[at])) for at in self.words) > 1

    def _holds_codes(self) -> bool:
        texts = [self.cells.texts[at] for at in self.fitting]
        if not all(map(str.isdecimal, texts)):
            return False
        lengths = set(map(len, texts))
        if max(lengths, default=0) > EXACT_DIGITS:
            return True
        if self.spelling.width > 2 and len(set(map(int, texts))) < len(set(texts)):
            return True  # 007 and 7 are both in use, so the zeros tell codes apart
        # 1001, 1002, C1003: whole numbers of one length, or all distinct, beside such numbers with letters.
        strays = [self.cells.texts[at] for at in set(self.filled) - set(self.fitting)]
        codes = [match for match in map(_CODE_AROUND_DIGITS.fullmatch, strays) if match]
        alike = sum(len(match[1] or match[2]) in lengths for match in codes)
        are_distinct = len(self.filled) == self._rows(self.filled)
        return 2 * alike >= max(len(strays), 1) and (len(lengths) == 1 or are_distinct)
