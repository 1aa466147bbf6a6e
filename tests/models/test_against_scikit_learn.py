"""Each shortcut gives the numbers of the plain, slow way."""

import numpy as np
import pandas as pd
import pytest
import xgboost
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.gaussian_process.kernels import Matern
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.tree import DecisionTreeRegressor

from reporter.features import matrix
from reporter.features.matrix import Feature, Rows
from reporter.models.catalogue import CATALOGUE
from reporter.models.fitting import Fit
from reporter.study.schema import TargetSettings
from reporter.tasks.amounts.metrics import METRICS
from reporter.tasks.amounts.task import Amounts
from tests.support import analysed, orchard

NOTEBOOK = {"method": "random", "shuffle": False}
ALPHAS = [0.001, 1, 30, 10_000]
GRADES = ["low", "medium", "high"]


def numeric_rows(rows=300, width=4):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, width))
    y = 50 + 5 * X[:, 0] + 3 * np.sin(3 * X[:, 1]) + random.normal(size=rows)
    return Rows(X, y, tuple(Feature(f"x{at}", f"x{at}", "number") for at in range(width)))


def raw_setting(model, **parameters):
    return next(entry for entry in CATALOGUE if entry.name == model).setting("raw", parameters)


def fitted(rows, settings):
    return Fit(Amounts(TargetSettings(name="y")), rows, settings, threads=1)


def predicted(fit, X, settings):
    return list(fit.predict(X, settings).predictions.values())


@pytest.mark.parametrize("extra_columns", [0, 150], ids=["tall", "wide"])
@pytest.mark.parametrize("model", ["ridge", "ridge_log"])
def test_the_ridge_path_equals_grid_search_on_the_full_pipeline(model, extra_columns):
    random, frame = np.random.default_rng(0), orchard(150)
    frame = pd.concat([frame, pd.DataFrame(random.normal(size=(150, extra_columns))).add_prefix("v")], axis=1)
    frame["grade"] = random.choice(GRADES, 150)
    frame.loc[::7, "water"] = frame.loc[::11, "soil"] = frame.loc[::13, "grade"] = np.nan
    frame.loc[[3, 4], "soil"] = ["peat", "chalk"]
    curve = analysed(frame, split=NOTEBOOK, models={"names": [model], "alphas": ALPHAS}).alpha_curves[model]

    train, _ = train_test_split(frame, test_size=0.2, random_state=0)
    y = train.pop("harvest")
    inputs = make_column_transformer(
        (
            make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler()),
            list(train.select_dtypes("number")),
        ),
        (
            make_pipeline(
                SimpleImputer(strategy="most_frequent"), OrdinalEncoder(categories=[GRADES]), StandardScaler()
            ),
            ["grade"],
        ),
        (
            make_pipeline(
                SimpleImputer(strategy="constant", fill_value="?"),
                OneHotEncoder(handle_unknown="ignore", sparse_output=False),
            ),
            ["soil"],
        ),
    )
    scale = {"func": np.log, "inverse_func": np.exp} if model == "ridge_log" else {}
    scorers = {"r2": "r2", "mae": "neg_mean_absolute_error", "rmse": "neg_root_mean_squared_error"}
    search = GridSearchCV(
        make_pipeline(inputs, TransformedTargetRegressor(Ridge(), **scale)),
        {"transformedtargetregressor__regressor__alpha": ALPHAS},
        scoring=scorers,
        refit=False,
        return_train_score=True,
    ).fit(train, y)
    for metric in scorers:
        sign = 1 if metric == "r2" else -1
        np.testing.assert_allclose(curve.cv[metric], sign * search.cv_results_[f"mean_test_{metric}"], rtol=1e-8)
    np.testing.assert_allclose(curve.train["r2"], search.cv_results_["mean_train_r2"], rtol=1e-8)


def test_least_squares_and_its_adjusted_r2():
    frame = orchard().drop(columns="soil")
    train, _ = train_test_split(frame, test_size=0.2, random_state=0)
    y = train.pop("harvest")
    model, r2 = analysed(frame, split=NOTEBOOK).models["linear"], LinearRegression().fit(train, y).score(train, y)
    assert model.cv["r2"].folds == pytest.approx(cross_val_score(LinearRegression(), train, y))
    assert (model.train["r2"], model.train["adjusted_r2"]) == pytest.approx((r2, 1 - (1 - r2) * 319 / 316))


