"""Decides, from all of a column's cells, whether it holds numbers, dates, times or words."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from reporter.table.cells import Cells
from reporter.table.clock import clock_parts, end_in_seconds
from reporter.table.date_columns import choose_date_style
from reporter.table.dates import in_each_order, looks_like_date
from reporter.table.decimal_marks import Locale, commonest_mark
from reporter.table.markers import MISSING_AMONG_NUMBERS, missing_among_words
from reporter.table.notes import Note
from reporter.table.number_columns import FEW_NUMBERS, STRAY_SHARE, NumberColumn
from reporter.table.numbers import parse_number
from reporter.table.types import DecimalMark, Kind, Limit, ReadOptions, Spelling, name_key

# A column is of a kind when this share of its filled cells is. The rest are named, counted and treated as missing.
KIND_SHARE = 1 - STRAY_SHARE
# From this share of times with colons on, the bare numbers beside them are times too.
COLON_SHARE = 0.1
# Distinct cells that are tried before a whole column is parsed as one kind.
PROBED_CELLS = 300


@dataclass(frozen=True)
class ColumnReading:
    spelling: Spelling
    notes: list[Note] = field(default_factory=list)
    limits: tuple[Limit, ...] = ()


def number_markers(options: ReadOptions) -> frozenset[str]:
    return MISSING_AMONG_NUMBERS | set(map(name_key, options.missing))


def decimal_vote(cells: Cells) -> DecimalMark | None:
    """The mark that a column of numbers proves. It settles `1,234` in columns that prove nothing."""
    numbers = [parse_number(value) for value in cells.values[:PROBED_CELLS]]
    are_numbers = sum(number is not None for number in numbers) >= KIND_SHARE * len(numbers)
    return commonest_mark(numbers) if are_numbers else None


class ColumnReader:
    def __init__(self, name: str, cells: Cells, options: ReadOptions, locale: Locale) -> None:
        self.name = name
        self.cells = cells
        self.options = options
        self.locale = locale
        self.markers = number_markers(options)
        self.filled = np.flatnonzero(cells.is_filled(self.markers))

    def as_it_seems(self, may_be_numbers: bool = True) -> ColumnReading:
        if not len(self.filled):
            return self._as_words() if "none" in self.cells.keys else self.read_as("number")
        probe = _Probe(self.cells, self.filled)
        if probe.finds_dates():
            return self._as_dates()
        if probe.finds_times():
            return self._as_times()
        if not may_be_numbers or not probe.finds_some_numbers():
            return self._as_words()
        numbers = self.numbers()
        if numbers.holds_numbers():
            return self._as_numbers(numbers)
        if numbers.mixes_units and not numbers.words and not numbers.has_few_numbers:
            return ColumnReading(self._as_words().spelling, [numbers.mixed_units_note(self.name)])
        return self._as_words()

    def read_as(self, kind: Kind) -> ColumnReading:
        if kind == "number":
            return self._as_numbers(self.numbers())
        return self._as_dates() if kind == "date" else self._as_words()

    def numbers(self) -> NumberColumn:
        return NumberColumn(self.cells, self.markers, self.options.decimal, self.locale)

    def _as_numbers(self, numbers: NumberColumn) -> ColumnReading:
        return ColumnReading(numbers.spelling, numbers.notes(self.name), numbers.limits)

    def _as_words(self) -> ColumnReading:
        keys = set(self.cells.keys)
        missing = missing_among_words(keys) | set(map(name_key, self.options.missing))
        # As with the genotypes AA, Aa and aa.
        only_case_differs = len(keys - missing) == 1
        return ColumnReading(Spelling(kind="words", missing=missing, keeps_case=only_case_differs))

    def _as_dates(self) -> ColumnReading:
        texts = [self.cells.texts[at] for at in self.filled]
        usually_day_first = self.locale.decimal == ","
        style, notes = choose_date_style(self.name, texts, self.options.day_first, usually_day_first)
        return ColumnReading(Spelling(kind="date", missing=self.markers, dates=style), notes)

    def _as_times(self) -> ColumnReading:
        times = [parts for at in self.filled if (parts := clock_parts(self.cells.texts[at]))]
        if end_in_seconds(times):
            spelling = Spelling(kind="clock", missing=self.markers, ends_in_seconds=True, unit="minutes")
            return ColumnReading(spelling, [Note("times were read as minutes, with 58:30 as 58.5", self.name)])
        # Without seconds, nothing tells hours and minutes from minutes and seconds.
        unit = "hours" if any(len(parts) == 3 for parts in times) else ""
        spelling = Spelling(kind="clock", missing=self.markers, unit=unit)
        return ColumnReading(spelling, [Note(f"times were read as {unit or 'numbers'}, with 9:30 as 9.5", self.name)])


class _Probe:
    """The commonest cells and a spread of the rest, which tell cheaply what a column cannot be."""

    def __init__(self, cells: Cells, filled: np.ndarray) -> None:
        commonest = filled[np.argsort(-cells.counts[filled], kind="stable")[:PROBED_CELLS]]
        places = np.union1d(commonest, filled[:: max(1, len(filled) // PROBED_CELLS)])
        self.values = [cells.values[at] for at in places]
        self.texts = [cells.texts[at] for at in places]
        self.counts = cells.counts[places]

    def finds_dates(self) -> bool:
        have_the_shape = np.array([looks_like_date(text) for text in self.texts])
        if self._share(have_the_shape) < KIND_SHARE:
            return False
        are_real = np.zeros(len(self.texts), dtype=bool)
        for are_dates in in_each_order(self.texts):
            are_real |= are_dates
            if self._share(are_real) >= KIND_SHARE:
                return True
        return False

    def finds_times(self) -> bool:
        have_colons = [":" in text for text in self.texts]
        if not any(have_colons):
            return False
        are_times = np.array([clock_parts(text) is not None for text in self.texts])
        return self._share(are_times) >= KIND_SHARE and self._share(are_times & have_colons) >= COLON_SHARE

    def finds_some_numbers(self) -> bool:
        return self._share([parse_number(value) is not None for value in self.values]) >= KIND_SHARE / 2

    def _share(self, fits: Sequence[bool] | np.ndarray) -> float:
        """Of the rows. Beside many cells that fit, one word for "missing" is left out, however common it is."""
        is_fit = np.asarray(fits, dtype=bool)
        marker_rows = self.counts[~is_fit].max(initial=0) if is_fit.sum() > FEW_NUMBERS else 0
        return float(self.counts[is_fit].sum() / (self.counts.sum() - marker_rows))
