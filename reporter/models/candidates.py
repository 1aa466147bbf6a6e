"""What enters the comparison: a model at one setting, or the blend, with its out-of-fold predictions."""

from dataclasses import dataclass

import numpy as np

from reporter.models.blend import blend_weights, hedged
from reporter.models.search import Search
from reporter.models.setting import Ingredient, Recipe, Setting
from reporter.models.validation import FoldScores


@dataclass(frozen=True)
class Candidate:
    recipe: Recipe
    predictions: np.ndarray
    cv: FoldScores
    loss: float

    @property
    def setting(self) -> Setting:
        """Of a candidate that is no blend."""
        (setting,) = self.recipe.settings
        return setting


def single(search: Search, setting: Setting) -> Candidate:
    return _scored(search, search.trials[setting].recipe)


def blend(search: Search, pool: list[Setting], units: int) -> Candidate:
    """`units` counts those of the out-of-fold rows."""
    validation = search.validation
    ingredients = [Ingredient(setting, factor=search.factor(setting)) for setting in pool]
    stacked = np.array([one.factor * search.trials[one.setting].predictions for one in ingredients])
    weights = blend_weights(stacked, validation.y, validation.slices, validation.scoring.primary)
    weights = hedged(weights, pool, stacked, validation.y, validation.scoring.primary, units)
    recipe = Recipe.weighted(ingredients, weights)
    return _scored(search, recipe) if len(recipe.settings) > 1 else single(search, recipe.settings[0])


def ready_for_use(search: Search, candidate: Candidate) -> Candidate:
    """A model is compared as its learner gave it, but nobody should act on impossible estimates or skewed chances."""
    if not candidate.recipe.keeps_limits:
        setting = candidate.setting
        candidate = _scored(search, Recipe((Ingredient(setting, factor=search.factor(setting)),)))
    validation = search.validation
    recipe = candidate.recipe.recalibrated(validation.task, validation.y, candidate.predictions)
    return candidate if recipe == candidate.recipe else _scored(search, recipe)


def _scored(search: Search, recipe: Recipe) -> Candidate:
    validation = search.validation
    members = {setting: search.trials[setting].predictions for setting in recipe.settings}
    predictions = recipe.mix(members, validation.limits)
    cv = validation.fold_scores(predictions)
    return Candidate(recipe=recipe, predictions=predictions, cv=cv, loss=validation.loss(cv))
