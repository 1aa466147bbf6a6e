"""Ready estimates, which are taken as they are: the study's benchmark, and what a series' past says."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import Ridge

from reporter.features.linear import LinearInputs
from reporter.features.matrix import Aside, Rows, footing_of
from reporter.models.setting import Setting
from reporter.models.training import Training
from reporter.sampling import every_nth

STAND_IN_ROWS = 5000


class StandIn:
    """A plain ridge on the inputs."""

    def __init__(self, rows: Rows) -> None:
        sample = rows.take(np.arange(len(rows.y))[every_nth(len(rows.y), STAND_IN_ROWS)])
        self.inputs = LinearInputs(sample)
        ridge = Ridge().fit(self.inputs.transform(sample.X), sample.y)
        self.coefficients, self.intercept = ridge.coef_, ridge.intercept_

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.inputs.transform(X) @ self.coefficients + self.intercept


class GivenEstimates:
    """The features that are no inputs. Where the benchmark is empty, a simple model stands in."""

    def __init__(self, rows: Rows) -> None:
        self.input_count = rows.input_places.stop
        self.width = len(rows.asides)
        self.benchmark = rows.asides.index("benchmark") if "benchmark" in rows.asides else None
        self.stand_in = None if self.benchmark is None else StandIn(rows.only(rows.input_places))
        if self.stand_in:
            self.width += self.stand_in.inputs.width
        self.features = rows.features

    def transform(self, X: np.ndarray) -> np.ndarray:
        given = X[:, self.input_count :].copy()
        if self.stand_in and (gaps := np.isnan(given[:, self.benchmark])).any():
            given[gaps, self.benchmark] = self._estimated_by(self.stand_in, X[gaps])
        return given

    def transform_training(self, X: np.ndarray) -> np.ndarray:
        return self.transform(X)

    def _estimated_by(self, stand_in: StandIn, X: np.ndarray) -> np.ndarray:
        estimates = stand_in.predict(X[:, : self.input_count])
        footing = footing_of(self.features, X)
        return footing.base + estimates * footing.unit if footing else estimates


class GivenPath:
    def __init__(self, training: Training, settings: Sequence[Setting]) -> None:
        self.place_of: dict[Aside | None, int] = {name: place for place, name in enumerate(training.rows.asides)}

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        return np.array([matrix[:, self.place_of[setting.learner.reads]] for setting in settings])
