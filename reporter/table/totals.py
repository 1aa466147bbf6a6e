"""Rows that sum up other rows. Left in, one of them would be the largest error in the report."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from reporter.sampling import every_nth
from reporter.table.cells import Cells
from reporter.table.notes import Note
from reporter.table.types import name_key

_TOTAL = (
    r"(?:(?:grand|sub|overall)[ -]?)?"
    r"(?:totals?|totale?s?|totaal|sum|summe|suma|somme|(?:ins)?gesamt(?:summe)?|итого|всего|合計|合计)"
)
_STATISTIC = (
    r"average|avg|mean|median|count|min(?:imum)?|max(?:imum)?|variance|sd|std|st(?:d|andard)?\.? ?dev(?:iation)?"
)
_PLAIN_LABEL = re.compile(rf"(?:{_TOTAL}|(?P<statistic>{_STATISTIC}))\.?(?: \(.*\)| all| general| général)?:?")
# "Total 2023" and "East Total" may be ordinary labels too, so the figures beside them must add up.
_LOOSE_LABEL = re.compile(rf"{_TOTAL}\b|.* {_TOTAL}:?$")
# Fewer values can add up to the next by chance: the first is for a row without a label, the second with one.
FEWEST_SUMMED, FEWEST_SUMMED_UNDER_LABEL = 5, 3
# How far a sum may be off: alone, and in a chain of sums, which is proof enough to allow for rounded parts.
TOLERANCE, ROUNDING = 1e-4, 1e-3
# Subtotals without any label must be this many, and their blocks this long on average, so that no chance makes them.
FEWEST_BLOCKS, FEWEST_ROWS_PER_BLOCK = 3, 5
ROUNDED_STATISTIC = 0.02
# Of the rows with one label, this share must be sums.
CONFIRMED_SHARE = 0.8
# Once this many more columns fail to add up than do, the others are not tried.
HOPELESS = 3
PROBED_ROWS = 1000


def is_total_label(text: str) -> bool:
    return bool(_PLAIN_LABEL.fullmatch(name_key(text)))


def names_a_statistic(text: str) -> bool:
    """Unlike "Total", such a label can also be a grade or a name: "Average", "Max"."""
    match = _PLAIN_LABEL.fullmatch(name_key(text))
    return bool(match and match["statistic"])


def ends_in_a_statistic(cells: pd.DataFrame) -> bool:
    """Whether most numbers in the last row are the same statistic of their columns."""
    numbers = cells.apply(pd.to_numeric, errors="coerce").astype(float)
    numbers = numbers.loc[:, numbers.iloc[-1].notna()]
    if numbers.empty:  # they are not plain, so the label must do
        return True
    statistics = numbers.iloc[:-1].agg(["mean", "median", "count", "min", "max", "std", "var"])
    agrees = np.isclose(statistics, numbers.iloc[-1], rtol=ROUNDED_STATISTIC)
    return bool(agrees.mean(axis=1).max() > 1 / 2)


def total_rows(frame: pd.DataFrame, texts: Mapping[str, Cells]) -> list[int]:
    """The row numbers of totals and subtotals in a typed frame. `texts` holds the columns that were text."""
    amounts = [column.to_numpy() for _, column in frame.items() if column.dtype.kind == "f"]
    places = {int(place) for cells in texts.values() for place in _labelled_sums(amounts, cells)}
    places.update(_unlabelled_subtotals(amounts))
    if _ends_in_sums(amounts):
        places.add(len(frame) - 1)
    return [frame.index[place] for place in sorted(places)]


def totals_note(rows: Sequence[int]) -> Note:
    others = f" and {len(rows) - 1:,} more like it were" if len(rows) > 1 else " was"
    return Note(f"Row {rows[0]:,} holds totals; it{others} left out", is_loss=True)


def _equals(total: np.ndarray | float, figure: np.ndarray | float) -> np.ndarray:
    return np.asarray((np.abs(total - figure) <= TOLERANCE * np.abs(figure)) & (figure != 0))


def _ends_in_sums(amounts: list[np.ndarray]) -> bool:
    """Whether the last row's figures are mostly the sums of their columns."""
    matches = misses = 0
    for values in amounts:
        last, above = values[-1], values[:-1]
        if np.isnan(last):
            continue
        if _equals(np.nansum(above), last) and (np.abs(above) > 0).sum() >= FEWEST_SUMMED:
            matches += 1
        else:
            misses += 1
        if misses > matches + HOPELESS:
            break
    return matches >= max(misses, 1)


def _unlabelled_subtotals(amounts: list[np.ndarray]) -> list[int]:
    """As each state under, or over, its districts. One column that adds up from end to end proves them."""
    for values in amounts:
        is_mostly_positive = np.mean(values[every_nth(len(values), PROBED_ROWS)] > 0) > 1 / 2
        if not is_mostly_positive:
            continue
        largest = np.fmax.reduce(values)
        if under := _chain_of_subtotals(values, largest):
            return under
        if over := _chain_of_subtotals(values[::-1], largest):
            return [len(values) - 1 - place for place in over]
    return []


def _chain_of_subtotals(values: np.ndarray, largest: float) -> list[int]:
    """If the rows fall into blocks that each end in their sum, those ends, and any grand total after them."""
    ends: list[int] = []
    total, summed = 0.0, 0
    for place, value in enumerate(values):
        if summed > 1 and abs(total - value) <= ROUNDING * value:
            ends.append(place)
            total, summed = 0.0, 0
        elif value > 0:
            total, summed = total + value, summed + 1
        if value < 0 or total > (1 + ROUNDING) * largest:  # within a few rows, in most columns
            return []
    if len(ends) < FEWEST_BLOCKS or np.count_nonzero(values > 0) < FEWEST_ROWS_PER_BLOCK * len(ends):
        return []
    last = len(values) - 1
    if ends[-1] == last - 1 and abs(values[ends].sum() - values[last]) <= ROUNDING * values[last]:
        ends.append(last)
    return ends if ends[-1] == last else []


def _labelled_sums(amounts: list[np.ndarray], cells: Cells) -> np.ndarray:
    """Positions of labelled rows that add up the rows above them, those below them, or all."""
    labels = [code for code, key in enumerate(cells.keys) if _LOOSE_LABEL.match(key)]
    if not labels:
        return np.array([], dtype=int)
    is_labelled = np.isin(cells.codes, labels)
    places = np.flatnonzero(is_labelled)
    block_of_row = np.cumsum(is_labelled)  # each labelled row starts a block
    confirmed = np.zeros(len(places), dtype=bool)
    for values in amounts:
        parts = np.where(is_labelled, 0, np.nan_to_num(values))
        sums, counts = np.bincount(block_of_row, parts), np.bincount(block_of_row, parts != 0)
        above, below, every = (sums[:-1], counts[:-1]), (sums[1:], counts[1:]), (sums.sum(), counts.sum())
        for total, summed in (above, below, every):
            confirmed |= _adds_up_steadily(_equals(total, values[places]), summed, cells.codes[places])
    return places[confirmed]


def _adds_up_steadily(is_sum: np.ndarray, summed: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Of the rows that are sums, those whose label's other rows are too, with enough additions among them."""
    by_label = pd.DataFrame({"is_sum": is_sum, "additions": is_sum * (summed - 1)}).groupby(labels)
    is_steady = by_label["is_sum"].transform("mean") >= CONFIRMED_SHARE
    is_no_chance = by_label["additions"].transform("sum") >= FEWEST_SUMMED_UNDER_LABEL - 1
    return np.asarray(is_sum & is_steady & is_no_chance)
