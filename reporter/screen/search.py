"""Tries each form of leak on the suspects."""

from collections.abc import Iterator

import numpy as np

from reporter.screen import one_column, several_columns
from reporter.screen.leak import Factor, Leak
from reporter.screen.quotients import quotients
from reporter.screen.several_columns import Operands
from reporter.screen.suspects import Lineup

# Sums and products are sought among this many columns, those most correlated with the target.
SEARCH_COLUMNS = 400


def find_leaks(lineup: Lineup) -> list[Leak]:
    """Each leak found once the culprits of those before it are gone."""
    found: list[Leak] = []
    while leak := next(_all_forms(lineup, found), None):
        found.append(leak)
    return found


def operands_without(lineup: Lineup, gone: set[str]) -> Operands:
    by_strength = np.argsort(-np.abs(lineup.linear), kind="stable")
    remaining = [place for place in by_strength if lineup.columns[place] not in gone]
    places = sorted(remaining[:SEARCH_COLUMNS])
    return Operands(lineup.amounts[:, places], lineup.y, [Factor(name) for name in lineup.columns[places]])


def _all_forms(lineup: Lineup, found: list[Leak]) -> Iterator[Leak]:
    """The forms that say most come first."""
    gone = {name for leak in found for name in leak.culprits}
    # A date is no leak alone. Two dates can be: a stay is their gap.
    not_alone = gone | lineup.times
    yield from one_column.functions_of_the_target(lineup, not_alone)
    yield from one_column.relabellings(lineup, not_alone)

    operands = operands_without(lineup, gone)
    are_several = len(operands.factors) > 1
    if are_several:
        yield from several_columns.short_sums(operands)
        yield from several_columns.products(operands.with_complements(lineup.percentages))
        yield from several_columns.long_sums(operands)

    # The honest columns of a known formula are tied to the target too, and that has been explained.
    explained = not_alone | {name for leak in found for name in leak.columns}
    yield from one_column.copies_in_some_rows(lineup, explained)
    yield from one_column.multiples_by_level(lineup, explained)
    yield from one_column.lines_by_level(lineup, explained)
    yield from one_column.bands_of_the_target(lineup, not_alone)
    yield from one_column.telling_gaps_and_zeros(lineup, explained)
    if are_several:
        yield from several_columns.sums_in_most_rows(operands)
        yield from several_columns.products_with_an_offset(operands)
        yield from several_columns.coarse_rates(operands)
        yield from quotients(operands)
