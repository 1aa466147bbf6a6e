"""Gaps in disguise (codes such as -999), and gaps that mean "there is none"."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from reporter.correlation import correlations
from reporter.sampling import every_nth
from reporter.study import names
from reporter.study.roles import FIRST_YEAR, LAST_YEAR

LOW_CODES = (-1.0, -9.0, -99.0, -99.9, -200.0, -888.0, -999.0, -999.9, -999.99, -9999.0, -99999.0, -999999.0)
HIGH_CODES = (99.0, 999.0, 999.9, 9999.0, 9999.9, 99999.0, 999999.0, 9999999.0, 99999999.0, 999999999.0)
# A code is far away when its gap to the other values is this many times their whole range.
FAR, FAR_IF_PROVEN = 2.0, 1.0
# These are too common for one column to prove them for another.
ORDINARY_NUMBERS = {0.0, -1.0, -9.0, 99.0}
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


def find_missing_codes(columns: Mapping[str, pd.Series]) -> dict[str, tuple[float, ...]]:
    """Per numeric column, the values that stand for "missing"."""
    numbers = {name: column.to_numpy() for name, column in columns.items() if column.dtype.kind == "f"}
    suspects = {name: _suspect_ends(name, values) for name, values in numbers.items()}
    found = {name: _codes_among(ends, numbers[name], proven=set()) for name, ends in suspects.items()}
    proven = {code for codes in found.values() for code in codes} - ORDINARY_NUMBERS
    found = {name: _codes_among(ends, numbers[name], proven) for name, ends in suspects.items()}
    return {name: codes for name, codes in found.items() if codes}


def _suspect_ends(name: str, values: np.ndarray) -> list[float]:
    """The lowest and the highest value, if they are conventional codes."""
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    if low == 0 and FIRST_YEAR <= high <= LAST_YEAR and names.words(name) & names.YEAR:
        return [0.0]
    return [end for end, codes in ((low, LOW_CODES), (high, HIGH_CODES)) if end in codes]


def _codes_among(suspects: list[float], values: np.ndarray, proven: set[float]) -> tuple[float, ...]:
    codes = []
    for code in suspects:
        others = values[(values != code) & ~np.isnan(values)]
        repeats = np.count_nonzero(values == code) > 1
        # A code that another column proves need not repeat, nor lie as far out. But 999 can still be a price.
        is_credible = repeats or code in proven or code == 0
        if is_credible and len(others) and _is_impossible(code, others, far=FAR_IF_PROVEN if code in proven else FAR):
            codes.append(code)
            values = others
    return tuple(codes)


def _is_impossible(code: float, others: np.ndarray, far: float) -> bool:
    low, high = others.min(), others.max()
    if code == 0:
        return bool(low >= FIRST_YEAR)
    if code in (-1, -9):
        return bool(low >= (1 if code == -1 else 0) and len(pd.unique(others)) > SMALL_CODE_DISTINCT)
    has_impossible_sign = code < 0 <= low
    is_far = max(low - code, code - high) > far * (high - low)
    return bool(low < high and (has_impossible_sign or is_far))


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
