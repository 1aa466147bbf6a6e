"""Scores the test rows, once, and settles which rows page one speaks of."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from reporter.analysis.results.selected import Source
from reporter.features.matrix import Rows
from reporter.margins import mean_margin
from reporter.models.fitting import predict_each
from reporter.models.selection import Selection
from reporter.models.setting import Recipe
from reporter.split.partition import Split

# With fewer independent test units than this, the test score is mostly luck.
FEWEST_TEST_UNITS = 30
# The folds' fits have fewer rows to learn from, which costs about half this share. So where the test rows' own
# margin is wider than this, adding the folds' rows brings the figure nearer the truth.
WIDEST_TEST_MARGIN = 0.08
# An error below this share of the target's spread is an artefact of floating point.
ROUNDING = 1e-9


@dataclass(frozen=True)
class Scored:
    """Rows of the table with one model's predictions for them."""

    source: Source | Literal["train"]
    positions: np.ndarray
    y: np.ndarray
    predictions: np.ndarray

    def __len__(self) -> int:
        return len(self.y)

    @property
    def errors(self) -> np.ndarray:
        """Of an amount: positive where the estimate is too high."""
        return self.predictions - self.y

    def take(self, rows: np.ndarray | slice) -> Self:
        return replace(self, positions=self.positions[rows], y=self.y[rows], predictions=self.predictions[..., rows])


@dataclass(frozen=True)
class Evaluation:
    """The chosen model on each set of rows, and every candidate's recipe as fitted to the tuning rows."""

    train: Scored
    cv: Scored
    test: Scored
    unseen: Scored
    """The out-of-fold rows, and after them the test rows."""
    headline: Scored
    """One of the last three."""
    recipes_on_train: dict[Recipe, Scored]
    recipes_on_test: dict[Recipe, Scored]
    training_y: np.ndarray

    @property
    def rounding(self) -> float:
        return ROUNDING * float(self.training_y.std())

    def among_unseen(self, source: str) -> np.ndarray:
        """A mask of the unseen rows."""
        is_test = np.arange(len(self.unseen)) >= len(self.cv)
        return {"cv": ~is_test, "test": is_test}.get(source, np.ones_like(is_test))


def evaluate(selection: Selection, rows: Rows, split: Split) -> Evaluation:
    validation, chosen = selection.validation, selection.chosen
    test_rows = rows.take(split.test)
    candidates = (chosen, *selection.candidates.values(), *selection.untuned.values())
    recipes = [candidate.recipe for candidate in candidates]
    on_train = predict_recipes(selection, recipes, validation.rows.X)
    on_test = predict_recipes(selection, recipes, test_rows.X)
    recipes_on_train = {
        recipe: Scored("train", split.tuning, validation.rows.y, on_train[recipe]) for recipe in recipes
    }
    recipes_on_test = {recipe: Scored("test", split.test, test_rows.y, on_test[recipe]) for recipe in recipes}

    cv = Scored("cv", split.tuning[validation.positions], validation.y, chosen.predictions)
    test = recipes_on_test[chosen.recipe]
    # The final model is another fit on a sampled table. It also raises the error that a failure only left as NaN,
    # since choosing another model now would be choosing by the test rows.
    if split.is_sampled or not np.isfinite(test.predictions).all():
        test = replace(test, predictions=selection.final.ensemble.predict(test_rows.X))
    unseen = _pooled(cv, test) if len(test) else cv
    return Evaluation(
        train=recipes_on_train[chosen.recipe],
        cv=cv,
        test=test,
        unseen=unseen,
        headline=test if _test_rows_stand_alone(selection, split, cv, test) else unseen,
        recipes_on_train=recipes_on_train,
        recipes_on_test=recipes_on_test,
        training_y=rows.y[split.train],
    )


def predict_recipes(selection: Selection, recipes: Sequence[Recipe], X: np.ndarray) -> dict[Recipe, np.ndarray]:
    """By the fits to all the tuning rows. A model that fails on these rows gives NaN, and so has no score."""
    wanted = {setting for recipe in recipes for setting in recipe.settings}
    settings = [setting for setting in selection.search.trials if setting in wanted]
    attempt = predict_each(selection.search.full_fits, X, settings)
    return {recipe: recipe.mix(attempt.predictions, selection.validation.limits) for recipe in recipes}


def _pooled(cv: Scored, test: Scored) -> Scored:
    return Scored(
        source="pooled",
        positions=np.concatenate([cv.positions, test.positions]),
        y=np.concatenate([cv.y, test.y]),
        predictions=np.concatenate([cv.predictions, test.predictions], axis=-1),
    )


def _test_rows_stand_alone(selection: Selection, split: Split, cv: Scored, test: Scored) -> bool:
    """Decided by the number of cases among the test rows, and never by how the model did on them."""
    scoring, method = selection.validation.scoring, split.plan.settings.method
    cases = selection.validation.task.cases(test.y)
    if cases < 2 or scoring.scores(test.y, test.predictions)[scoring.primary.name] is None:
        return False
    if split.test_is_given:  # someone chose those rows, and wants to know about them
        return True
    if method == "random":  # which is there to repeat a notebook's figures
        return True
    if split.plan.series:  # which are forecast as the next ones will be
        return True
    if method == "time":  # the folds speak of older dates, when the target may have been smaller
        return cases >= FEWEST_TEST_UNITS
    if min(cases, split.test_units) < FEWEST_TEST_UNITS:
        return False
    if split.is_sampled:  # the folds speak of another fit
        return True
    misses = selection.validation.task.misses(cv.y, cv.predictions)
    margin_in_folds = mean_margin(misses, split.clusters(cv.positions)) or 0
    return bool(margin_in_folds * np.sqrt(len(cv) / len(test)) <= WIDEST_TEST_MARGIN * misses.mean())
