"""Gaps in disguise (codes such as -999), and gaps that mean "there is none"."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from reporter.correlation import correlations
from reporter.sampling import every_nth
from reporter.study import names

LOW_CODES = (-1.0, -9.0, -99.0, -99.9, -200.0, -888.0, -999.0, -999.9, -999.99, -9999.0, -99999.0, -999999.0)
HIGH_CODES = (99.0, 999.0, 999.9, 9999.0, 9999.9, 99999.0, 999999.0, 9999999.0, 99999999.0, 999999999.0)
# A code is far away when its gap to the other values is this many times their whole range.
FAR = 2.0
# -1 and -9 are also ordinary numbers, so they need a column that is plainly an amount.
SMALL_CODE_DISTINCT = 10
# Correlation between "is missing" and "the amount is zero" from which one is taken to mean the other.
ABSENCE_AGREEMENT = 0.8
ABSENCE_ROWS = 50_000
# Fewer rows can coincide by chance, so they count only where the two names are related.
FEWEST_COINCIDING_ROWS = 5
# Among amounts that agree about equally well, the one with a related name wins: GarageType goes with GarageArea.
RELATED_NAME_BONUS = 0.05
STEM_LETTERS = 4


def _stands_apart(values: np.ndarray, code: float) -> bool:
    others = values[values != code]
    if len(values) - len(others) < 2 or not len(others) or others.min() == others.max():
        return False
    low, high = others.min(), others.max()
    if code in (-1, -9):
        return bool(low >= (1 if code == -1 else 0) and len(pd.unique(others)) > SMALL_CODE_DISTINCT)
    return bool((code < 0 <= low) or max(low - code, code - high) > FAR * (high - low))


def find_missing_codes(columns: Mapping[str, pd.Series]) -> dict[str, tuple[float, ...]]:
    """Per numeric column, the values that stand for "missing"."""
    found: dict[str, tuple[float, ...]] = {}
    candidates: dict[str, list[float]] = {}
    for name, column in columns.items():
        values = column.to_numpy()
        if column.dtype.kind != "f" or np.isnan(low := np.fmin.reduce(values)):
            continue
        high = np.fmax.reduce(values)
        candidates[name] = [float(end) for end, codes in ((low, LOW_CODES), (high, HIGH_CODES)) if end in codes]
        for code in candidates[name]:
            values = values[~np.isnan(values)]
            if _stands_apart(values, code):
                found[name] = (*found.get(name, ()), code)
                values = values[values != code]
        if low == 0 and 1000 <= high <= 2200 and names.words(name) & names.YEAR and values[values > 0].min() >= 1000:
            found[name] = (0.0,)
    # A code that is proven in one column needs less proof in the others. The smallest codes are too common for that.
    proven = {code for codes in found.values() for code in codes} - {0.0, -1.0, -9.0, 99.0}
    for name, ends in candidates.items():
        if codes := sorted({*found.get(name, ()), *proven.intersection(ends)}):
            found[name] = tuple(codes)
    return found


def find_absences(frame: pd.DataFrame, described: list[str], amounts: list[str]) -> dict[str, str]:
    """For each described column whose gaps coincide with an amount's zeros, that amount."""
    with_gaps = [name for name in described if frame[name].hasnans]
    if not with_gaps:
        return {}
    sample = frame.iloc[every_nth(len(frame), ABSENCE_ROWS)]
    with_zeros = [name for name in amounts if sample[name].min() == 0]
    if not with_zeros:
        return {}
    gaps = sample[with_gaps].isna().to_numpy(float)
    zeros = (sample[with_zeros].to_numpy() == 0).astype(float)
    agreements = correlations(gaps, zeros)
    shared_rows = gaps.T @ zeros

    found = {}
    for name, agreement, shared in zip(with_gaps, agreements, shared_rows, strict=True):
        related = np.array([_share_a_stem(name, amount) for amount in with_zeros])
        credible = np.where(related | (shared >= FEWEST_COINCIDING_ROWS), agreement, 0)
        best = int(np.argmax(np.round(credible, 2) + RELATED_NAME_BONUS * related))
        if credible[best] >= ABSENCE_AGREEMENT:
            found[name] = with_zeros[best]
    return found


def _share_a_stem(first: str, second: str) -> bool:
    first_stems = {word[:STEM_LETTERS] for word in names.words(first)}
    second_stems = {word[:STEM_LETTERS] for word in names.words(second)}
    return bool(first_stems & second_stems)
