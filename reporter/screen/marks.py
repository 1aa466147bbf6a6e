"""Marks that only some classes' rows have: a filled cell, a gap, a zero, or a value other than the usual one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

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
    for suspect in [lineup.first_features[name] for name in lineup.gaps if name in lineup.first_features]:
        # Among many classes, some lack a value by nature.
        yield from (mark for mark in _marks_of_values(suspect, lineup) if len(mark.classes) == 1)


def find_class_dominance(lineup: Lineup, gone: set[str]) -> Dominance:
    """The few columns that nearly give the class, or whose mark settles it for some rows."""
    likeness = _likeness_by_column(lineup, gone)
    dominant = sorted((name for name in likeness if likeness[name] >= DOMINANT), key=lambda name: -likeness[name])
    if _are_easy(likeness):
        are_few = 0 < len(dominant) < MANY_COLUMNS
        return Dominance(tuple(dominant), likeness[dominant[0]]) if are_few else Dominance()
    marks = [mark for mark in marks_of(lineup) if mark.column not in gone and mark.cover >= SOME_ROWS]
    marks.sort(key=lambda mark: -mark.cover)
    columns = tuple(dict.fromkeys([*dominant, *(mark.column for mark in marks)]))
    if len(columns) == 1 and not dominant:
        widest = marks[0]
        return Dominance(columns, widest.cover, looks_like_the_answer=True, mark=widest.form, classes=widest.classes)
    return Dominance(columns, likeness[columns[0]], looks_like_the_answer=True) if columns else Dominance()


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
    name, y, is_filled = suspect.column, lineup.y, ~lineup.gaps[suspect.column]
    counts = pd.Series(suspect.values[is_filled]).value_counts()
    if len(counts) < 2:
        return
    usual, others = counts.index[0], len(counts) - 1
    is_usual, is_other = is_filled & (suspect.values == usual), is_filled & (suspect.values != usual)
    if suspect.kind == "label":
        yield from _mark(
            name, "varied_by_class", is_other, y, SOME_ROWS if others >= FEWEST_LEVELS else NEARLY_ALL_ROWS
        )
        yield from _levels_of_the_rarer_class(suspect, y)
        return
    is_zero = name in lineup.numbers and usual == 0
    is_an_amount = others >= FEWEST_VALUES
    form: LeakForm = "nonzero_by_class" if is_zero else "varied_by_class"
    for mark in _mark(name, form, is_other, y, MOST_ROWS if is_an_amount else NEARLY_ALL_ROWS):
        # As a refund is paid to some of those who left, and to nobody else.
        is_a_detail = is_an_amount and not mark.has_slips and np.isin(y, mark.classes).mean() < 1 / 2
        yield replace(mark, least_cover=SOME_ROWS) if is_a_detail else mark
    yield from _mark(name, "zero_by_class" if is_zero else "usual_by_class", is_usual, y, NEARLY_ALL_ROWS)


def _levels_of_the_rarer_class(suspect: Suspect, y: np.ndarray) -> Iterator[Mark]:
    """Of two classes: such as the statuses "cancelled" and "closed". Each level must be beyond chance by itself."""
    if y.max() > 1:
        return
    is_rarer = y == (y.mean() < 1 / 2)
    of_levels = pd.Series(is_rarer).groupby(suspect.values).agg(["mean", "size"])
    by_chance = is_rarer.mean() ** of_levels["size"] * len(of_levels)
    own = of_levels.index[(of_levels["mean"] >= 1 - STRAY_RATE) & (by_chance < BY_CHANCE)]
    least_cover = MOST_ROWS if len(own) > 1 else NEARLY_ALL_ROWS
    yield from _mark(suspect.column, "own_levels", np.isin(suspect.values, own), y, least_cover)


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
