"""Cells in new rows that could be read in two ways, such as `1.200` or `01.03.2024`.

Each is settled by the training table, the file's separator and its own row, and never by another row.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from reporter.errors import InputError, quoted
from reporter.table.cells import Cells
from reporter.table.clock import HOURS_PER_DAY, clock_parts
from reporter.table.dates import UNORDERED, parse_dates, without_clock
from reporter.table.types import DateOrder, DecimalMark, Sizes, Spelling

# A number is plausible up to this many times smaller or larger than those of the training table.
ROOM = 2
SMALLEST_GROUPED_NUMBER = 1000
_ONE_WAY = r"-?[0-9]{1,15}(\.([0-9]{1,2}|[0-9]{4,}))?|-?(0|[0-9]{4,15})\.[0-9]{3}"


class Settled(NamedTuple):
    """For each row of one column."""

    values: np.ndarray
    """Of the cells that were settled here, and a gap for the others."""
    is_doubtful: np.ndarray


def can_be_misread(spelling: Spelling) -> bool:
    """If not, `1.200` can only be 1.2 in this column, and the quick parser may take it for that."""
    if spelling.kind != "number" or spelling.decimal != "." or spelling.sizes is None:
        return True
    return ROOM * spelling.sizes.largest >= SMALLEST_GROUPED_NUMBER


def with_plain_numbers_typed(cells: pd.DataFrame, spellings: Mapping[str, Spelling]) -> pd.DataFrame:
    """If no number that came as text needs any judgement, as in most files, pandas converts them many times faster."""
    as_text = [name for name in cells if spellings[name].kind == "number" and cells[name].dtype == object]
    if not all(cells[name].dropna().astype(str).str.fullmatch(_ONE_WAY).all() for name in as_text):
        return cells
    return cells.astype(dict.fromkeys(as_text, float))


def settle_numbers(
    columns: Mapping[str, Cells], spellings: Mapping[str, Spelling], delimiter: str | None
) -> dict[str, Settled]:
    """`columns` are those of numbers that came as text."""
    open_to_doubt = [
        name for name, cells in columns.items() if any(one and one.reads_two_ways for one in cells.numbers)
    ]
    if not open_to_doubt:
        return {}
    # Whether the other columns' points arrive as text depends on their other rows, so those must not count.
    always_text = {name: cells for name, cells in columns.items() if can_be_misread(spellings[name])}
    has_point, has_comma = _rows_that_prove(".", always_text), _rows_that_prove(",", columns)
    proven: dict[DecimalMark, np.ndarray] = {".": has_point & ~has_comma, ",": has_comma & ~has_point}
    return {name: _settle_numbers(columns[name], spellings[name], proven, delimiter) for name in open_to_doubt}


def settle_dates(name: str, cells: Cells, spelling: Spelling, delimiter: str | None, order_is_stated: bool) -> Settled:
    """Dates that are written like the training table's have its order. Of the others, the order is a guess."""
    style = spelling.dates
    values = np.full(len(cells.texts), np.datetime64("NaT", "us"))
    is_doubtful = np.zeros(len(values), dtype=bool)
    matches = (UNORDERED.fullmatch(without_clock(text)) for text in cells.texts)
    separators = np.array([match["separator"] if match else "" for match in matches])
    for separator in sorted(set(separators.tolist()) - {""}):
        is_known = order_is_stated or separator == style.separator
        order = style.order if is_known else _likely_order(separator, delimiter, style.order)
        if order == "year first":
            continue
        places = np.flatnonzero(separators == separator)
        texts = [cells.texts[at] for at in places]
        own = parse_dates(texts, replace(style, order=order))
        other = parse_dates(texts, replace(style, order="month first" if order == "day first" else "day first"))
        _refuse_the_other_order(name, texts, own, other, order)
        if not is_known:
            values[places] = np.where(np.isnat(own), other, own)
            is_doubtful[places] = _differ(own, other)
    return Settled(cells.for_each_row(values, np.datetime64("NaT")), cells.for_each_row(is_doubtful, gap=False))


def times_in_another_form(cells: Cells, spelling: Spelling) -> np.ndarray:
    """The rows with three parts, if all training times had two: 1:01:00 is 61 beside 59:00, and about 1 beside 9:30."""
    is_unitless = not spelling.unit
    may_be_times_of_day = spelling.sizes is not None and spelling.sizes.largest <= HOURS_PER_DAY

    def is_doubtful(text: str) -> bool:
        parts = clock_parts(text) or ()
        # A spreadsheet saves 9:30 as 9:30:00.
        return is_unitless and len(parts) == 3 and not (may_be_times_of_day and parts[-1] == 0)

    return cells.for_each_row(np.array(list(map(is_doubtful, cells.texts)), dtype=bool), gap=False)


def _rows_that_prove(mark: DecimalMark, columns: Mapping[str, Cells]) -> np.ndarray:
    by_column = [
        cells.for_each_row(np.array([bool(one and one.proven_mark == mark) for one in cells.numbers], bool), gap=False)
        for cells in columns.values()
    ]
    return np.asarray(np.any(by_column, axis=0))


def _settle_numbers(
    cells: Cells, spelling: Spelling, proven: Mapping[DecimalMark, np.ndarray], delimiter: str | None
) -> Settled:
    other_mark: DecimalMark = "," if spelling.decimal == "." else "."
    own = _two_way_values(cells, spelling)
    other = _two_way_values(cells, replace(spelling, decimal=other_mark))
    own_fits, other_fits = _is_plausible(own, spelling.sizes), _is_plausible(other, spelling.sizes)
    is_proven = proven["."] | proven[","]
    takes_other = np.where(is_proven, proven[other_mark], other_fits & ~own_fits)

    is_familiar_file = delimiter in (None, spelling.delimiter) or (delimiter, spelling.decimal) == (",", ".")
    is_clear = ~takes_other if is_familiar_file else own_fits & ~other_fits
    return Settled(np.where(takes_other, other, own), is_doubtful=~np.isnan(own) & ~is_proven & ~is_clear)


def _two_way_values(cells: Cells, spelling: Spelling) -> np.ndarray:
    values = [number.in_column(spelling) if number and number.reads_two_ways else np.nan for number in cells.numbers]
    return cells.for_each_row(np.where(cells.is_filled(spelling.missing), values, np.nan), gap=np.nan)


def _is_plausible(values: np.ndarray, sizes: Sizes | None) -> np.ndarray:
    if sizes is None:
        return ~np.isnan(values)
    in_range = (np.abs(values) >= sizes.smallest / ROOM) & (np.abs(values) <= sizes.largest * ROOM)
    return np.asarray(in_range & (values % 1 == 0) if sizes.are_whole else in_range)


def _likely_order(separator: str, delimiter: str | None, trained: DateOrder) -> DateOrder:
    return "day first" if separator == "." or delimiter == ";" or trained == "day first" else "month first"


def _differ(own: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.asarray(~np.isnat(own) & ~np.isnat(other) & (own != other))


def _refuse_the_other_order(name: str, texts: list[str], own: np.ndarray, other: np.ndarray, order: DateOrder) -> None:
    """Where the dates plainly follow it, since half of them would be swapped."""
    only_own = ~np.isnat(own) & np.isnat(other)
    only_other = np.isnat(own) & ~np.isnat(other)
    if _differ(own, other).any() and only_other.sum() > only_own.sum():
        raise InputError(
            f"Dates in {quoted([name])} are read {order}, but the rows to predict hold "
            f"{quoted([texts[only_other.argmax()]])}. Write their dates as 2024-12-31."
        )
