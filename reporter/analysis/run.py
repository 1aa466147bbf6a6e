"""What the earlier stages made, and the views of it that several parts of the analysis share."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from reporter.analysis.results import RowError, Scores
from reporter.models.fitting import Recipe, Rows, floor_of, mix, predict_each
from reporter.models.metrics import Scoring
from reporter.models.selection import Selection
from reporter.models.setting import Setting
from reporter.screen.leaks import Screening
from reporter.split.partition import Split
from reporter.study.resolve import Resolved
from reporter.study.schema import Study
from reporter.table.numbers import number_text

# With fewer independent test units than this, the test score is mostly luck.
FEWEST_TEST_UNITS = 30
EXACT = 1e-9


def finite(value: float | np.ndarray) -> float | None:
    return float(value) if math.isfinite(value) else None


@dataclass(frozen=True)
class Scored:
    """Rows of the table with a model's predictions for them."""

    positions: np.ndarray
    y: np.ndarray
    predictions: np.ndarray

    @property
    def errors(self) -> np.ndarray:
        """Positive where the estimate is too high."""
        errors: np.ndarray = self.predictions - self.y
        return errors


@dataclass(frozen=True)
class Run:
    resolved: Resolved
    split: Split
    screen: Screening
    rows: Rows
    scoring: Scoring
    selection: Selection
    jobs: int

    @property
    def study(self) -> Study:
        return self.resolved.study

    @property
    def frame(self) -> pd.DataFrame:
        return self.resolved.table.frame

    @cached_property
    def training_y(self) -> np.ndarray:
        y: np.ndarray = self.rows.y[self.split.train]
        return y

    @cached_property
    def rounding(self) -> float:
        """An error below this is an artefact of floating point."""
        return EXACT * float(self.training_y.std())

    def _scored(self, positions: np.ndarray, predictions: np.ndarray) -> Scored:
        return Scored(positions, self.rows.y[positions], predictions)

    def out_of_fold(self, predictions: np.ndarray) -> Scored:
        return self._scored(self.split.tuning[self.selection.search.positions], predictions)

    @cached_property
    def cv(self) -> Scored:
        return self.out_of_fold(self.selection.candidates[self.selection.chosen].predictions)

    @cached_property
    def _predictions(self) -> tuple[dict[Setting, np.ndarray], dict[Setting, np.ndarray]]:
        """For the tuning rows and the test rows, by every setting that the report shows."""
        selection = self.selection
        shown = {s for one in (*selection.candidates.values(), *selection.untuned.values()) for s, _ in one.recipe}
        settings = [setting for setting in selection.search.trials if setting in shown or setting.model == "ridge_log"]
        fits = selection.search.full_fits
        return predict_each(fits, selection.search.rows.X, settings), predict_each(
            fits, self.rows.X[self.split.test], settings
        )

    def in_sample(self, recipe: Recipe) -> Scored:
        return self._scored(
            self.split.tuning, mix(recipe, self._predictions[0], floor_of(self.selection.search.rows.y))
        )

    def on_test(self, recipe: Recipe) -> Scored:
        return self._scored(self.split.test, mix(recipe, self._predictions[1], floor_of(self.selection.search.rows.y)))

    @cached_property
    def test(self) -> Scored:
        if len(self.split.reserve):
            return self._scored(self.split.test, self.selection.final.predict(self.rows.X[self.split.test]))
        return self.on_test(self.selection.final.recipe)

    @cached_property
    def test_units(self) -> int:
        return len(pd.unique(self.split.units[self.split.test]))

    @cached_property
    def headline(self) -> Scored:
        """The rows that page one speaks of."""
        usable = self.test_units >= FEWEST_TEST_UNITS and self.scores(self.test)[self.scoring.primary.name] is not None
        return self.test if usable else self.cv

    def scores(self, scored: Scored) -> Scores:
        """Every metric; `None` where it is undefined for the training rows or for these."""
        scores: Scores = dict.fromkeys([*self.scoring.defined, *self.scoring.undefined])
        for name, metric in self.scoring.defined.items() if len(scored.y) else ():
            if not metric.undefined(scored.y, bool(self.study.target.true_zero)):
                scores[name] = finite(metric(scored.y, scored.predictions))
        return scores

    def clusters(self, positions: np.ndarray) -> np.ndarray:
        """Numbers from 0 for the rows that are resampled together: an entity, copies, or a block of dates."""
        codes, distinct = pd.factorize(self.split.units[positions], sort=True)
        # The cube root is the usual block length for a dependent series.
        clusters: np.ndarray = codes // (round(len(distinct) ** (1 / 3)) if self.study.split.method == "time" else 1)
        return clusters

    def cell(self, name: str, value: object) -> float | str | None:
        """A typed value as the report shows it."""
        if pd.isna(value):
            return None
        if isinstance(value, pd.Timestamp | np.datetime64):
            return pd.Timestamp(value).date().isoformat()
        if isinstance(value, float):
            is_amount = self.study.columns[name].role == "numeric"
            return float(value) if is_amount else number_text(float(value), self.resolved.table.spellings[name].width)
        return str(value)

    def row_errors(self, scored: Scored, weights: np.ndarray, count: int, inputs: list[str]) -> list[RowError]:
        """The rows with the largest weights, each with its share of all the weight."""
        rows = []
        for at in np.argsort(-weights, kind="stable")[:count]:
            position, named = scored.positions[at], self.study.identifier
            values: Mapping[str, float | str | None] = {
                name: self.cell(name, self.frame[name].iloc[position]) for name in inputs
            }
            label = named and self.cell(named, self.frame[named].iloc[position])
            rows.append(
                RowError(
                    row=self.frame.index[position],
                    identifier=number_text(label) if isinstance(label, float) else label,
                    observed=scored.y[at],
                    predicted=scored.predictions[at],
                    error=scored.errors[at],
                    share=weights[at] / (weights.sum() or 1),
                    inputs=dict(values),
                )
            )
        return rows
