"""A setting is one way to fit one model. A recipe averages several."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, Self

import numpy as np
from sklearn.base import BaseEstimator

from reporter.features.matrix import Preprocessor
from reporter.models.training import Training
from reporter.tasks.task import Limits, ScaleName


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
    """Equals its scikit-learn namesake, so its estimates are not kept within the target's limits."""


@dataclass(frozen=True)
class Setting:
    model: str
    scale: ScaleName
    parameters: tuple[tuple[str, float], ...]
    learner: Learner = field(compare=False, repr=False)

    def __getitem__(self, name: str) -> float:
        return dict(self.parameters)[name]

    def without(self, name: str) -> Self:
        return replace(self, parameters=tuple(pair for pair in self.parameters if pair[0] != name))


@dataclass(frozen=True)
class Recipe:
    """Settings with the weights by which their predictions are averaged."""

    settings: tuple[Setting, ...]
    weights: tuple[float, ...]

    @classmethod
    def single(cls, setting: Setting) -> Self:
        return cls((setting,), (1.0,))

    @classmethod
    def weighted(cls, settings: Sequence[Setting], weights: np.ndarray) -> Self:
        """Without the settings that have no weight."""
        kept = np.flatnonzero(weights).tolist()
        return cls(tuple(settings[place] for place in kept), tuple(weights[kept].tolist()))

    @property
    def members(self) -> list[tuple[Setting, float]]:
        return list(zip(self.settings, self.weights, strict=True))

    def mix(self, predictions: Mapping[Setting, np.ndarray], limits: Limits) -> np.ndarray:
        mixed = np.sum([weight * predictions[setting] for setting, weight in self.members], axis=0)
        # A single setting has kept to the limits already, unless it is a textbook model that must not.
        return limits.clip(mixed) if len(self.settings) > 1 else mixed
