"""Scored rows as a reader sees them: with chances, and with one class that was called."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from reporter.analysis.evaluation import Scored
from reporter.analysis.results.classes import WrongRow
from reporter.analysis.sections.listing import RowLister
from reporter.tasks.classes.chances import chances_of, of_own_class
from reporter.tasks.classes.deciding import Decider
from reporter.tasks.classes.metrics import log_losses

TENTH = 0.1


@dataclass(frozen=True)
class Calls:
    scored: Scored
    decider: Decider

    def __len__(self) -> int:
        return len(self.scored)

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, scored=self.scored.take(rows))

    @cached_property
    def chances(self) -> np.ndarray:
        return chances_of(self.scored.predictions)

    @cached_property
    def called(self) -> np.ndarray:
        return self.decider(self.chances)

    @cached_property
    def losses(self) -> np.ndarray:
        return log_losses(self.scored.y, self.scored.predictions)

    @cached_property
    def stated(self) -> np.ndarray:
        """The chance that people act on: of the class of interest or, without one, of the class that was called."""
        return self.chances.max(axis=0) if self.decider.positive is None else self.chances[self.decider.positive]

    @cached_property
    def came_true(self) -> np.ndarray:
        return self.scored.y == (self.called if self.decider.positive is None else self.decider.positive)

    @property
    def leans(self) -> np.ndarray:
        return self.stated - self.came_true

    @cached_property
    def hits(self) -> float:
        """Page one's figure: the top tenth's share of the class of interest or, without one, the accuracy."""
        if self.decider.positive is None:
            return float(self.came_true.mean())
        return float(self.found_in_top(np.array(TENTH)) / (TENTH * len(self)))

    def found_in_top(self, shares: np.ndarray) -> np.ndarray:
        """How many came true among these shares of the rows, highest chances first. Equal chances share alike."""
        _, step_of_row = np.unique(-self.stated, return_inverse=True)
        rows, found = np.bincount(step_of_row).cumsum(), np.bincount(step_of_row, self.came_true).cumsum()
        return np.interp(shares * len(self), np.append(0, rows), np.append(0, found))


def surest_mistakes(calls: Calls, count: int, lister: RowLister, names: list[str]) -> list[WrongRow]:
    """The rows whose true class got the lowest chance."""
    y, losses = calls.scored.y, calls.losses
    own_chances = of_own_class(y, calls.chances)
    return [
        WrongRow(
            **lister.identify(calls.scored.positions[row]),
            observed=names[int(y[row])],
            predicted=names[calls.called[row]],
            chance=own_chances[row],
            share=losses[row] / (losses.sum() or 1),
        )
        for row in np.argsort(-losses, kind="stable")[:count]
    ]
