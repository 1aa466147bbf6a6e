"""Shapes that several summaries have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from reporter.analysis.results.models import Difference
from reporter.analysis.results.root import Results
from reporter.tasks.choose import TASKS

Item = TypeVar("Item")
Extent = Literal["all", "some", "none"]
Standing = Literal["clearly_better", "clearly_worse", "always_ahead", "always_behind", "too_close"]


@dataclass(frozen=True)
class Shortlist(Generic[Item]):
    """The first items of a list that may be too long to show."""

    shown: Sequence[Item]
    total: int

    @property
    def left_out(self) -> int:
        return self.total - len(self.shown)


@dataclass(frozen=True)
class Bar:
    name: str
    value: float
    fill: float
    """From 0 to 1, where 1 is the longest bar beside it."""


def shortlist(items: Sequence[Item], most: int) -> Shortlist[Item]:
    return Shortlist(shown=items[:most], total=len(items))


def extent(count: int, of: int) -> Extent:
    if count == of:
        return "all"
    return "some" if count else "none"


def make_bars(values: Sequence[tuple[str, float]], start: float = 0, room: float = 0) -> list[Bar]:
    """`room` is the length that fills the chart, if none of these is longer."""
    longest = max([room, *(value - start for _, value in values)])
    return [Bar(name, value, fill=(value - start) / longest if value > start else 0) for name, value in values]


def standing(difference: Difference, is_better: bool, folds: int) -> Standing:
    """What a paired difference allows one to say of the model that `is_better` speaks of."""
    if difference.clear:
        return "clearly_better" if is_better else "clearly_worse"
    if difference.mean and difference.folds_won in (0, folds):
        return "always_ahead" if is_better else "always_behind"
    return "too_close"


def compared_metrics(results: Results) -> list[str]:
    """The primary metric and the task's few main ones, as far as they are defined."""
    names = dict.fromkeys([results.metrics.primary, *TASKS[results.target.kind].compared_metrics])
    return [name for name in names if results.chosen.cv[name].mean is not None]


def sums_of_outer_thirds(values: Sequence[float]) -> tuple[float, float]:
    third = max(len(values) // 3, 1)
    return sum(values[:third]), sum(values[-third:])
