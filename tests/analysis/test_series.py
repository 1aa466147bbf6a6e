"""What the report says of a series, and what its model predicts."""

import numpy as np
import pandas as pd
import pytest
from markupsafe import Markup
from pytest import approx
from sklearn.base import clone

from reporter.analysis.results.root import Results
from tests.support import analysed, orchard, run_cli, walks

QUICK = {"names": ["smoothing", "ridge", "ridge_log", "blend"]}
MEAN_SIZE = np.sqrt(2 / np.pi)


def forecast(frame, **settings):
    return analysed(frame, "sales", **{"models": QUICK, **settings})


def promoted(periods=72):
    frame = walks(20, periods)
    frame["promotion"] = np.random.default_rng(1).integers(0, 2, len(frame))
    return frame.assign(sales=frame.sales + 150 * np.sin(frame.date.dt.month * np.pi / 6) + 200 * frame.promotion)


@pytest.fixture(scope="module")
def of_walks():
    return forecast(walks(40, 60))


@pytest.fixture(scope="module")
def of_promotions():
    return forecast(promoted()[: 20 * 60])


def test_the_last_value_is_recommended_where_nothing_beats_it(of_walks):
    frame = walks(40, 60)
    by_hand = np.abs(frame.sales[-480:] - np.tile(frame.sales[-520:-480], 12)).mean()
    headline = of_walks.selected.headline
    assert (of_walks.selected.model, headline.verdict, headline.source) == ("last_value", "none", "test")
    assert (headline.scores["mae"], headline.benchmark.mae) == approx((by_hand, by_hand))
    assert of_walks.verdict.startswith(
        "No model reliably beats repeating the last known value at forecasting “sales” for each “store”, "
        "up to 12 months ahead."
    )
    assert "total_bias" not in [finding.code for finding in of_walks.findings]


def test_the_report_shows_the_next_horizon(of_walks):
    timeline = of_walks.series.timeline
    assert (timeline.coming, timeline.periods[-1], timeline.observed[-1]) == (12, "Dec 2025", None)
    assert timeline.predicted[-1] == approx(of_walks.forecast.prediction[-40:].mean())
    assert "The forecast to Dec 2025" in of_walks.html


def test_errors_and_ranges_grow_as_a_random_walks_do(of_walks):
    near, *_, far = of_walks.series.by_horizon
    assert (near.mae, far.mae) == approx(15 * MEAN_SIZE * np.sqrt([1, 12]), rel=0.3)
    assert far.range_width / near.range_width == approx(np.sqrt(12), rel=0.25)
    assert of_walks.selected.interval.coverage == approx(0.92, abs=0.06)


def test_a_season_and_a_known_promotion_are_found(of_promotions):
    later = promoted()[20 * 60 :]
    levels = walks(20, 72).sales
    best_possible = np.abs(levels[-240:] - np.tile(levels[-260:-240], 12)).mean()
    assert np.abs(of_promotions.model.predict(later) - later.sales).mean() < 1.5 * best_possible
    assert of_promotions.selected.headline.verdict == "strong"
    assert "It assumes that “promotion” is known in advance." in of_promotions.verdict
    assert of_promotions.forecast is None
    (effect,) = of_promotions.drivers.effects
    assert np.ptp(effect.predictions) == approx(200, rel=0.15)


def test_no_tested_forecast_changes_with_the_targets_after_its_cut_off():
    frame = promoted(120)
    last_year = frame.date.dt.year == 2029
    reports = [
        forecast(frame),
        forecast(frame.assign(sales=frame.sales.mask(last_year, 3 * frame.sales[::-1].to_numpy()))),
    ]
    before, after = (report.series.timeline for report in reports)
    assert reports[0].series.cut_offs == 2
    assert before.predicted == after.predicted
    assert before.observed != after.observed


