"""The one or two columns that nearly give the target, though nothing proves a leak."""

from dataclasses import dataclass

import numpy as np

from reporter.screen.bands import goes_with_zero
from reporter.screen.explained import explained_by_a_line, explained_by_levels
from reporter.screen.leak import LeakForm
from reporter.screen.rounding import complete_rows, logs_of_sizes
from reporter.screen.search import operands_without
from reporter.screen.suspects import Lineup

# An amount dominates when it alone gives this R² by a straight line, or this squared rank correlation;
BY_A_LINE, BY_RANK = 0.89, 0.95
# a category when its levels' means give this R², and a pair of amounts when their sum or product gives this.
BY_LEVELS, BY_A_PAIR = 0.95, 0.98
FILLED_SHARE = 0.5
# A strong cause can dominate too. It looks like the answer itself from this R² on,
ANSWER_LIKE = 0.98
# or if its mean and its spread are both within this factor of the target's.
SAME_UNIT = 1.5
# A pair does if it is plainly added, subtracted, multiplied or divided: its weights or powers are this near to ±1.
UNIT_WEIGHTS = 0.1
# Knowing where the target is zero is much of the answer from this share of the rows on.
MANY_ZEROS = 0.1


@dataclass(frozen=True)
class Dominance:
    columns: tuple[str, ...] = ()
    """The strongest first."""
    explained: float = 0
    """The share of the target's variation, by the strongest column or by the pair."""
    looks_like_the_answer: bool = False
    only_together: bool = False
    tells_the_zeros: bool = False
    """Whether the columns say exactly where the target is zero: as a count of claims does, or the sun at night."""
    mark: LeakForm | None = None
    classes: tuple[int, ...] = ()
    """Those that alone have the column's mark. `explained` is then the share of their rows that do."""


def find_dominance(lineup: Lineup, gone: set[str]) -> Dominance:
    skipped = gone | lineup.times
    amounts = _dominant_amounts(lineup, skipped)
    explained = {lineup.columns[place]: float(lineup.closeness[place] ** 2) for place in amounts}
    explained |= _dominant_categories(lineup, skipped)
    alone = Dominance(
        columns=tuple(sorted(explained, key=lambda name: -explained[name])),
        explained=max(explained.values(), default=0),
        looks_like_the_answer=any(_looks_like_the_answer(lineup, place) for place in amounts),
    )
    zeros = _telling_zeros(lineup, skipped)
    if zeros and set(zeros.columns) >= set(alone.columns):
        return zeros
    return alone if alone.columns else _dominant_pair(lineup, skipped)


def _dominant_amounts(lineup: Lineup, skipped: set[str]) -> list[int]:
    is_filled = np.isfinite(lineup.amounts).mean(axis=0) >= FILLED_SHARE
    is_close = (lineup.linear**2 >= BY_A_LINE) | (lineup.ranked**2 >= BY_RANK)
    return [place for place in np.flatnonzero(is_filled & is_close).tolist() if lineup.columns[place] not in skipped]


def _looks_like_the_answer(lineup: Lineup, place: int) -> bool:
    x, y = lineup.amounts[:, place], lineup.y
    pairs = [(np.nanmean(x), y.mean()), (np.nanstd(x), y.std())]
    in_the_same_unit = all(of_y / SAME_UNIT <= of_x <= of_y * SAME_UNIT for of_x, of_y in pairs)
    return bool(in_the_same_unit or lineup.closeness[place] ** 2 >= ANSWER_LIKE)


def _dominant_categories(lineup: Lineup, skipped: set[str]) -> dict[str, float]:
    explained = {}
    for suspect in lineup.labels:
        share = explained_by_levels(suspect.values, lineup.y)
        if share >= BY_LEVELS and suspect.column not in skipped:
            explained[suspect.column] = share
    return explained


def _telling_zeros(lineup: Lineup, skipped: set[str]) -> Dominance | None:
    are_zeros = lineup.y == 0
    if are_zeros.mean() < MANY_ZEROS:
        return None
    first_zero = are_zeros.argmax()
    telling = [one for one in lineup.suspects if goes_with_zero(one.values == one.values[first_zero], lineup.y)]
    columns = tuple(dict.fromkeys(suspect.column for suspect in telling if suspect.column not in skipped))
    _, explained = explained_by_a_line(are_zeros[:, None].astype(float), lineup.y)
    return Dominance(columns, explained, looks_like_the_answer=True, tells_the_zeros=True) if columns else None


def _dominant_pair(lineup: Lineup, skipped: set[str]) -> Dominance:
    operands = operands_without(lineup, skipped)
    if len(operands.factors) < 2:
        return Dominance()
    as_they_are = (operands.X, operands.y, operands.sets_to_add)
    as_logs = (logs_of_sizes(operands.X), logs_of_sizes(operands.y), operands.sets_to_multiply)
    for X, y, best_first in (as_they_are, as_logs):
        for pair in best_first[:1]:
            rows = complete_rows(X[:, pair], y, FILLED_SHARE)
            if rows is None:
                continue
            weights, share = explained_by_a_line(X[:, pair][rows], y[rows])
            if share >= BY_A_PAIR:
                columns = tuple(dict.fromkeys(factor.column for factor in operands.at(pair)))
                is_plain_arithmetic = bool(np.allclose(np.abs(weights), 1, atol=UNIT_WEIGHTS))
                return Dominance(columns, share, looks_like_the_answer=is_plain_arithmetic, only_together=True)
    return Dominance()
