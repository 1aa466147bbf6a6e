"""The learners and the metrics for classes give scikit-learn's and XGBoost's own numbers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx
from scipy import sparse
from sklearn import metrics
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_validate, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from reporter.features import matrix
from reporter.features.matrix import Feature, Rows
from reporter.features.pairs import find_pairs
from reporter.models.catalogue import CATALOGUE
from reporter.models.entry import ONE_HOT
from reporter.models.fitting import Fit
from reporter.models.paths.classes.logistic import LogisticProblem
from reporter.study.schema import ModelSettings
from reporter.tasks.classes.chances import chances_of
from reporter.tasks.classes.deciding import Decider
from reporter.tasks.classes.recalibration import fit_recalibration
from reporter.tasks.classes.task import Classes
from tests.support import birds, classified, customers


def task_of(count, positive=None, threshold=0.5):
    names = tuple(map(str, range(count)))
    return Classes(names, names, Decider(positive, threshold))


def drawn(rows, width, count, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, width))
    return X, (X[:, :count] + random.gumbel(size=(rows, count))).argmax(axis=1)


@given(st.integers(0, 1000), st.integers(2, 5), st.sampled_from([0.5, 0.2]), st.booleans())
def test_every_metric(seed, count, threshold, has_ties):
    scores, y = drawn(120, count, count, seed)
    scores = (scores.round() if has_ties else scores).T
    chances, positive = chances_of(scores).T, seed % 2 if count == 2 else None
    task = task_of(count, positive, threshold)
    if count == 2:
        is_case, chance = y == positive, chances[:, positive]
        acts = chance >= threshold
        expected = {
            "brier": metrics.brier_score_loss(is_case, chance),
            "auc": metrics.roc_auc_score(is_case, chance),
            "average_precision": metrics.average_precision_score(is_case, chance),
            "accuracy": metrics.accuracy_score(is_case, acts),
            "precision": metrics.precision_score(is_case, acts, zero_division=0),
            "recall": metrics.recall_score(is_case, acts),
            "cost": (metrics.confusion_matrix(is_case, acts) * [[0, 2], [7, 0]]).sum() / len(y),
        }
    else:
        called = chances.argmax(axis=1)
        expected = {
            "brier": metrics.brier_score_loss(y, chances),
            "auc": metrics.roc_auc_score(y, chances, multi_class="ovr"),
            "average_precision": metrics.average_precision_score(y, chances),
            "accuracy": metrics.accuracy_score(y, called),
            "precision": metrics.precision_score(y, called, average="macro", zero_division=0),
            "recall": metrics.recall_score(y, called, average="macro"),
        }
    settings = ModelSettings(cost_over=2, cost_under=7) if count == 2 else ModelSettings()
    stack = np.array([scores, -scores])
    ours = {metric.name: metric(y.astype(float), stack)[0] for metric in task.metrics(settings)}
    assert ours == approx(expected | {"log_loss": metrics.log_loss(y, chances)})


@pytest.mark.parametrize(("rows", "width", "count"), [(300, 6, 2), (300, 6, 4), (40, 90, 2), (40, 90, 3)])
@pytest.mark.parametrize("stored", [np.asarray, sparse.csr_array])
def test_logistic_ridge_at_every_alpha(rows, width, count, stored):
    X, y = drawn(rows, width, count)
    X[:, -1] = X[:, 0] + 3  # a copy, and off centre
    lines = LogisticProblem(stored(X), y, count).solve_each([0.1, 1, 30, 1000])
    for alpha, line in lines.items():
        plain = LogisticRegression(C=1 / alpha, tol=1e-10, max_iter=5000).fit(X, y)
        assert_allclose(chances_of(line(X)).T, plain.predict_proba(X), atol=1e-3)
        assert_allclose(line.coefficients if count > 2 else 2 * line.coefficients[1:], plain.coef_, atol=6e-3)


@pytest.mark.parametrize(("frame", "target", "words"), [(customers(), "churn", "plan"), (birds(), "kind", "food")])
def test_a_random_split_repeats_a_notebook(frame, target, words):
    report = classified(frame, target, split={"method": "random"}, models={"alphas": [3]})
    X, y = frame.drop(columns=target), frame[target]
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=0, stratify=y)
    prepared = make_column_transformer((StandardScaler(), X.columns.drop(words)), (OneHotEncoder(), [words]))
    plain = make_pipeline(prepared, LogisticRegression(C=1 / 3, tol=1e-10))
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    expected = cross_validate(plain, X_train, y_train, cv=folds, scoring=["neg_log_loss", "accuracy"])
    ridge = report.models["ridge"]
    assert_allclose(ridge.cv["log_loss"].folds, -expected["test_neg_log_loss"], rtol=1e-4)
    assert_allclose(ridge.cv["accuracy"].folds, expected["test_accuracy"])
    plain.fit(X_train, y_train)
    assert ridge.test["log_loss"] == approx(metrics.log_loss(y_test, plain.predict_proba(X_test)), rel=1e-4)
    first = next(one for one in report.coefficients.features if one.feature == X.columns[0])
    own = plain[-1].coef_[:, 0]
    assert first.at[1] == approx(own[np.abs(own).argmax()], abs=1e-3)
    assert first.of_class == (plain.classes_[np.abs(own).argmax()] if len(own) > 1 else None)


def fitted_chances(name, grid, X, y, count):
    (entry,) = (one for one in CATALOGUE if (one.name, one.task) == (name, "classes"))
    settings = [entry.setting("raw", parameters) for parameters in grid]
    rows = Rows(X, y.astype(float), tuple(Feature(str(at), str(at), "number") for at in range(X.shape[1])))
    attempt = Fit(task_of(count), rows, settings, threads=1).predict(X, settings)
    assert not attempt.failures
    return [chances_of(attempt.predictions[setting]).T for setting in settings]


@pytest.mark.parametrize("count", [2, 3])
def test_each_stage_of_boosting(count):
    X, y = drawn(300, 4, count)
    grid = [{"max_depth": 2, ONE_HOT: 1, "n_estimators": trees} for trees in (3, 10)]
    shares = np.log(np.bincount(y) / len(y))
    start = np.tile(np.diff(shares) if count == 2 else shares, (len(y), 1))
    for trees, ours in zip((3, 10), fitted_chances("xgboost", grid, X, y, count), strict=True):
        plain = XGBClassifier(max_depth=2, n_estimators=trees, n_jobs=1).fit(X, y, base_margin=start)
        assert_allclose(ours, plain.predict_proba(X, base_margin=start), atol=1e-5)


def test_a_tree_has_its_leaves_shares_drawn_to_the_base_rate():
    X, y = drawn(300, 4, 3)
    _, ours = fitted_chances("tree", [{"min_samples_split": size} for size in (2, 60)], X, y, 3)
    plain = DecisionTreeClassifier(min_samples_split=60, random_state=0).fit(X, y)
    rows = plain.tree_.n_node_samples[plain.apply(X)][:, None]
    assert_allclose(ours, (plain.predict_proba(X) * rows + 2 * np.bincount(y) / len(y)) / (rows + 2))


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("dummy", {}),
        ("ridge", {"alpha": 1}),
        ("kernel", {"alpha": 0.1}),
        ("tree", {"min_samples_split": 50}),
        ("xgboost", {"n_estimators": 20}),
    ],
)
def test_a_class_that_a_fold_lacks_gets_a_small_chance(name, parameters):
    X, y = drawn(200, 4, 2)
    (chances,) = fitted_chances(name, [parameters], X, 2 * y, 3)
    assert 0 < chances[:, 1].min() <= chances[:, 1].max() < 0.01
    assert_allclose(chances.sum(axis=1), 1)


def test_a_table_that_is_read_in_blocks_gives_the_same_line(monkeypatch):
    X, y = drawn(300, 6, 2)
    (whole,) = fitted_chances("ridge", [{"alpha": 1}], X, y, 2)
    monkeypatch.setattr(matrix, "BLOCK_CELLS", 600)
    assert_allclose(fitted_chances("ridge", [{"alpha": 1}], X, y, 2)[0], whole, atol=1e-6)


def test_recalibration_undoes_a_known_distortion():
    truth, y = drawn(20_000, 3, 3)
    distorted = 0.5 * truth.T + np.array([[0.4], [0], [-0.3]])
    recalibration = fit_recalibration(y, distorted)
    assert recalibration.slope == approx(2, abs=0.1)
    assert np.abs(chances_of(recalibration(distorted)) - chances_of(truth.T)).max() < 0.03


def test_the_ratio_that_sets_the_class_is_found():
    X = np.random.default_rng(0).uniform(1, 9, (2000, 5))
    first, *_ = find_pairs(X, X[:, 3] / X[:, 1] > 1.7, places=list(range(5)))
    assert ({first.first, first.second}, first.way) == ({1, 3}, "angle")
