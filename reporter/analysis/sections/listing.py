"""The rows that cause most of an error."""

from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from reporter.analysis.evaluation import Scored
from reporter.analysis.results.errors import RowError
from reporter.analysis.results.part import Cell
from reporter.analysis.sections.values import can_be_shown, plain_cell, shown_cell
from reporter.study.resolve import Resolved
from reporter.study.schema import FEATURE_ROLES
from reporter.table.numbers import number_text


class Identified(TypedDict):
    row: int
    file: str | None
    identifier: str | None
    inputs: dict[str, Cell]


@dataclass(frozen=True)
class RowLister:
    """Shows a row by its number, its identifier if the study names one, its date or its series, and its main inputs."""

    resolved: Resolved
    inputs: list[str]

    def heaviest(self, scored: Scored, weights: np.ndarray, count: int) -> list[RowError]:
        """The rows with the largest weights, each with its share of all the weight."""
        errors, total = scored.errors, weights.sum() or 1
        return [
            RowError(
                **self.identify(scored.positions[row]),
                observed=scored.y[row],
                predicted=scored.predictions[row],
                error=errors[row],
                share=weights[row] / total,
            )
            for row in np.argsort(-weights, kind="stable")[:count]
        ]

    def identify(self, position: int) -> Identified:
        file, number = self.resolved.table.locate(position)
        shown = [*(self.resolved.series_columns or self._dating()), *self.inputs]
        inputs = {name: self._cell(name, position) for name in shown}
        return Identified(row=number, file=file, identifier=self._identifier(position), inputs=inputs)

    def largest_misses(self, scored: Scored, count: int) -> list[RowError]:
        return self.heaviest(scored, scored.errors**2, count)

    def _dating(self) -> list[str]:
        study = self.resolved.study
        time = study.split.time
        is_an_input = time in study.columns and study.columns[str(time)].role in FEATURE_ROLES
        return [time] if time and is_an_input and can_be_shown(time, study) else []

    def _cell(self, column: str, position: int) -> Cell:
        return shown_cell(self.resolved, column, self.resolved.frame[column].iloc[position])

    def _identifier(self, position: int) -> str | None:
        """The study asks for it by name, so it is shown even if it is personal."""
        column = self.resolved.study.identifier
        if not column:
            return None
        value = plain_cell(self.resolved, column, self.resolved.frame[column].iloc[position])
        return number_text(value) if isinstance(value, float) else value
