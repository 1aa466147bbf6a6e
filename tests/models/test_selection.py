import tomllib

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

import reporter
from reporter import InputError
from reporter.features.matrix import Feature, Rows
from reporter.features.trees import TreeInputs
from reporter.models.blend import blend_weights
from reporter.models.paths import boosting
from reporter.tasks.amounts.metrics import METRICS
from tests.support import analysed, decisions, orchard

FAST = {
    "names": ["ridge", "ridge_log", "tree", "xgboost", "blend"],
    "xgboost": {"n_estimators": [10, 40], "max_depth": [2, 3]},
}


def test_changing_the_test_rows_targets_changes_no_choice():
    frame = orchard()
    changed, test = frame.copy(), decisions(frame).split.test
    changed.loc[test, "harvest"] = np.random.default_rng(0).normal(0, 1000, len(test))
    before, after = analysed(frame, models=FAST), analysed(changed, models=FAST)
    assert after.selected.test["mae"] > 10 * before.selected.test["mae"]
    for part in ("alpha_curves", "curves", "columns", "coefficients", "drivers", "comparison"):
        assert getattr(after, part) == getattr(before, part)
    assert (after.selected.members, after.signed_errors.cv) == (before.selected.members, before.signed_errors.cv)


@pytest.mark.parametrize(("factor", "offset"), [(1e-6, 0), (1, 1e9)])
def test_the_targets_unit_and_offset_do_not_matter(factor, offset):
    frame, about = orchard(), {"transform": "none"} if offset else {}
    plain = analysed(frame, about_target=about, models=FAST)
    moved = analysed(frame.assign(harvest=frame.harvest * factor + offset), about_target=about, models=FAST)
    for name, model in plain.models.items():
        assert moved.models[name].cv["r2"].mean == pytest.approx(model.cv["r2"].mean, abs=2e-3)


def test_with_zeros_the_log_is_free_of_the_unit_and_mape_is_undefined():
    frame = orchard().assign(harvest=lambda rows: (rows.harvest - 150).clip(lower=0))
    plain, scaled = analysed(frame), analysed(frame.assign(harvest=frame.harvest * 1000))
    assert scaled.models["ridge_log"].cv["r2"].mean == pytest.approx(plain.models["ridge_log"].cv["r2"].mean)
    assert (plain.selected.test["mape"], plain.metrics.all["mape"].undefined) == (None, "near_zero")


def test_negatives_have_no_log_and_the_report_says_why():
    frame = orchard().assign(harvest=lambda rows: rows.harvest - 200)
    report = analysed(frame)
    assert report.comparison.skipped == {"ridge_log": "negative"}
    assert "not tested, because the target has negative values" in report.html
    with pytest.raises(InputError, match="MAPE is undefined"):
        analysed(frame, metric="mape")


def test_a_multiplicative_target_gets_the_log():
    report = analysed(orchard().assign(harvest=lambda rows: np.exp(rows.harvest / 40)))
    assert (report.selected.model, report.target_transform.preferred) == ("ridge_log", "log")


def test_costs_can_choose_another_model():
    # Half of the variation is noise, so the log model estimates the median, well below the mean.
    noise = np.random.default_rng(0).lognormal(0, 1, 3000)
    frame = orchard(3000).assign(harvest=lambda rows: rows.harvest * noise)

    def choice(over, under):
        return analysed(
            frame, models={"names": ["ridge", "ridge_log"], "metric": "cost", "cost_over": over, "cost_under": under}
        )

    assert choice(9, 1).selected.model == "ridge_log"
    costly_under = choice(1, 9)
    signs = costly_under.signed_errors.test
    assert costly_under.selected.model == "ridge"
    assert costly_under.selected.test["cost"] == pytest.approx(
        (signs.over * signs.mean_over + 9 * signs.under * signs.mean_under) / signs.rows
    )


def test_a_metric_can_be_a_function():
    def average_miss(y, predictions):
        return np.abs(y - predictions).mean()

    custom, built_in = analysed(orchard(), metric=average_miss), analysed(orchard(), metric="mae")
    assert custom.selected.members == built_in.selected.members
    assert custom.selected.test["average_miss"] == pytest.approx(built_in.selected.test["mae"])
    assert "The command chooses the model by rmse. This report chose it by “average_miss”" in custom.html
    saved = tomllib.loads(custom.files()["study.toml"].decode())
    assert reporter.analyze(orchard(), study=saved, metric=average_miss).selected == custom.selected
    assert reporter.analyze(orchard(), study=saved).metrics.primary == "rmse"


def test_a_failed_model_is_shown_and_never_ranked(monkeypatch):
    def fail(*_, **__):
        raise ValueError("out of trees")

    monkeypatch.setattr(boosting.xgboost, "train", fail)
    report = analysed(orchard(), models=FAST)
    assert report.models["xgboost"].status == "failed"
    assert "xgboost" not in report.comparison.ranking
    (finding,) = (finding for finding in report.findings if finding.code == "failed_model")
    assert finding.message == "XGBoost failed and was not ranked. ValueError: out of trees"
    assert "out of trees" in report.html


