"""Scores the test rows, once, and settles which rows page one speaks of."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from reporter.features.matrix import Rows
from reporter.models.fitting import predict_each
from reporter.models.selection import Selection
from reporter.models.setting import Recipe
from reporter.split.partition import Split

# With fewer independent test units than this, the test score is mostly luck.
FEWEST_TEST_UNITS = 30
# An error below this share of the target's spread is an artefact of floating point.
ROUNDING = 1e-9


@dataclass(frozen=True)
class Scored:
    """Rows of the table with one model's predictions for them."""

    source: Literal["train", "cv", "test"]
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
    headline: Scored
    """The test rows, or the folds where those cannot settle the error."""
    recipes_on_train: dict[Recipe, Scored]
    recipes_on_test: dict[Recipe, Scored]
    training_y: np.ndarray

    @property
    def rounding(self) -> float:
        return ROUNDING * float(self.training_y.std())


def evaluate(selection: Selection, rows: Rows, split: Split) -> Evaluation:
    validation, chosen = selection.validation, selection.chosen
    test_rows = rows.take(split.test)
    recipes = [candidate.recipe for candidate in (*selection.candidates.values(), *selection.untuned.values())]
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
    test_score = validation.scoring.scores(test.y, test.predictions)[validation.scoring.primary.name]
    test_settles_it = split.test_units >= FEWEST_TEST_UNITS and test_score is not None
    return Evaluation(
        train=recipes_on_train[chosen.recipe],
        cv=cv,
        test=test,
        headline=test if test_settles_it else cv,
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