def test_later_rows_are_flagged_only_beyond_the_horizon_or_without_a_history(of_walks):
    dates = ["2025-01-01", "2025-12-01", "2026-12-01", "2025-01-01", "2023-06-01", None]
    rows = pd.DataFrame({"date": dates, "store": ["shop 3"] * 3 + ["a new one", "shop 3", "shop 3"]})
    predictions = of_walks.model.predict_ranges(rows)
    assert predictions.flag.tolist() == [
        "",
        "",
        "beyond the horizon: date",
        "no recent history: store",
        "",
        "missing: date",
    ]
    known = walks(40, 60).set_index(["store", "date"]).sales
    last, middle = known["shop 3"].iloc[-1], known[-40:].median()
    assert predictions.prediction.tolist() == approx([last, last, last, middle, known["shop 3", "2023-05-01"], last])
    next_month, next_year, beyond, new, *_ = predictions.upper - predictions.lower
    assert next_month < next_year < beyond < new


def test_a_refit_goes_on_from_the_longer_history(of_walks):
    longer = walks(40, 72)
    model = clone(of_walks.model).fit(longer, longer.sales)
    predictions = model.predict_ranges(longer[-40:].assign(date="2026-12-01"))
    assert predictions.prediction.tolist() == approx(longer.sales[-40:].tolist())
    assert not predictions.flag.any()
    earlier = longer.assign(date=longer.date - pd.DateOffset(years=10))
    refitted = model.fit(earlier, earlier.sales)
    assert refitted.predict(longer[-40:].assign(date="2016-03-01")) == approx(predictions.prediction)


@pytest.mark.parametrize(("step", "coming"), [("ME", 12), ("B", 20), ("QS", 4)])
def test_the_next_horizon_has_the_tables_own_dates(step, coming):
    frame = walks(3, 130 + coming, step)
    known = frame[: 3 * 130]
    # A trait that never changes is known in advance, and a store that closed gets no forecast.
    known = known[(known.store != "shop 0") | (known.index < 200)].assign(is_large=lambda rows: rows.store > "shop 1")
    report = forecast(known)
    expected = frame[3 * 130 :].query("store != 'shop 0'")
    assert sorted(zip(report.forecast.date, report.forecast.store, strict=True)) == list(
        zip(expected.date, expected.store, strict=True)
    )
    assert report.forecast.prediction.tolist() == approx(
        report.model.predict(report.forecast.assign(is_large=report.forecast.store == "shop 2"))
    )


def test_build_writes_the_forecast_and_its_study_builds_again(tmp_path):
    frame = walks(3)
    frame.assign(year=frame.date.dt.year, month=frame.date.dt.strftime("%b")).drop(columns="date").to_csv(
        tmp_path / "table.csv", index=False
    )
    assert run_cli("init", "table.csv", "--target", "sales", cwd=tmp_path).returncode == 0
    assert "horizon = 12" in (tmp_path / "reporter.toml").read_text()
    assert run_cli("build", "--no-pdf", cwd=tmp_path).returncode == 0
    header, first, *others = (tmp_path / "output/sales/predictions.csv").read_text("utf-8-sig").splitlines()
    assert (header, len(others)) == ("year,month,store,prediction,lower,upper,flag", 35)
    assert first.startswith("2024,Jan,shop 0,")


def test_the_tables_of_errors_agree_with_the_headline(of_promotions):
    series, headline = of_promotions.series, of_promotions.selected.headline
    for stretches in (series.by_horizon, series.by_season, series.by_cut_off):
        means = np.average(
            [(one.mae, one.rule_mae) for one in stretches], axis=0, weights=[one.rows for one in stretches]
        )
        assert means == approx([headline.scores["mae"], headline.benchmark.mae])
    assert [one.first for one in series.by_season[:2]] == ["January", "February"]
    assert Results.model_validate_json(of_promotions.json).series == series


def test_a_known_closure_is_forecast_as_zero_and_a_store_that_stopped_stays_so():
    frame = promoted().assign(closed=np.random.default_rng(2).random(20 * 72) < 0.03)
    has_stopped = (frame.store == "shop 0") & (frame.date > "2024-03")
    frame["sales"] = frame.sales.mask(frame.closed | has_stopped, 0)
    later = frame[20 * 60 :]
    predictions = forecast(frame[: 20 * 60]).model.predict_ranges(later)
    assert predictions.upper[later.closed].max() < 1
    assert predictions.prediction[later.store == "shop 0"].max() < 20
    assert predictions.prediction[later.sales > 0].min() > 100


