"""What a model is fitted with: its setting, the target's scale, and the prepared rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Protocol

import numpy as np

from reporter.features.matrix import fits_one_block

ScaleName = Literal["raw", "log", "log1p"]
# A log-scale estimate is cut off here above the largest target: absurd already, but its square stays finite.
LOG_HEADROOM = 40.0


@dataclass(frozen=True)
class Setting:
    model: str
    scale: ScaleName = "raw"
    parameters: tuple[tuple[str, float], ...] = ()

    def __getitem__(self, name: str) -> float:
        return dict(self.parameters)[name]

    def without(self, name: str) -> "Setting":
        return Setting(self.model, self.scale, tuple(pair for pair in self.parameters if pair[0] != name))


class Scale:
    """Takes the target to a standardised scale and back. Standardising lets any unit or offset be learned alike."""

    def __init__(self, name: ScaleName, y: np.ndarray) -> None:
        self.is_log = name != "raw"
        # With zeros, adding the median keeps the log free of the unit; plain log1p is not.
        has_zeros = name == "log" and y.min() <= 0
        self.shift = (
            1.0 if name == "log1p" else float(np.median(y[y > 0])) if has_zeros and y.any() else float(has_zeros)
        )
        values = np.log(y + self.shift) if self.is_log else y
        self.centre, self.spread, self.top = float(values.mean()), float(values.std()) or 1.0, float(values.max())

    def forward(self, y: np.ndarray) -> np.ndarray:
        return ((np.log(y + self.shift) if self.is_log else y) - self.centre) / self.spread

    def back(self, scaled: np.ndarray) -> np.ndarray:
        values = np.asarray(scaled, dtype=np.float64) * self.spread + self.centre
        return np.exp(np.minimum(values, self.top + LOG_HEADROOM)) - self.shift if self.is_log else values


class Prepared:
    """Training rows with their fitted preprocessor, shared by all models that take the same inputs."""

    def __init__(self, preprocessor: Any, X: np.ndarray, y: np.ndarray, threads: int) -> None:
        self.preprocessor, self.X, self.y, self.threads = preprocessor, X, y, threads
        self.width: int = preprocessor.width

    @cached_property
    def matrix(self) -> np.ndarray:
        matrix: np.ndarray = self.preprocessor.transform_own(self.X)
        return matrix

    def rows(self, positions: np.ndarray | slice) -> np.ndarray:
        """Part of the matrix, without building the whole of a large one."""
        small = fits_one_block(len(self.y), self.width)
        return self.matrix[positions] if small else self.preprocessor.transform(self.X[positions])


class Path(Protocol):
    """One fit that answers for many settings. It works on standardised targets, keyed by their scale's name."""

    def __init__(
        self, prepared: Prepared, targets: dict[ScaleName, np.ndarray], settings: Sequence[Setting]
    ) -> None: ...

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        """One row per setting."""
