"""Published figures, and the known right answers for real tables that cannot be shipped."""

import json
import tomllib

import numpy as np
import pytest

import reporter
from tests.support import ROOT, SHARED, analysed, decisions, needs_shared

pytestmark = needs_shared
DATA = SHARED / "data"
HOUSES = "kaggle-house-prices/train.csv"


def example(name, table, **split):
    study = tomllib.loads((ROOT / "data" / "examples" / f"{name}.toml").read_text())
    return reporter.analyze(DATA / table, study=study | {"split": study["split"] | split})


def test_the_notebooks_numbers_and_its_trap():
    report, notebook = example("house-prices", HOUSES), json.loads((SHARED / "reference" / "notebook.json").read_text())

    def same(ours, theirs):
        np.testing.assert_allclose(ours, theirs, rtol=1e-6)

    assert (report.split.train_rows, report.split.test_rows, report.features.count) == (1314, 146, 313)
    for model in ("ridge", "ridge_log"):
        curve = report.alpha_curves[model]
        for metric, values in notebook[f"{model}_cv"].items():
            same(curve.train["r2"] if metric == "train_r2" else curve.cv[metric], values)
    same(report.models["dummy"].cv["r2"].folds, notebook["comparison"]["dummy"]["r2_folds"])
    same(report.models["ridge"].untuned.cv["r2"].folds, notebook["comparison"]["ridge_alpha_1"]["r2_folds"])
    paths = {one.feature.replace(": ", "_"): one.path for one in report.coefficients.features} | {
        "l2_norm": report.coefficients.norms
    }
    for alpha, values in notebook["coefficients"].items():
        same([paths[name][report.coefficients.alphas.index(float(alpha))] for name in values], list(values.values()))
    train, transform = report.signed_errors.train, report.target_transform
    for key, ours in {
        "ridge_alpha_10_train": report.models["ridge"].train | {"over": train.over, "under": train.under},
        "ridge_alpha_10_test": report.selected.test,
        "ridge_alpha_100_test": reporter.analyze(
            DATA / HOUSES,
            study=ROOT / "data/examples/house-prices.toml",
            metric="mae",
        ).target_transform.raw.test,
        "ridge_log_alpha_10_test": transform.log_same_alpha.test,
    }.items():
        same([ours[name] for name in notebook[key]], list(notebook[key].values()))
    best = report.alpha_curves["ridge"].best_alpha
    assert (report.selected.model, best["r2"], best["mape"], transform.log_own_alpha.alpha) == (
        "ridge",
        10,
        100,
        10_000,
    )
    assert transform.rows[0].predicted == pytest.approx(2e6, rel=0.1)
    culprit = report.comparison.worst_fold.rows[0]
    assert (culprit.identifier, culprit.share > 0.75) == ("1299", True)
    assert "tunes the log model to alpha 10,000" in report.html


def test_the_xgboost_grid():
    """XGBoost's releases move these scores by about 0.01, which is enough to swap depths 3 and 5."""
    fits = [curve for curve in example("house-prices-xgboost", HOUSES).curves if curve.model == "xgboost"]
    assert len(fits) == 27
    assert max(fit.best_score for fit in fits) == pytest.approx(0.8717, abs=0.01)
    assert max(fit.best_score for fit in fits if fit.fixed["max_depth"] == 3) == pytest.approx(0.8717, abs=0.01)


def test_melbournes_unpruned_tree():
    held_out, in_sample = example("melbourne", "melb_data.csv"), example("melbourne", "melb_data.csv", test_share=0)
    assert held_out.data.rows_used == 6196
    assert in_sample.models["tree"].train["mae"] == pytest.approx(434.716, abs=1e-3)
    assert held_out.models["tree"].train["mae"] == pytest.approx(281.47, abs=1e-2)
    assert 257_000 <= held_out.selected.test["mae"] <= 267_000


def test_californias_least_squares():
    report = example("california", "california_housing.csv")
    published = {
        "r2": 0.6125511914,
        "adjusted_r2": 0.6123633716,
        "mse": 0.5179331255,
        "rmse": 0.7196757086,
        "mae": 0.5286283597,
    }
    assert {name: report.models["linear"].train[name] for name in published} == pytest.approx(published, rel=1e-9)
    assert next(one.facts["rows"] for one in report.findings if one.code == "capped_target") == 965


def test_default_xgboost_overfits_boston():
    split = {"method": "random", "test_share": 0.25, "seed": 12345}
    report = analysed(
        DATA / "Boston.csv", "medv", {"transform": "none"}, split=split, models={"names": ["xgboost"], "xgboost": {}}
    )
    assert report.models["xgboost"].train["r2"] > 0.9999
    assert 0.84 <= report.selected.test["r2"] <= 0.89
    assert "overfitting" in [finding.code for finding in report.findings]