def test_frequent_known_closures_neither_drag_the_forecast_down_nor_flatter_the_error_without_them():
    frame = walks(10, 400, "D")
    is_closed = np.random.default_rng(3).random(len(frame)) < 0.2
    with_closures = frame.assign(closed=is_closed, sales=frame.sales.mask(is_closed, 0))
    report = forecast(with_closures)
    headline = report.selected.headline
    assert headline.scores["mae"] == approx(0.8 * forecast(frame).selected.headline.scores["mae"], rel=0.2)
    assert headline.without is None
    only_smoothed = forecast(with_closures, models={"names": ["smoothing"]})
    assert (only_smoothed.selected.model, only_smoothed.series.known_in_advance) == ("smoothing", ["closed"])
    assert "“closed” tells exactly where “sales” is zero" in report.verdict


def test_an_entity_that_has_long_been_silent_is_flagged_and_less_sure():
    frame = walks(40, 60)
    report = forecast(frame[(frame.store != "shop 3") | (frame.date < "2022")])
    silent, live = report.model.predict_ranges(frame[-40:].iloc[[3, 4]].assign(date="2025-01-01")).itertuples()
    assert (silent.flag, live.flag) == ("no recent history: store", "")
    assert silent.upper - silent.lower > 2 * (live.upper - live.lower)


def test_inputs_that_restate_the_time_need_not_be_given():
    frame = walks(1, 428, "D")
    frame = frame.assign(name=frame.date.dt.day_name(), weekend=frame.date.dt.day_of_week // 5, years=frame.index / 365)
    report = forecast(frame.assign(sales=frame.sales + 300 * frame.weekend)[:400], models={"names": ["ridge"]})
    assert report.series.known_in_advance == []
    assert report.forecast.prediction.tolist() == approx(report.model.predict(frame[400:]), abs=0.01)


def test_no_praise_where_another_rule_wins_on_the_test_rows():
    frame = walks(20, 96)
    is_late = frame.date.dt.year > 2024
    season = 300 * np.sin(frame.date.dt.month * np.pi / 6) * ~is_late
    report = forecast(frame.assign(sales=frame.sales + season))
    headline = report.selected.headline
    assert (headline.verdict, headline.benchmark.name, headline.upset.name) == ("none", "last_season", "last_value")
    assert "Repeating the last known value did worse in earlier trials, but would have missed by only" in report.verdict


def test_no_person_is_named():
    frame = walks().rename(columns={"store": "customer"})
    report = forecast(frame)
    assert "shop " not in report.json + Markup(report.html).striptags()
    assert report.forecast.customer.nunique() == 12


def test_where_the_inputs_set_the_target_the_past_is_ignored():
    frame = orchard(500).assign(day=pd.date_range("2020-01-01", periods=500))
    frame["harvest"] += 300 * (frame.soil == "loam")
    report = analysed(frame, models={"names": ["ridge", "ridge_without_past"]})
    assert report.selected.model == "ridge_without_past"
    assert report.selected.headline.scores["mae"] == approx(5 * MEAN_SIZE, rel=0.15)


@pytest.mark.parametrize("model", ["xgboost", "kernel"])
def test_dated_rows_that_form_no_series_follow_their_trend(model):
    random = np.random.default_rng(9)
    years, frame = random.uniform(0, 7, 900), orchard(900)
    frame = frame.assign(sold=pd.Timestamp("2015-01-01") + pd.to_timedelta((365 * years).round(), "D"))
    frame["harvest"] *= 1.08**years
    grid = {"names": [model], "xgboost": {"n_estimators": [100], "max_depth": [3]}}
    predictions = analysed(frame[years < 5], models=grid).model.predict_ranges(frame[years >= 5])
    assert predictions.prediction.sum() == approx(frame.harvest[years >= 5].sum(), rel=0.05)
    assert not predictions.flag.any()
