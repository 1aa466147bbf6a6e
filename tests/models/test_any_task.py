"""The search, the blend and the selection serve a task that they have never heard of."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from reporter.features.linear import ScaledInputs
from reporter.features.matrix import Feature, Rows
from reporter.models.entry import ModelEntry
from reporter.models.selection import select
from reporter.models.setting import Learner
from reporter.study.schema import ModelSettings, TargetSettings
from reporter.tasks.metric import Metric
from reporter.tasks.scoring import Scoring
from reporter.tasks.task import Limits, ScaleChoices
from reporter.workers import Workers
from tests.support import decisions, orchard


class Unscaled:
    def back(self, chances, footing):
        return chances


class Chances:
    """Each row's prediction is the chance of each of three soils."""

    kind, estimator_type, prediction_shape = "chances", "classifier", (3,)

    def scale_choices(self, y):
        return ScaleChoices({"either": ["raw"]}, why_none=None, required=None)

    def fit_scale(self, name, y, footing):
        return Unscaled()

    def limits(self, y):
        return Limits(0, 1)

    def cases(self, y):
        return len(y)

    def recalibration(self, y, predictions):
        return None


class LogisticPath:
    def __init__(self, training, settings):
        self.models = {one: LogisticRegression(C=one["C"]).fit(training.matrix, training.rows.y) for one in settings}

    def predict(self, matrix, settings):
        return np.array([self.models[setting].predict_proba(matrix).T for setting in settings])


def brier(y, chances):
    return ((chances - np.eye(3)[:, y]) ** 2).sum(axis=-2).mean(axis=-1)


def test_predictions_of_another_shape_are_searched_and_blended():
    frame = orchard()
    X, y = frame[["water", "sun", "harvest"]].to_numpy(), frame.soil.factorize()[0]
    split, metric = decisions(frame).split, Metric(name="brier", label="", question="", unit="other", function=brier)
    learner = Learner(inputs=ScaledInputs, path=LogisticPath)
    selection = select(
        task=Chances(),
        scoring=Scoring(TargetSettings(name="soil"), {"brier": metric}, {}, metric),
        rows=Rows(X, y, tuple(Feature(name, name, "number") for name in "abc")),
        split=split,
        settings=ModelSettings(),
        own_models=[
            ModelEntry(name=name, label=name, learner=learner, grid=lambda _, C=C: [{"C": C}], blends=True)
            for name, C in (("strict", 0.01), ("free", 100.0))
        ],
        workers=Workers(2),
    )

    expected = []
    for train, validation in ((split.tuning[fold.train], split.tuning[fold.validation]) for fold in split.folds):
        plain = make_pipeline(StandardScaler(), LogisticRegression(C=100)).fit(X[train], y[train])
        expected.append(brier_score_loss(y[validation], plain.predict_proba(X[validation])))
    np.testing.assert_allclose(selection.candidates["free"].cv["brier"], expected, rtol=1e-6)
    assert selection.candidates["blend"].loss <= selection.candidates["free"].loss < selection.candidates["strict"].loss
    np.testing.assert_allclose(selection.final.ensemble.predict(X[split.test]).sum(axis=0), np.ones(len(split.test)))
