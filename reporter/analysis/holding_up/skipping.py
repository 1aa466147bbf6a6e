"""Which rows a saved model can fairly be judged on, and why not on the others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.analysis.holding_up.reading import ModelsRows
from reporter.analysis.results.held_up import Skipped, WhyNotHeldUp
from reporter.errors import InputError, quoted
from reporter.features.history.history import History
from reporter.features.matrix import Rows
from reporter.predict.model import ReportModel
from reporter.predict.record.fingerprints import Fingerprints, SeenRows, fingerprints_of, remember_rows
from reporter.split.hashes import row_identifier
from reporter.study.exclusions import rows_meeting_rules
from reporter.study.schema import FEATURE_ROLES
from reporter.table.types import Table


class NothingToScore(InputError):
    def __init__(self, message: str, why: WhyNotHeldUp) -> None:
        super().__init__(message)
        self.why = why


@dataclass(frozen=True)
class Counted:
    positions: np.ndarray
    skipped: dict[Skipped, int]
    look_alikes: int
    """Counted rows that equal one of the model's own, where nothing tells a repeat from a coincidence."""
    rules_not_applied: list[str]


def rows_that_count(
    model: ReportModel, seen: SeenRows, table: Table, read: ModelsRows, rows: Rows, left_out: Sequence[int]
) -> Counted:
    """A skipped row is counted under the first reason that applies to it. `left_out` are lines of the table."""
    positions = np.arange(len(rows.y))
    skipped: dict[Skipped, int] = {}

    def skip(reason: Skipped, applies: np.ndarray) -> None:
        """`applies` is a mask of the rows that still count."""
        nonlocal positions
        if applies.any():
            skipped[reason] = int(applies.sum())
            positions = positions[~applies]

    by_its_own_rules = rows_meeting_rules(read.frame, model.study, model.spellings)
    skip("excluded", np.any([table.frame.index.isin(left_out), *by_its_own_rules.values()], axis=0))
    skip("unreadable", read.is_unreadable[positions])
    skip("new_class", read.is_of_a_new_class[positions])
    skip("no_target", np.isnan(rows.y[positions]))
    look_alikes = 0
    if model.history_:
        periods = model.history_.series.clock.periods(read.frame)
        skip("seen", periods[positions] <= model.history_.last_period)
        skip("out_of_reach", ~_are_within_reach(model.history_, periods[positions]))
        cells = pd.DataFrame({"entity": model.history_.series.entity_of_row(read.frame), "period": periods})
        skip("repeated", cells.iloc[positions].duplicated(keep="last").to_numpy())
    else:
        prints = fingerprints_of(rows, read.frame.get(row_identifier(model.study)))
        skip("repeated", _repeat_an_earlier_file(rows, prints, table.part_of_row, positions))
        skip("seen", seen.among(prints.take(positions)))
        if "seen" not in skipped:
            look_alikes = seen.look_alikes(prints.take(positions))
    skip("incomplete", _are_left_out_as_incomplete(model, table, read.frame)[positions])
    if not len(positions):
        raise _nothing_to_score(model, skipped)
    not_applied = [rule.reason for rule in model.study.table.exclude if rule.reason not in by_its_own_rules]
    return Counted(positions, skipped, look_alikes, not_applied)


def _repeat_an_earlier_file(
    rows: Rows, prints: Fingerprints, file_of_row: np.ndarray, positions: np.ndarray
) -> np.ndarray:
    """A mask of the `positions`. Each month's export may hold the year so far."""
    files = file_of_row[positions]
    repeats = np.zeros(len(positions), dtype=bool)
    for file in np.unique(files)[1:]:
        earlier, own = positions[(files < file) & ~repeats], positions[files == file]
        repeats[files == file] = remember_rows(rows.take(earlier), prints.take(earlier)).among(prints.take(own))
    return repeats


def _are_within_reach(history: History, periods: np.ndarray) -> np.ndarray:
    """Each horizon after the first is forecast from the one before, so the rows count up to a horizon that has none."""
    horizons_on = (periods - history.last_period - 1) // history.series.horizon
    filled = np.unique(horizons_on[horizons_on >= 0])
    return horizons_on < (filled == np.arange(len(filled))).sum()


def _are_left_out_as_incomplete(model: ReportModel, table: Table, frame: pd.DataFrame) -> np.ndarray:
    """Where the study left such rows out, the promise was not made for them."""
    rule = model.study.table.drop_incomplete
    if not rule:
        return np.zeros(len(frame), dtype=bool)
    has_gaps = frame[model.study.with_role(*FEATURE_ROLES)].isna().any(axis=1)
    if rule == "any column":
        has_gaps |= table.frame.isna().any(axis=1)
    return has_gaps.to_numpy()


def _nothing_to_score(model: ReportModel, skipped: dict[Skipped, int]) -> NothingToScore:
    target = quoted([model.study.target.name])
    if model.history_ and "out_of_reach" in skipped:
        series = model.history_.series
        first, last = series.clock.labels(model.history_.last_period + np.array([1, series.horizon]))
        return NothingToScore(
            f"No row with a true value is dated within the model's horizon, which runs from {first} to {last}. "
            "Add the rows of that time.",
            why="out_of_reach",
        )
    if "unreadable" in skipped and "seen" not in skipped:
        return NothingToScore(
            f"{target} cannot be read as it was in the model's own table. Write it as a number in the same unit.",
            why="unreadable",
        )
    causes = {
        "seen": "come from the periods that the model learned from" if model.series else "were among the model's own",
        "no_target": f"have no {target}",
        "unreadable": f"have a {target} that cannot be read",
        "new_class": f"have a {target} that is none of the model's classes",
        "repeated": "are there twice",
        "excluded": "are of a kind that the study leaves out",
        "incomplete": "are incomplete, and the study leaves such rows out",
    }
    listed = "; ".join(f"{count:,} {causes[reason]}" for reason, count in skipped.items())
    mend = "Use later rows, or an earlier model with --entry." if "seen" in skipped else "Add rows with true values."
    return NothingToScore(f"There is no new row to score: {listed}. {mend}", why="no_new_rows")
