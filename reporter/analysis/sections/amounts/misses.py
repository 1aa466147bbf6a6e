"""The rows that cause most of an error."""

from dataclasses import dataclass

import numpy as np

from reporter.analysis.evaluation import Scored
from reporter.analysis.results.errors import RowError
from reporter.analysis.results.models import WorstFold
from reporter.analysis.results.part import Cell
from reporter.analysis.sections.values import plain_cell, shown_cell
from reporter.models.validation import Validation
from reporter.study.resolve import Resolved
from reporter.table.numbers import number_text
from reporter.tasks.scoring import finite

WORST_FOLD_ROWS = 3


@dataclass(frozen=True)
class RowLister:
    """Shows a row by its number, its identifier if the study names one, its place in a series, and its main inputs."""

    resolved: Resolved
    inputs: list[str]

    def heaviest(self, scored: Scored, weights: np.ndarray, count: int) -> list[RowError]:
        """The rows with the largest weights, each with its share of all the weight."""
        errors = scored.errors
        shown = [*self.resolved.series_columns, *self.inputs]
        total = weights.sum() or 1

        def listed(row: int) -> RowError:
            position = scored.positions[row]
            file, number = self.resolved.table.locate(position)
            return RowError(
                row=number,
                file=file,
                identifier=self._identifier(position),
                observed=scored.y[row],
                predicted=scored.predictions[row],
                error=errors[row],
                share=weights[row] / total,
                inputs={name: self._cell(name, position) for name in shown},
            )

        return [listed(row) for row in np.argsort(-weights, kind="stable")[:count]]

    def largest_misses(self, scored: Scored, count: int) -> list[RowError]:
        return self.heaviest(scored, scored.errors**2, count)

    def _cell(self, column: str, position: int) -> Cell:
        return shown_cell(self.resolved, column, self.resolved.frame[column].iloc[position])

    def _identifier(self, position: int) -> str | None:
        """The study asks for it by name, so it is shown even if it is personal."""
        column = self.resolved.study.identifier
        if not column:
            return None
        value = plain_cell(self.resolved, column, self.resolved.frame[column].iloc[position])
        return number_text(value) if isinstance(value, float) else value


def describe_worst_fold(cv: Scored, validation: Validation, lister: RowLister) -> WorstFold:
    metric = validation.scoring.primary
    scores = validation.fold_scores(cv.predictions)[metric.name]
    worst = int(metric.loss(scores).argmax())
    fold = cv.take(validation.slices[worst])
    largest_miss = np.abs(fold.errors).argmax()
    rest = fold.take(np.arange(len(fold)) != largest_miss)
    return WorstFold(
        number=worst + 1,
        score=scores[worst],
        other_folds=np.delete(scores, worst).mean(),
        rows=lister.largest_misses(fold, WORST_FOLD_ROWS),
        without_first_row=finite(metric(rest.y, rest.predictions)) if len(rest) > 1 else None,
    )
