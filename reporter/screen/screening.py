"""Decides which of the leaking columns go, and names the columns that come close."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reporter.sampling import every_nth
from reporter.screen.classes import find_class_leaks
from reporter.screen.dominant import Dominance, find_dominance
from reporter.screen.leak import Leak
from reporter.screen.marks import find_class_dominance
from reporter.screen.search import find_leaks
from reporter.screen.suspects import Lineup, ToSuspects, line_up
from reporter.split.partition import Split
from reporter.study.resolve import Resolved
from reporter.study.schema import FEATURE_ROLES, Study


@dataclass(frozen=True)
class _Search:
    rows: int
    find_leaks: Callable[[Lineup], list[Leak]]
    find_dominance: Callable[[Lineup, set[str]], Dominance]


# An exact formula shows in any few thousand rows. A rare class needs more.
_OF_AN_AMOUNT = _Search(4000, find_leaks, find_dominance)
_OF_CLASSES = _Search(60_001, find_class_leaks, find_class_dominance)


@dataclass(frozen=True)
class Screening:
    leaks: tuple[Leak, ...]
    dominance: Dominance


def screen(resolved: Resolved, split: Split, to_suspects: ToSuspects) -> tuple[Resolved, Screening]:
    """The study without its leaks, and what was found."""
    search = _OF_CLASSES if resolved.classes else _OF_AN_AMOUNT
    rows = _independent_cases(resolved, split) if resolved.classes else split.tuning
    rows = rows[every_nth(len(rows), search.rows)]
    used = resolved.study.with_role(*FEATURE_ROLES)
    lineup = line_up(resolved, rows, used, to_suspects)
    leaks = _with_outcomes(search.find_leaks(lineup), resolved.study)
    leaks += _leaks_already_dropped(resolved, rows, to_suspects, search)

    reasons = {name: leak.reason for leak in leaks if leak.outcome == "left_out" for name in leak.culprits}
    culprits = {name for leak in leaks for name in leak.culprits}
    return resolved.with_role("dropped", reasons), Screening(tuple(leaks), search.find_dominance(lineup, culprits))


def _independent_cases(resolved: Resolved, split: Split) -> np.ndarray:
    """One row of each entity and class, since a trait and a class that both belong to the entity always go together."""
    if split.plan.settings.method != "group":
        return split.tuning
    cases = pd.DataFrame({"entity": split.units, "class": resolved.target_numbers}).iloc[split.tuning]
    return split.tuning[~cases.duplicated().to_numpy()]


def _with_outcomes(found: list[Leak], study: Study) -> list[Leak]:
    """A leak is left out, unless the study allows it or nothing would be left to fit."""
    remaining = set(study.with_role(*FEATURE_ROLES))
    leaks = []
    for leak in found:
        going = tuple(name for name in leak.culprits if not study.columns[name].allow_leak)
        if not going:
            leaks.append(replace(leak, outcome="allowed"))
        elif remaining <= set(going):
            leaks.append(replace(leak, outcome="formula"))
        else:
            leaks.append(replace(leak, culprits=going))
            remaining -= set(going)
    return leaks


def _leaks_already_dropped(
    resolved: Resolved, rows: np.ndarray, to_suspects: ToSuspects, search: _Search
) -> list[Leak]:
    """A leak that the study drops, as `init` writes it, is still named."""
    study = resolved.study
    used = set(study.with_role(*FEATURE_ROLES))
    stated_as_dropped = resolved.stated.with_role("dropped")
    dropped = {name for name in stated_as_dropped if name not in used and study.columns[name].available is not False}
    if not dropped:
        return []
    columns = [name for name in study.columns if name in used or name in dropped]
    leaks = search.find_leaks(line_up(resolved, rows, columns, to_suspects))
    return [leak for leak in leaks if set(leak.culprits) <= dropped]
