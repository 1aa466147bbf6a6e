"""What a learner is fitted to."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from reporter.features.matrix import Footing, Preprocessor, Rows, fits_one_block
from reporter.tasks.task import Scale, ScaleName


class Training:
    """Training rows with their fitted preprocessor and scales, shared by all learners that take the same inputs."""

    def __init__(
        self,
        rows: Rows,
        footing: Footing | None,
        preprocessor: Preprocessor,
        scales: dict[ScaleName, Scale],
        prediction_shape: tuple[int, ...],
        threads: int,
    ) -> None:
        self.rows = rows
        self.footing = footing
        self.preprocessor = preprocessor
        self.scales = scales
        self.prediction_shape = prediction_shape
        self.threads = threads

    @cached_property
    def matrix(self) -> np.ndarray:
        """The inputs of all rows. Learners share it, so none may change it."""
        return self.preprocessor.transform_training(self.rows.X)

    def inputs_at(self, positions: np.ndarray | slice) -> np.ndarray:
        """Part of the matrix, without building the whole of a large one. Only for inputs that ignore the target."""
        if fits_one_block(len(self.rows.y), self.preprocessor.width):
            return self.matrix[positions]
        return self.preprocessor.transform(self.rows.X[positions])

    def targets(self, names: Iterable[ScaleName]) -> dict[ScaleName, np.ndarray]:
        """The target on each of these scales, standardised."""
        return {name: self.scales[name].standardise(self.transformed(name)) for name in sorted(set(names))}

    def transformed(self, name: ScaleName) -> np.ndarray:
        return self.scales[name].transform(self.rows.y, self.footing)
