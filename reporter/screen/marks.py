"""Marks that only some classes' rows have: a filled cell, a gap, a zero, or a value other than the usual one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from reporter.screen.dominant import Dominance
from reporter.screen.leak import LeakForm
from reporter.screen.suspects import Lineup, Suspect

# A class lacks a mark if its rate is under this share of the highest class's,
STRAY_RATE = 0.02
# if such classes hold under this share of all the marks, and if chance would do that this seldom.
STRAY_SHARE, BY_CHANCE = 0.05, 1e-5
# The share of its classes' rows that a mark must cover. Details that are filled in need the least; an amount or a gap
# needs more; and a plain flag, which may as well be a rule that settles some cases, must cover nearly all.
SOME_ROWS, MOST_ROWS, NEARLY_ALL_ROWS = 0.1, 0.5, 0.9
# Details come in at least so many levels, and an amount in so many values.
FEWEST_LEVELS, FEWEST_VALUES = 3, 10
# A column nearly gives the class from this likeness on, and says much of it from the second.
DOMINANT, STRONG = 0.8, 0.3
# With so many such columns, the classes are simply easy to tell apart.
MANY_COLUMNS = 3


@dataclass(frozen=True, kw_only=True)
class Mark:
    column: str
    form: LeakForm
    classes: tuple[int, ...]
    """Those whose rows have it."""
    has_slips: bool
    cover: float
    least_cover: float

    @property
    def proves_a_leak(self) -> bool:
        return self.cover >= self.least_cover


def marks_of(lineup: Lineup) -> Iterator[Mark]:
    for name, gaps in lineup.gaps.items():
        yield from _mark(name, "filled_by_class", ~gaps, lineup.y, SOME_ROWS)
        yield from _mark(name, "empty_by_class", gaps, lineup.y, MOST_ROWS)
    first_features = {suspect.column: suspect for suspect in reversed(lineup.suspects)}
    for name in filter(first_features.__contains__, lineup.gaps):
        # Among many classes, some lack a value by nature.
        yield from (mark for mark in _marks_of_values(first_features[name], lineup) if len(mark.classes) == 1)


def find_class_dominance(lineup: Lineup, gone: set[str]) -> Dominance:
    """The one or two columns that nearly give the class, or whose mark settles it for some rows."""
    likeness = _likeness_by_column(lineup, gone)
    dominant = sorted((name for name in likeness if likeness[name] >= DOMINANT), key=lambda name: -likeness[name])
    are_easy = _are_easy(likeness)
    if 0 < len(dominant) < MANY_COLUMNS:
        return Dominance(tuple(dominant), likeness[dominant[0]], looks_like_the_answer=not are_easy)
    marks = [mark for mark in marks_of(lineup) if mark.column not in gone and mark.cover >= SOME_ROWS]
    if are_easy or not marks:
        return Dominance()
    widest = max(marks, key=lambda mark: (mark.cover, mark.column))
    return Dominance((widest.column,), widest.cover, looks_like_the_answer=True, settled_classes=widest.classes)


def classes_are_easy(lineup: Lineup, without: set[str]) -> bool:
    return _are_easy(_likeness_by_column(lineup, without))


def _are_easy(likeness: dict[str, float]) -> bool:
    return sum(value >= STRONG for value in likeness.values()) >= MANY_COLUMNS


def likeness_of_neighbours(values: np.ndarray, y: np.ndarray) -> float:
    """With the rows sorted by the values: 1 if neighbours always share their class, and 0 if only by chance."""
    shuffled = np.random.default_rng(0).permutation(len(y))
    in_order = y[shuffled][np.argsort(values[shuffled], kind="stable")]
    shares = np.bincount(y.astype(int)) / len(y)
    return float(1 - np.mean(in_order[1:] != in_order[:-1]) / (1 - shares @ shares or 1))


def _likeness_by_column(lineup: Lineup, skipped: set[str]) -> dict[str, float]:
    likeness: dict[str, float] = {}
    for suspect in lineup.suspects:
        if suspect.column not in skipped:
            own = likeness_of_neighbours(suspect.values, lineup.y)
            likeness[suspect.column] = max(own, likeness.get(suspect.column, 0))
    return likeness


def _marks_of_values(suspect: Suspect, lineup: Lineup) -> Iterator[Mark]:
    name, is_filled = suspect.column, ~lineup.gaps[suspect.column]
    counts = pd.Series(suspect.values[is_filled]).value_counts()
    if len(counts) < 2:
        return
    usual, others = counts.index[0], len(counts) - 1
    if suspect.kind == "label":
        least_cover = SOME_ROWS if others >= FEWEST_LEVELS else NEARLY_ALL_ROWS
    else:
        least_cover = MOST_ROWS if others >= FEWEST_VALUES else NEARLY_ALL_ROWS
    is_zero = name in lineup.numbers and usual == 0
    is_usual, is_other = is_filled & (suspect.values == usual), is_filled & (suspect.values != usual)
    yield from _mark(name, "nonzero_by_class" if is_zero else "varied_by_class", is_other, lineup.y, least_cover)
    yield from _mark(name, "zero_by_class" if is_zero else "usual_by_class", is_usual, lineup.y, NEARLY_ALL_ROWS)


def _mark(column: str, form: LeakForm, marked: np.ndarray, y: np.ndarray, least_cover: float) -> Iterator[Mark]:
    """The mark, if some classes lack it."""
    rows, marks = np.bincount(y.astype(int)), np.bincount(y.astype(int), marked)
    rates = marks / rows.clip(min=1)
    has_it = rates > STRAY_RATE * rates.max()
    strays = marks[~has_it].sum()
    if not has_it.any() or has_it.all() or strays > STRAY_SHARE * marks.sum():
        return
    ways_to_part_the_classes = 2 ** (len(rows) - 2)
    if hypergeom.cdf(strays, len(y), marks.sum(), rows[~has_it].sum()) * ways_to_part_the_classes < BY_CHANCE:
        yield Mark(
            column=column,
            form=form,
            classes=tuple(np.flatnonzero(has_it).tolist()),
            has_slips=bool(strays),
            cover=marks[has_it].sum() / rows[has_it].sum(),
            least_cover=least_cover,
        )
