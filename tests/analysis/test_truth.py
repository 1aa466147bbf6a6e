"""What page one claims holds on rows that the build never saw. tests/benchmarks/truth.py measures it over many runs."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict

from reporter import InputError
from reporter.analysis.uncertainty import score_interval
from reporter.study.schema import TargetSettings
from reporter.tasks.amounts.limits import find_limits
from reporter.tasks.amounts.metrics import METRICS
from tests.benchmarks import kinds
from tests.benchmarks.truth import by_check, by_kind, trial
from tests.support import analysed, decisions, orchard, text_of

MEAN_SIZE = np.sqrt(2 / np.pi)
LINE = {"names": ["linear"]}


def made(kind, rows, seed=0):
    return kind(np.random.default_rng(seed), rows)


def miss(predictions, y):
    return np.abs(predictions.prediction - y).mean()


def held(predictions, y):
    return y.between(predictions.lower, predictions.upper).mean()


def test_a_small_tables_headline_pools_the_folds_and_the_test_rows():
    frame = orchard(200).drop(columns="soil")
    split, report = decisions(frame).split, analysed(frame, models=LINE)
    X, y = frame.drop(columns="harvest").to_numpy(), frame.harvest.to_numpy()
    in_folds = cross_val_predict(LinearRegression(), X[split.train], y[split.train], cv=split.folds) - y[split.train]
    on_test = LinearRegression().fit(X[split.train], y[split.train]).predict(X[split.test]) - y[split.test]
    headline = report.selected.headline
    assert (headline.source, headline.rows) == ("pooled", 200)
    assert headline.scores["mae"] == approx(np.abs([*in_folds, *on_test]).mean())
    assert report.selected.test["mae"] == approx(np.abs(on_test).mean())
    assert "(between " in report.verdict.splitlines()[0]


def test_the_interval_of_an_rmse_holds_with_heavy_tails():
    random, rmse, holds = np.random.default_rng(0), METRICS[1], []
    for _ in range(60):
        low, high = score_interval(rmse, random.standard_t(3, 300), np.zeros(300), np.arange(300), seed=0)
        holds.append(low <= np.sqrt(3) <= high)
    assert np.mean(holds) >= 0.85


@pytest.mark.parametrize("models", [["ridge_log"], ["ridge_tamed"], ["ridge_log", "kernel", "blend"]])
def test_the_bias_of_a_log_is_undone(models):
    report, new = analysed(made(kinds.skewed, 1000), "y", models={"names": models}), made(kinds.skewed, 20_000, 1)
    assert report.model.predict(new).sum() == approx(new.y.sum(), rel=0.06)
    assert report.selected.members[0].factor == approx(np.exp(0.6**2 / 2), rel=0.06)


def test_a_sampled_table_undoes_it_too(small_samples):
    report = analysed(made(kinds.skewed, 5000), "y", models={"names": ["ridge_log"]})
    assert report.selected.members[0].factor == approx(np.exp(0.6**2 / 2), rel=0.06)


def test_the_textbook_rows_and_an_estimate_of_the_median_stay_uncorrected():
    table = made(kinds.skewed, 600)
    report = analysed(table, "y", models={"names": ["ridge", "ridge_log"]})
    assert report.models["ridge_log"].test == report.target_transform.log_own_alpha.test != report.selected.test
    assert "which undoes the bias of the log" in text_of(report)
    assert analysed(table, "y", metric="mae").selected.members[0].factor == 1


@pytest.mark.parametrize("by", ["channel", "amount", "gap"])
def test_ranges_hold_in_a_noisy_segment(by):
    table = made(kinds.noisy_segment, 7000, seed=1)
    is_noisy = table.channel == "auction"
    marks = {"channel": table.channel, "amount": table.x3.abs().round() + 9 * is_noisy, "gap": table.x3.mask(is_noisy)}
    table = table.assign(channel=marks[by])
    predictions = analysed(table[:1500], "y").model.predict_ranges(table[1500:])
    for own in (is_noisy[1500:], ~is_noisy[1500:]):
        assert held(predictions[own], table.y[1500:][own]) == approx(0.9, abs=0.07)


def test_a_rating_stays_on_its_scale_even_by_a_straight_line():
    predictions = analysed(made(kinds.rating, 300), "y", models=LINE).model.predict_ranges(made(kinds.rating, 3000, 1))
    assert (predictions.lower.min(), predictions.prediction.max(), predictions.upper.max()) == (1, 5, 5)


SPREAD = np.linspace(0.01, 0.99, 200)


@pytest.mark.parametrize(
    ("y", "stated", "ends"),
    [
        (SPREAD, {}, (0, 1)),
        (100 * SPREAD, {}, (0, 100)),
        (60 * SPREAD, {"unit": "%"}, (0, 100)),
        (40 + 58 * SPREAD, {}, (0, np.inf)),
        (70 + 30.2 * SPREAD, {}, (0, 100)),
        ((21 * SPREAD).round(), {}, (0, np.inf)),
        (np.array([1.5, 5, *[2.5, 3, 4] * 50]), {}, (1, 5)),
        (60 * SPREAD, {}, (0, np.inf)),
        (SPREAD - 0.5, {}, (-np.inf, np.inf)),
        ((SPREAD - 0.5).clip(-0.3, 0.4), {}, (-0.3, 0.4)),
        (np.array([1.0, 7, *[3, 4, 5] * 50]), {}, (1, 7)),
        (60 * SPREAD, {"minimum": -5, "maximum": 70}, (-5, 70)),
    ],
)
def test_the_ends_of_the_scale(y, stated, ends):
    limits = find_limits(y, TargetSettings(name="y", **stated), looks_forward=False)
    assert (limits.low, limits.high) == ends


def test_a_series_may_outgrow_what_looks_like_a_percentage():
    days = np.arange(500)
    frame = orchard(500).assign(day=pd.date_range("2020-01-01", periods=500))
    frame["harvest"] = (3 + 0.24 * days + np.random.default_rng(1).normal(0, 0.5, 500)).round(2)
    assert analysed(frame, models={"names": ["ridge_without_past"]}).selected.headline.scores["mae"] < 0.6


def test_a_value_beyond_a_stated_end_is_refused():
    with pytest.raises(InputError, match="beyond the `minimum` or `maximum`"):
        decisions(orchard(), about_target={"maximum": 200})


def customers(rows=1600):
    random = np.random.default_rng(1)
    number, items = random.integers(0, 80, rows), random.normal(3, 1, rows).round(2)
    y = random.uniform(50, 250, 80)[number] + 2 * items + random.normal(0, 8, rows)
    return pd.DataFrame({"customer": words_for(number), "items": items, "y": y})


def words_for(numbers):
    return [f"c{number}" for number in numbers]


@pytest.mark.parametrize("models", [["ridge"], ["tree"]])
def test_a_known_entity_gets_the_benefit_of_its_past_and_a_new_one_a_wide_range(models):
    table = customers()
    report, later = analysed(table[:1200], "y", models={"names": models}), table[1200:]
    entities, known = report.selected.headline.entities, report.model.predict_ranges(later)
    assert entities.known == approx(miss(known, later.y), rel=0.15)
    assert entities.known < 1.4 * 8 * MEAN_SIZE
    assert held(known, later.y) == approx(0.9, abs=0.06)
    for strangers in (later.assign(customer="new"), later.drop(columns="customer")):
        new = report.model.predict_ranges(strangers)
        assert entities.new == approx(miss(new, later.y), rel=0.15)
        assert held(new, later.y) > 0.8
    assert "For a known “customer”, estimates also use its other rows" in report.verdict
    assert "next to nothing" not in report.verdict


def test_a_model_that_memorises_its_rows_still_leaves_an_entity_its_past():
    table = customers()
    report = analysed(
        table[:1200], "y", models={"names": ["tree"], "tree_sizes": [2]}, about_target={"transform": "log"}
    )
    later = table[1200:]
    assert miss(report.model.predict_ranges(later), later.y) < 0.85 * report.selected.headline.entities.new


def test_entities_that_stay_an_input_get_both_errors_and_both_ranges():
    table = customers().rename(columns={"customer": "town"})
    table["altitude"] = table.town.map(
        dict(zip(words_for(range(80)), np.random.default_rng(2).random(80), strict=True))
    )
    report, later = analysed(table[:1200], "y"), table[1200:]
    entities = report.selected.headline.entities
    known, new = (report.model.predict_ranges(rows) for rows in (later, later.assign(town="new")))
    assert (report.split.method, entities.columns) == ("stable", ["town"])
    assert (entities.known, entities.new) == approx((miss(known, later.y), miss(new, later.y)), rel=0.2)
    assert (held(known, later.y), held(new, later.y)) == approx((0.9, 0.9), abs=0.08)
    assert "repeated_entities" in [finding.code for finding in report.findings]


def test_entities_that_do_not_differ_are_not_mentioned():
    assert analysed(orchard(600).assign(patient=np.arange(600) % 100)).selected.headline.entities is None


def test_the_error_without_a_near_copy_is_that_of_a_build_without_it():
    table = made(kinds.near_copy, 400)
    report = analysed(table, "y", models=LINE)
    dropped = analysed(table, "y", models=LINE, columns={"quoted": {"role": "dropped"}})
    assert report.selected.headline.without.columns == ["quoted"]
    assert report.selected.headline.without.mae == approx(dropped.selected.headline.scores["mae"])
    assert "Without “quoted”, estimates would be off by" in report.verdict


def test_a_removed_formula_is_not_blamed_on_the_data():
    frame = made(kinds.noise, 300)
    verdict = analysed(
        frame.assign(a=frame.y / 2 + frame.x0 * 3, b=frame.y / 2 - frame.x0 * 3).drop(columns="x0"), "y"
    ).verdict
    assert "That is after leaving out the leak named below" in verdict
    assert "next to nothing" not in verdict


def test_rare_large_costs_are_said_to_be_sorted():
    report = analysed(made(kinds.rare_claims, 4000), "y")
    tenths = report.selected.headline.tenths
    assert (report.selected.headline.verdict, tenths.top > 5 * tenths.bottom) == ("weak", True)
    assert "It does sort the rows" in report.verdict
    top_band = report.residuals.headline_by_prediction[-1]
    assert tenths.top == approx(top_band.mean_predicted - top_band.bias)


def test_measures_of_one_thing_are_shuffled_and_traced_together():
    random, frame = np.random.default_rng(1), orchard(800)
    gauges = {f"gauge {letter}": frame.water + random.normal(0, 2, 800) for letter in "abcd"}
    gauges["gauge d"] = gauges["gauge d"].where(frame.index % 2 > 0)
    report = analysed(frame.drop(columns="water").assign(ground=frame.soil.str.upper(), **gauges))
    sets = [set(one.columns) for one in report.drivers.importance]
    assert sets == [set(gauges), {"sun"}, {"soil", "ground"}, {"wind"}]
    assert [one.is_clear for one in report.drivers.importance] == [True, True, True, False]
    effect = report.drivers.effects[0]
    assert np.polyfit(effect.values, effect.predictions, 1)[0] == approx(3, rel=0.1)
    assert "(with 3 columns like it)" in report.verdict


def test_no_advice_about_a_segment_that_the_latest_rows_do_not_confirm():
    frame = orchard(900).assign(day=pd.date_range("2020-01-01", periods=900))
    hump = 12.0 * frame.water.between(16, 24)
    for holds_on, advised in ((frame.index >= 0, [["water"]]), (frame.index < 720, [])):
        report = analysed(frame.assign(harvest=frame.harvest + hump * holds_on), models=LINE)
        assert [finding.columns for finding in report.findings if finding.code == "segment_bias"] == advised


def with_rule(rule, **settings):
    table = made(kinds.linear, 500)
    table["rule"] = rule(table)
    return table, analysed(table, "y", columns={"rule": {"role": "benchmark"}}, **settings)


def test_a_benchmark_that_nothing_beats_is_the_recommended_model():
    table, report = with_rule(kinds.signal)
    headline, predictions = report.selected.headline, report.model.predict_ranges(table)
    assert (report.selected.model, headline.benchmark.name, headline.verdict) == ("benchmark", "rule", "none")
    assert headline.benchmark.mae == approx((table.rule - table.y).abs().mean())
    np.testing.assert_allclose(predictions.prediction, table.rule)
    assert held(predictions, table.y) == approx(0.9, abs=0.03)
    assert report.verdict.startswith("No model beats “rule” as an estimate of “y”.")
    with pytest.raises(InputError, match="lack “rule”"):
        report.model.predict(table.drop(columns="rule"))


def test_a_benchmark_is_no_input_and_is_judged_where_it_is_filled():
    models = {"names": ["ridge", "xgboost"], "xgboost": {"n_estimators": [30]}}
    table, report = with_rule(lambda table: (100 + 10 * table.x0).where(table.index % 3 > 0), models=models)
    _, blind = with_rule(lambda table: table.y.where(table.index % 3 > 0) + 50, models=models)
    benchmark = report.selected.headline.benchmark
    assert (benchmark.rows, benchmark.mae) == (table.rule.count(), approx((table.rule - table.y).abs().mean()))
    assert report.selected.headline.gain == approx(1 - 6 / np.sqrt(6**2 + 6**2 + 4**2), abs=0.07)
    assert "clearly better than today's estimate: in the 333 rows that have it, “rule” misses by" in report.verdict
    assert len(report.model.predict(table.drop(columns="rule"))) == 500
    assert all(check.passed for check in report.feature_checks.checks)
    assert blind.models["xgboost"].test["mae"] == approx(report.models["xgboost"].test["mae"], rel=0.25)
    assert (blind.selected.headline.benchmark.name, blind.selected.headline.weaker_benchmark.mae) == (
        "constant",
        approx(50),
    )


def test_a_model_fills_the_gaps_of_a_chosen_benchmark_with_a_flag_and_a_wider_range():
    table, report = with_rule(lambda table: (table.y + np.sin(table.index)).where(table.index % 10 > 0))
    gaps = table[table.rule.isna()]
    predictions = report.model.predict_ranges(gaps)
    assert (report.selected.model, set(predictions.flag)) == ("benchmark", {"missing: rule"})
    assert miss(predictions, gaps.y) == approx(6 * MEAN_SIZE, rel=0.3)
    assert held(predictions, gaps.y) > 0.75


def test_a_benchmark_must_be_one_column_of_numbers():
    with pytest.raises(InputError, match="Only one column"):
        decisions(orchard(), columns={name: {"role": "benchmark"} for name in ("sun", "wind")})
    with pytest.raises(InputError, match="cannot be personal"):
        decisions(orchard(), columns={"sun": {"role": "benchmark", "personal": True}})
    with pytest.raises(InputError, match="“soil”"):
        decisions(orchard(), columns={"soil": {"role": "benchmark"}})


@pytest.mark.parametrize(("kind", "is_a_line"), [(kinds.linear, True), (kinds.curved, False)])
def test_a_simple_model_is_preferred_only_where_it_is_as_good(kind, is_a_line):
    models = {"names": ["linear", "ridge", "kernel", "blend"], "prefer": "simple"}
    assert analysed(made(kind, 300), "y", models=models).selected.model == ("linear" if is_a_line else "kernel")


def test_the_simulation_study_runs():
    trials = pd.DataFrame([trial("A commission", seed, ["ridge"]) for seed in range(2)])
    assert "| `leak` | 2 of 2 |  |" in by_check(trials)
    assert list(by_kind(trials))[-1].startswith("| A commission |")