def test_adjusted_r2_counts_only_independent_features():
    """Three amounts and two contrasts among three soils. The fourth amount and the third soil add nothing."""
    report = analysed(orchard().assign(drink=lambda rows: rows.water + rows.sun))
    train = report.models["linear"].train
    assert (report.features.count, report.features.rank) == (7, 5)
    assert train["adjusted_r2"] == pytest.approx(1 - (1 - train["r2"]) * 319 / 314)


def test_ridge_in_blocks_equals_ridge_at_once(monkeypatch):
    rows, setting = numeric_rows(), raw_setting("ridge", alpha=3.0)
    monkeypatch.setattr(matrix, "BLOCK_CELLS", 100)
    expected = make_pipeline(StandardScaler(), Ridge(3.0)).fit(rows.X, rows.y).predict(rows.X)
    np.testing.assert_allclose(predicted(fitted(rows, [setting]), rows.X, [setting])[0], expected)


def test_one_tree_gives_every_smaller_tree():
    rows, sizes = numeric_rows(), [2, 30, 100]
    settings = [raw_setting("tree", min_samples_split=size) for size in sizes]
    for size, predictions in zip(sizes, predicted(fitted(rows, settings), rows.X, settings), strict=True):
        np.testing.assert_allclose(
            predictions, DecisionTreeRegressor(min_samples_split=size).fit(rows.X, rows.y).predict(rows.X), rtol=1e-6
        )


def test_one_boosted_fit_gives_every_smaller_tree_count():
    rows, counts = numeric_rows(), [5, 40]
    rows.X[::9, 0] = np.nan
    settings = [raw_setting("xgboost", max_depth=2, gamma=20, reg_alpha=5, n_estimators=count) for count in counts]
    for count, predictions in zip(counts, predicted(fitted(rows, settings), rows.X, settings), strict=True):
        plain = xgboost.XGBRegressor(max_depth=2, gamma=20, reg_alpha=5, n_estimators=count, n_jobs=1).fit(
            rows.X, rows.y
        )
        np.testing.assert_allclose(predictions, plain.predict(rows.X), rtol=1e-5)


def test_kernel_ridge_solves_the_matern_system():
    rows, setting = numeric_rows(), raw_setting("kernel", alpha=0.05)
    fit = fitted(rows, [setting])
    kernel = Matern(length_scale=np.sqrt(3), nu=1.5)(fit.paths[setting].centres)
    expected = rows.y.mean() + kernel @ np.linalg.solve(kernel + 0.05 * np.eye(300), rows.y - rows.y.mean())
    np.testing.assert_allclose(predicted(fit, rows.X, [setting])[0], expected, rtol=1e-6)


def test_kernel_ridge_on_a_subset_of_centres_learns_a_curve():
    rows, setting = numeric_rows(2500), raw_setting("kernel", alpha=0.01)
    predictions = predicted(fitted(rows.take(np.arange(2000)), [setting]), rows.X[2000:], [setting])[0]
    assert metrics.root_mean_squared_error(rows.y[2000:], predictions) < 1.25  # the noise is 1; a line gives 2.3


ORACLES = {
    "mae": metrics.mean_absolute_error,
    "mse": metrics.mean_squared_error,
    "rmse": metrics.root_mean_squared_error,
    "r2": metrics.r2_score,
    "mape": metrics.mean_absolute_percentage_error,
    "median_ae": metrics.median_absolute_error,
    "max_error": metrics.max_error,
    "explained_variance": metrics.explained_variance_score,
    "rmsle": metrics.root_mean_squared_log_error,
}


@given(st.integers(0, 10**6), st.integers(2, 50))
def test_metrics(seed, rows):
    y, predictions = np.random.default_rng(seed).lognormal(size=(2, rows))
    assert {metric.name: metric(y, predictions) for metric in METRICS} == pytest.approx(
        {name: oracle(y, predictions) for name, oracle in ORACLES.items()}
    )
