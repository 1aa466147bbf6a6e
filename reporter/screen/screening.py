"""Decides which of the leaking columns go, and names the columns that come close."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reporter.errors import quoted
from reporter.sampling import every_nth
from reporter.screen.classes import find_class_leaks
from reporter.screen.dominant import Dominance, find_dominance
from reporter.screen.leak import Leak
from reporter.screen.marks import find_class_dominance
from reporter.screen.search import find_leaks
from reporter.screen.suspects import Lineup, ToSuspects, line_up
from reporter.split.partition import Split
from reporter.study.derived import in_working_order
from reporter.study.expressions.parsing import parse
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
    resolved = _without_what_leaks_make(resolved, rows, to_suspects, search)
    lineup, leaks = _find(resolved, rows, to_suspects, search)

    reasons = _reasons_to_leave_out(leaks)
    reasons = _made_from(reasons, resolved.study) | reasons
    culprits = {name for leak in leaks for name in leak.culprits}
    dominance = search.find_dominance(lineup, culprits | set(reasons))
    return resolved.with_role("dropped", reasons), Screening(tuple(leaks), dominance)


def _find(resolved: Resolved, rows: np.ndarray, to_suspects: ToSuspects, search: _Search) -> tuple[Lineup, list[Leak]]:
    lineup = line_up(resolved, rows, resolved.study.with_role(*FEATURE_ROLES), to_suspects)
    leaks = _with_outcomes(search.find_leaks(lineup), resolved.study)
    return lineup, leaks + _leaks_already_dropped(resolved, rows, to_suspects, search)


def _reasons_to_leave_out(leaks: list[Leak]) -> dict[str, str]:
    return {name: leak.reason for leak in leaks if leak.outcome == "left_out" for name in leak.culprits}


def _without_what_leaks_make(
    resolved: Resolved, rows: np.ndarray, to_suspects: ToSuspects, search: _Search
) -> Resolved:
    """The file's own columns are searched first. With "tax ÷ size" among the suspects, the size would be blamed too."""
    own = resolved.study.without_derived_columns()
    if not resolved.study.formulas or not own.with_role(*FEATURE_ROLES):
        return resolved
    _, leaks = _find(replace(resolved, study=own), rows, to_suspects, search)
    return resolved.with_role("dropped", _made_from(_reasons_to_leave_out(leaks), resolved.study))


def _made_from(leaks: Collection[str], study: Study) -> dict[str, str]:
    """A derived input goes with the leak that it is made from. Each has its reason."""
    reasons: dict[str, str] = {}
    for name in in_working_order(study.formulas):
        leaking = [used for used in parse(study.formulas[name]).columns if used in leaks or used in reasons]
        if leaking and not study.columns[name].allow_leak:
            reasons[name] = f"Made from {quoted(leaking)}, which gives the answer away"
    return reasons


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
    unused = (name for name in stated_as_dropped if name in study.columns and name not in used)
    dropped = {name for name in unused if study.columns[name].available is not False}
    if not dropped:
        return []
    columns = [name for name in study.columns if name in used or name in dropped]
    leaks = search.find_leaks(line_up(resolved, rows, columns, to_suspects))
    return [leak for leak in leaks if set(leak.culprits) <= dropped]
