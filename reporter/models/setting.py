"""A setting is one way to fit one model. A recipe averages several."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, Self

import numpy as np
from sklearn.base import BaseEstimator

from reporter.features.matrix import Aside, Preprocessor
from reporter.models.training import Training
from reporter.study.schema import TargetKind
from reporter.tasks.task import Limits, Recalibration, ScaleName, Task


class FittedPath(Protocol):
    """One fit that answers for many settings. Making one fits it."""

    def __init__(self, training: Training, settings: "Sequence[Setting]") -> None: ...

    def predict(self, matrix: np.ndarray, settings: "Sequence[Setting]") -> np.ndarray:
        """For each of these settings, which are among those fitted, standardised predictions on its own scale."""


@dataclass(frozen=True, kw_only=True)
class Learner:
    """How a model is fitted."""

    inputs: type[Preprocessor]
    path: type[FittedPath]
    estimator: BaseEstimator | None = None
    """What an `EstimatorPath` fits."""
    textbook: bool = False
    """Equals its scikit-learn namesake, so its estimates are left as they are unless it is chosen."""
    reads: Aside | None = None
    """The ready estimate that it passes on."""
    ignores_the_past: bool = False
    """Whether it learns a series' target as it is, from the table's own columns."""
    gives_estimates: bool = False
    """Whether its path answers in the target's own units, and not on a standardised scale."""


@dataclass(frozen=True)
class Setting:
    model: str
    scale: ScaleName
    parameters: tuple[tuple[str, float], ...]
    learner: Learner = field(compare=False, repr=False)
    task: TargetKind = field(default="amount", repr=False)
    """Each task has models of its own under the same names."""

    def __getitem__(self, name: str) -> float:
        return dict(self.parameters)[name]

    def without(self, name: str) -> Self:
        return replace(self, parameters=tuple(pair for pair in self.parameters if pair[0] != name))


@dataclass(frozen=True)
class Ingredient:
    setting: Setting
    weight: float = 1.0
    factor: float = 1.0
    """What its estimates are multiplied by, to undo the bias of a log."""


@dataclass(frozen=True)
class Recipe:
    """A weighted average of settings' predictions."""

    ingredients: tuple[Ingredient, ...]
    keeps_limits: bool = True
    recalibration: Recalibration | None = None

    @classmethod
    def single(cls, setting: Setting, factor: float = 1.0) -> Self:
        return cls((Ingredient(setting, factor=factor),), keeps_limits=not setting.learner.textbook)

    @classmethod
    def weighted(cls, ingredients: Sequence[Ingredient], weights: np.ndarray) -> Self:
        """Without the ingredients that have no weight."""
        pairs = zip(ingredients, weights.tolist(), strict=True)
        return cls(tuple(replace(ingredient, weight=weight) for ingredient, weight in pairs if weight))

    @property
    def settings(self) -> tuple[Setting, ...]:
        return tuple(ingredient.setting for ingredient in self.ingredients)

    @property
    def reads_the_benchmark(self) -> bool:
        return any(setting.learner.reads == "benchmark" for setting in self.settings)

    @property
    def uses_inputs(self) -> bool:
        return not all(setting.learner.gives_estimates for setting in self.settings)

    @property
    def is_mostly_on_a_log_scale(self) -> bool:
        return sum(one.weight for one in self.ingredients if one.setting.scale != "raw") > 1 / 2

    @property
    def estimators(self) -> list[str]:
        """Its models that are scikit-learn estimators, which only a pickle could store."""
        return [setting.model for setting in self.settings if setting.learner.estimator is not None]

    def recalibrated(self, task: Task, y: np.ndarray, predictions: np.ndarray) -> Self:
        """By its own predictions for rows that it had not seen. A simple rule stays as it is."""
        return replace(self, recalibration=task.recalibration(y, predictions)) if self.uses_inputs else self

    def mix(self, predictions: Mapping[Setting, np.ndarray], limits: Limits) -> np.ndarray:
        mixed = np.sum([one.weight * one.factor * predictions[one.setting] for one in self.ingredients], axis=0)
        if self.keeps_limits:
            mixed = limits.clip(mixed)
        return self.recalibration(mixed) if self.recalibration else mixed