def test_kaggles_test_file_gets_finite_predictions_with_ranges():
    predictions = reporter.analyze(DATA / HOUSES, "SalePrice").model.predict_ranges(
        DATA / "kaggle-house-prices/test.csv"
    )
    assert len(predictions) == 1459
    assert np.isfinite(predictions[["prediction", "lower", "upper"]]).all(axis=None)
    assert predictions.flag.str.contains("unseen level: MSSubClass").sum() == 1


# Table, target, shape as read, split, leaks, roles.
ANSWERS = [
    (
        HOUSES,
        "SalePrice",
        (1460, 81),
        "stable",
        [],
        {
            "Id": "identifier",
            "MSSubClass": "categorical",
            "MoSold": "categorical",
            "ExterQual": "ordinal",
            "FireplaceQu": "categorical",
        },
    ),
    (
        "AmesHousing.xls",
        "SalePrice",
        (2930, 82),
        "stable",
        [],
        {"Order": "identifier", "PID": "identifier", "MS SubClass": "categorical"},
    ),
    (
        "melb_data.csv",
        "Price",
        (13580, 21),
        "stable",
        [],
        {"Postcode": "categorical", "Date": "date", "Address": "dropped", "SellerG": "categorical"},
    ),
    ("california_housing.csv", "MedHouseVal", (20640, 9), "stable", [], {}),
    ("bike_day.csv", "cnt", (731, 16), "time", ["casual", "registered"], {"instant": "identifier"}),
    ("AirQualityUCI.csv", "C6H6(GT)", (9357, 15), "time", ["PT08.S2(NMHC)"], {"PT08.S4(NO2)": "numeric"}),
    ("parkinsons_updrs.data", "total_UPDRS", (5875, 22), "group", [], {"subject#": "group"}),
    ("SeoulBikeData.csv", "Rented Bike Count", (8760, 14), "time", [], {"Temperature(°C)": "numeric"}),
    ("used_cars.csv", "price", (4009, 12), "stable", [], {"mileage": "numeric", "model": "categorical"}),
    ("Life Expectancy Data.csv", "Life_expectancy", (2938, 22), "time", [], {"Country": "categorical"}),
    ("winequality-red.csv", "quality", (1599, 12), "stable", [], {}),
    ("forestfires.csv", "area", (517, 13), "stable", [], {}),
    ("diamonds.csv", "price", (53940, 10), "stable", [], {"y": "numeric", "cut": "categorical"}),
    ("mpg.csv", "mpg", (398, 9), "stable", [], {"horsepower": "numeric"}),
    ("Concrete_Data.xls", "Concrete compressive strength(MPa, megapascals)", (1030, 9), "stable", [], {}),
    ("permeability_qsar.csv", "permeability", (165, 1108), "stable", [], {}),
]


@pytest.mark.parametrize(
    ("table", "target", "shape", "method", "leaks", "roles"), ANSWERS, ids=[one[0] for one in ANSWERS]
)
def test_decisions_from_the_target_alone(table, target, shape, method, leaks, roles):
    made = decisions(DATA / table, target)
    study = made.resolved.study
    assert (made.resolved.rows_read, made.resolved.table.frame.shape[1]) == shape
    assert study.split.method == method
    assert [name for leak in made.screening.leaks for name in leak.culprits] == leaks
    assert {name: study.columns[name].role for name in roles} == roles


def test_gaps_and_copies():
    houses = decisions(DATA / HOUSES, "SalePrice").resolved
    wine = decisions(DATA / "winequality-red.csv", "quality").split.overlap
    assert houses.table.frame["MasVnrType"].isna().sum() == 8
    assert houses.study.columns["FireplaceQu"].absent_when_zero == "Fireplaces"
    assert decisions(DATA / "AirQualityUCI.csv", "C6H6(GT)").resolved.rows_dropped == {"missing target": 366}
    assert (wine.copies, wine.copies_across) == (240, 0)


def test_forest_fires_have_next_to_no_signal():
    assert reporter.analyze(DATA / "forestfires.csv", "area").verdict.startswith("No model beats guessing")


def test_the_file_without_a_header():
    with pytest.raises(reporter.InputError, match="no header row"):
        decisions(DATA / "imports-85.data", "price")
    assert analysed(DATA / "imports-85.data", "column_26", table={"header": False}).data.rows_used == 201
