"""Fits settings on some rows, sharing what they have in common, and predicts with them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from reporter.features.matrix import Rows, blocks
from reporter.models.catalogue import MODELS, inputs_of
from reporter.models.setting import Path, Prepared, Scale, ScaleName, Setting

Recipe = tuple[tuple[Setting, float], ...]
"""Settings with the weights by which their predictions are averaged."""


def by_inputs(settings: Iterable[Setting]) -> list[list[Setting]]:
    groups = defaultdict(list)
    for setting in settings:
        groups[inputs_of(setting)].append(setting)
    return list(groups.values())


def floor_of(y: np.ndarray) -> float:
    """A target that was never negative gets no negative estimate."""
    return 0.0 if y.min() >= 0 else -np.inf


class Fit:
    """Settings that take the same inputs, fitted after one preprocessing."""

    def __init__(self, rows: Rows, settings: Sequence[Setting], threads: int) -> None:
        prepared = Prepared(inputs_of(settings[0])(rows), rows.X, rows.y, threads)
        self.preprocessor: Any = prepared.preprocessor
        self.scales: dict[ScaleName, Scale] = {
            name: Scale(name, rows.y) for name in sorted({s.scale for s in settings})
        }
        self.floor = floor_of(rows.y)
        self.paths: dict[Setting, Path] = {}
        self.failures: dict[Setting, str] = {}
        for kind in dict.fromkeys(MODELS[setting.model].path for setting in settings):
            own = [setting for setting in settings if MODELS[setting.model].path is kind]
            targets = {
                name: scale.forward(rows.y) for name, scale in self.scales.items() if any(s.scale == name for s in own)
            }
            try:
                self.paths |= dict.fromkeys(own, kind(prepared, targets, own))
            except (ValueError, ArithmeticError, MemoryError) as error:
                # One model's failure must not cost the report. It is shown as failed and never ranked.
                self.failures |= dict.fromkeys(own, f"{type(error).__name__}: {str(error).partition(chr(10))[0][:200]}")

    def predict(self, X: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        """One row per setting, on the target's own scale."""
        predictions = np.full((len(settings), len(X)), np.nan)
        places = defaultdict(list)
        for place, setting in enumerate(settings):
            if setting in self.paths:
                places[self.paths[setting]].append(place)
        for rows in blocks(len(X), self.preprocessor.width):
            matrix = self.preprocessor.transform(X[rows])
            for path, own in places.items():
                for place, scaled in zip(own, path.predict(matrix, [settings[at] for at in own]), strict=True):
                    predictions[place, rows] = self.scales[settings[place].scale].back(scaled)
        floors = [[-np.inf if MODELS[setting.model].textbook else self.floor] for setting in settings]
        return np.maximum(predictions, floors, out=predictions)


def predict_each(fits: Sequence[Fit], X: np.ndarray, settings: Sequence[Setting]) -> dict[Setting, np.ndarray]:
    predictions: dict[Setting, np.ndarray] = {}
    for fit in fits:
        if own := [setting for setting in settings if setting in fit.paths]:
            predictions |= zip(own, fit.predict(X, own), strict=True)
    return predictions


def mix(recipe: Recipe, predictions: dict[Setting, np.ndarray], floor: float) -> np.ndarray:
    mixed: np.ndarray = np.sum([weight * predictions[setting] for setting, weight in recipe], axis=0)
    return mixed.clip(min=floor) if len(recipe) > 1 else mixed


@dataclass(frozen=True)
class Ensemble:
    """A fitted recipe."""

    recipe: Recipe
    fits: Sequence[Fit]

    def predict(self, X: np.ndarray) -> np.ndarray:
        return mix(self.recipe, predict_each(self.fits, X, [setting for setting, _ in self.recipe]), self.fits[0].floor)


def fit_settings(rows: Rows, settings: Iterable[Setting], threads: int) -> list[Fit]:
    fits = [Fit(rows, group, threads) for group in by_inputs(settings)]
    for fit in fits:
        for setting, failure in fit.failures.items():
            raise RuntimeError(f"The model {setting.model} passed cross-validation but failed on all rows. {failure}")
    return fits


def fit_recipe(rows: Rows, recipe: Recipe, threads: int) -> Ensemble:
    return Ensemble(recipe, fit_settings(rows, (setting for setting, _ in recipe), threads))