def test_the_blend_finds_known_weights():
    first, second, useless = np.random.default_rng(0).normal(size=(3, 500))
    weights = blend_weights(np.array([first, second, useless]), 0.75 * first + 0.25 * second, [slice(None)], METRICS[1])
    assert weights.tolist() == pytest.approx([0.75, 0.25, 0])


def test_the_defaults_come_close_to_the_noise(default_report):
    assert list(default_report.models) == [
        "dummy",
        "linear",
        "ridge",
        "ridge_log",
        "tree",
        "ridge_tamed",
        "kernel",
        "xgboost",
        "blend",
    ]
    assert default_report.selected.test["median_ae"] < 5
    assert default_report.models["tree"].untuned.train["mae"] == pytest.approx(0, abs=1e-9)
    assert {name for name, model in default_report.models.items() if not model.tuned} == {"dummy", "linear"}


def test_no_tree_input_hands_a_row_its_own_target():
    random = np.random.default_rng(0)
    X, y = np.column_stack([random.integers(0, 1500, 2000), random.uniform(0, 1, (2000, 2))]), random.normal(size=2000)
    features = [
        Feature("a", "a", "level", tuple(map(str, range(1500)))),
        Feature("lat", "lat", "number", axis="latitude"),
        Feature("lon", "lon", "number", axis="longitude"),
    ]
    matrix = TreeInputs(Rows(X, y, tuple(features))).transform_training(X)
    assert pd.DataFrame(matrix).corrwith(pd.Series(y)).abs().max() < 0.1


def test_ranges_hold_nine_in_ten_and_widen_with_the_errors():
    frame = orchard(6000, noise=0)
    frame["harvest"] += np.random.default_rng(1).normal(0, (frame.harvest - 90) / 10)
    report = analysed(frame)
    bands = report.residuals.headline_by_prediction
    assert 0.87 <= report.selected.interval.coverage <= 0.93
    assert all(0.8 <= band.coverage <= 0.98 for band in bands)
    assert bands[-1].range_width > 2.5 * bands[0].range_width


def test_a_large_table_is_tuned_on_a_sample_that_the_report_states(small_samples):
    report = analysed(orchard(6000), models={})
    assert (report.split.train_rows, report.split.tuning_rows, report.split.reserve_rows) == (4800, 600, 1000)
    assert report.selected.test["rmse"] == pytest.approx(5, rel=0.06)
    assert 0.87 <= report.selected.interval.coverage <= 0.93
    assert "a sample of 600 training rows" in report.html


PARTED = {
    "time": {"unit": pd.date_range("2020-01-01", periods=600).repeat(10)},
    "group": {"unit": np.arange(6000) % 300},
}


@pytest.mark.parametrize("method", PARTED)
def test_a_sample_and_its_reserve_keep_to_the_splits_method(small_samples, method):
    frame = orchard(6000).assign(**PARTED[method]).sample(frac=1, random_state=0)
    split = decisions(frame, split={"method": method, method: "unit"}).split
    units = frame.unit.to_numpy()
    fitted = np.setdiff1d(split.train, split.reserve)
    np.testing.assert_array_equal(split.train[len(fitted) :], split.reserve)
    assert (len(split.tuning), len(split.reserve), len(split.test)) == (600, 1000, 1200)
    assert set(split.tuning) <= set(split.train)
    folds = [(split.tuning[fold.train], split.tuning[fold.validation]) for fold in split.folds]
    for learned, judged in [(split.train, split.test), (fitted, split.reserve), *folds]:
        assert not set(units[learned]) & set(units[judged])
        assert method == "group" or units[learned].max() < units[judged].min()


@pytest.mark.parametrize("method", PARTED)
def test_the_full_size_model_is_least_squares_on_all_training_rows_but_the_reserve(small_samples, method):
    frame = orchard(6000).drop(columns="soil").assign(**PARTED[method])
    settings = {"split": {"method": method, method: "unit"}, "columns": {"unit": {"role": "dropped"}}}
    split = decisions(frame, **settings).split
    report = analysed(frame, models={"names": ["linear"]}, **settings)
    X, y, fitted = frame[["water", "sun", "wind"]].to_numpy(), frame.harvest, np.setdiff1d(split.train, split.reserve)
    expected = LinearRegression().fit(X[fitted], y[fitted]).predict(X[split.test])
    np.testing.assert_allclose(report.residuals.predicted, expected)
    assert 0.87 <= report.selected.interval.coverage <= 0.93


def test_wide_tables_and_thousands_of_levels_stay_bounded():
    random = np.random.default_rng(0)
    many = analysed(orchard(12_000).assign(variety=[f"kind {number}" for number in random.integers(0, 5000, 12_000)]))
    wide = analysed(pd.concat([orchard(60), pd.DataFrame(random.normal(size=(60, 1000))).add_prefix("v")], axis=1))
    assert many.features.count == 3 + 3 + 200
    assert len(wide.columns) == 1004
    assert wide.html.count("<tr") < 300
