"""What differs from the previous version."""

from typing import Literal

from pydantic import JsonValue

from reporter.analysis.results.held_up import HeldUp, WhyNotHeldUp
from reporter.analysis.results.part import Cell, Part, Real, Scores

Incomparable = Literal["another_target", "unrelated_table", "no_shared_rows"]
ChangeVerdict = Literal["better", "worse", "noise"]


class Shift(Part):
    column: str
    kind: Literal["mean", "missing", "role", "new_levels", "lost_levels", "level_share"]
    before: Cell = None
    after: Cell = None
    levels: list[str] = []


class SharedRows(Part):
    """The errors on the test rows that both versions have, and the 95% interval of the change in `metric`."""

    rows: int
    before: dict[str, Real]
    after: dict[str, Real]
    metric: str
    low: Real
    high: Real
    verdict: ChangeVerdict


class Changes(Part):
    entry: str
    date: str
    label: str | None
    same_data: bool
    release_before: str
    incomparable: Incomparable | None
    target_before: str
    rows_before: int
    target_mean_before: float | None
    model_before: str
    columns_added: list[str]
    columns_removed: list[str]
    shifts: list[Shift]
    settings: dict[str, tuple[JsonValue, JsonValue]]
    """By dotted key, the value before and now."""
    test_before: Scores
    shared: SharedRows | None
    held_up: HeldUp | None = None
    why_not_held_up: WhyNotHeldUp | None = None
