"""Rows that sum up other rows. Left in, one of them would be the largest error in the report."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from reporter.table.cells import Cells
from reporter.table.types import name_key

_TOTAL = (
    r"(?:(?:grand|sub|overall)[ -]?)?"
    r"(?:totals?|totale?s?|totaal|sum|summe|suma|somme|gesamt(?:summe)?|итого|всего|合計|合计)"
)
_PLAIN_LABEL = re.compile(rf"(?:{_TOTAL}|average|avg|mean|median|count)(?: \(.*\)| all| general| général)?:?")
# "Total 2023" and "East Total" may be ordinary labels too, so the figures beside them must add up.
_LOOSE_LABEL = re.compile(rf"{_TOTAL}\b|.* {_TOTAL}:?$")
# Fewer values can add up to the next by chance: the first is for a row without a label, the second with one.
FEWEST_SUMMED, FEWEST_SUMMED_UNDER_LABEL = 5, 3
TOLERANCE = 1e-4
# Of the rows with one label, this share must be sums.
CONFIRMED_SHARE = 0.8


def is_total_label(text: str) -> bool:
    return bool(_PLAIN_LABEL.fullmatch(name_key(text)))


def _ends_in_sums(amounts: list[np.ndarray]) -> bool:
    """Whether the last row's figures are mostly the sums of their columns."""
    matches = misses = 0
    for values in amounts:
        last, above = values[-1], values[:-1]
        if np.isnan(last):
            continue
        is_sum = (
            last
            and abs(np.nansum(above) - last) <= TOLERANCE * abs(last)
            and (np.abs(above) > 0).sum() >= FEWEST_SUMMED
        )
        matches, misses = matches + bool(is_sum), misses + (not is_sum)
        if misses > matches + 3:
            break
    return matches >= max(misses, 1)


def _labelled_sums(amounts: list[np.ndarray], cells: Cells) -> np.ndarray:
    """Positions of labelled rows that add up the rows above them, those below them, or all."""
    labels = [
        code
        for code, value in enumerate(cells.values)
        if isinstance(value, str) and _LOOSE_LABEL.match(value.strip().lower())
    ]
    if not labels:
        return np.array([], dtype=int)
    labelled = np.isin(cells.codes, labels)
    places, blocks = np.flatnonzero(labelled), np.cumsum(labelled)
    confirmed = np.zeros(len(places), dtype=bool)
    for values in amounts:
        parts, own = np.where(labelled, 0, np.nan_to_num(values)), values[places]
        sums, counts = np.bincount(blocks, parts), np.bincount(blocks, parts != 0)
        for total, count in ((sums[:-1], counts[:-1]), (sums[1:], counts[1:]), (sums.sum(), counts.sum())):
            equal = (np.abs(total - own) <= TOLERANCE * np.abs(own)) & (own != 0)
            rows = pd.DataFrame({"equal": equal, "summed": equal * (count - 1)}).groupby(cells.codes[places])
            steady = rows["equal"].transform("mean") >= CONFIRMED_SHARE
            confirmed |= (
                equal & (steady & (rows["summed"].transform("sum") >= FEWEST_SUMMED_UNDER_LABEL - 1)).to_numpy()
            )
    return places[confirmed]


def total_rows(frame: pd.DataFrame, texts: Mapping[str, Cells]) -> list[int]:
    """The row numbers of totals and subtotals in a typed frame. `texts` holds the columns that were text."""
    amounts = [column.to_numpy() for _, column in frame.items() if column.dtype.kind == "f"]
    places = {int(place) for cells in texts.values() for place in _labelled_sums(amounts, cells)}
    if _ends_in_sums(amounts):
        places.add(len(frame) - 1)
    return [frame.index[place] for place in sorted(places)]
