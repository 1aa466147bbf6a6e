"""What a report says of classes is true of tables whose chances are known."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from markupsafe import Markup
from pytest import approx
from sklearn import metrics

import reporter
from reporter.analysis.checks.registry import CHECKS
from reporter.analysis.evaluation import Scored
from reporter.analysis.results.root import Results
from reporter.analysis.sections.classes.calls import Calls
from reporter.analysis.sections.classes.reliability import describe_reliability
from reporter.render.pages import report_html
from reporter.tasks.classes.deciding import Decider
from tests.support import analysed, birds, classified, customers, strict_json, true_chances

COSTS = {"cost_over": 1, "cost_under": 4}
TRAIN, TEST = customers(2000), customers(3000, seed=2)


def text_of(report):
    return Markup(re.sub(r"<style.*?</style>", "", report.html, flags=re.S)).striptags()


@cache
def with_a_test_file(has_costs=False):
    study = {"row": "customer", "models": {"names": ["ridge"]} | (COSTS if has_costs else {})}
    return reporter.analyze(TRAIN, "churn", test=TEST, study=study)


@cache
def with_every_model():
    return analysed(birds(300), "kind", models={})


def test_page_one_gives_the_top_tenth_and_whom_acting_would_reach():
    report, leaves = with_a_test_file(), (TEST.churn == "yes").to_numpy()
    best_first = leaves[np.argsort(-true_chances(TEST))]
    acting = report.classes.acting
    assert (acting.base_rate, acting.top_tenth) == (approx(leaves.mean()), approx(best_first[:300].mean(), abs=0.02))
    assert acting.reach[39].reached == approx(best_first[:1200].sum() / leaves.sum(), abs=0.01)
    low, high = report.classes.hits_bounds
    assert low < np.sort(true_chances(TEST))[-300:].mean() < high < low + 0.1
    assert report.verdict.startswith(
        f"Of the tenth of customers rated most likely to be “yes” for “churn”, {acting.top_tenth:.0%} were "
        f"(between {low:.0%} and {high:.0%}), against {leaves.mean():.0%} of all."
    )
    assert f"Acting on the top 40% would reach {acting.reach[39].reached:.0%} of all the customers" in report.verdict
    assert f"always saying “no”, which takes no skill, would be right for {1 - leaves.mean():.0%}" in report.verdict
    assert "The chances come true about as often as they say" in text_of(report)
    assert not report.findings


def test_costs_set_the_threshold_and_the_saving():
    report, leaves = with_a_test_file(has_costs=True), TEST.churn == "yes"
    acts, acting = true_chances(TEST) >= 0.2, report.classes.acting
    costs = acting.costs
    assert acting.chosen.threshold == 0.2
    assert (costs.on_all, costs.on_none) == approx(((~leaves).mean(), 4 * leaves.mean()))
    assert costs.by_the_model == approx((acts & ~leaves).mean() + 4 * (leaves & ~acts).mean(), abs=0.02)
    assert costs.by_the_model == approx(report.selected.test["cost"])
    assert costs.by_the_model == approx((acting.chosen.false_alarms + 4 * acting.chosen.misses) / 3000)
    assert report.classes.confusion[0][1] == acting.chosen.false_alarms
    assert f"for acting on none: a saving of {costs.on_all - costs.by_the_model:.3f}" in report.verdict
    assert f"which takes no skill, would be right for {1 - leaves.mean():.0%}" in text_of(report)
    predicted = report.model.predict_ranges(TEST)
    assert ((predicted.prediction == "yes") == (predicted.probability_yes >= 0.2)).all()


def test_the_drivers_and_their_effects_are_the_true_ones():
    drivers = with_a_test_file().drivers
    assert [one.column for one in drivers.importance if one.is_clear and one.share > 0.01][:2] == ["calls", "spend"]
    calls = drivers.effects[0]
    assert calls.of_class == "yes"
    assert calls.predictions == approx([true_chances(TEST.assign(calls=at)).mean() for at in calls.values], abs=0.07)


def test_a_rare_class_still_shows_its_drivers_at_its_own_level():
    frame = customers(4000, rate=-5)
    drivers = classified(frame).drivers
    calls = drivers.effects[0]
    assert (calls.column, drivers.importance[0].is_clear) == ("calls", True)
    assert calls.predictions == approx(
        [true_chances(frame.assign(calls=at), -5).mean() for at in calls.values], rel=0.45, abs=0.003
    )


@pytest.mark.parametrize("seed", range(4))
def test_always_saying_no_is_no_skill(seed):
    frame = customers(1500, rate=-3.5, strength=0, seed=seed)
    report = classified(frame, models={"names": ["ridge", "tree"]})
    assert report.selected.headline.verdict == "none"
    assert report.verdict.startswith("No model reliably tells which rows are “yes” for “churn”.")
    assert f"would be right for {(frame.churn == 'no').mean():.0%} of the rows, but that is no skill" in report.verdict


def test_the_test_rows_classes_change_no_choice():
    flipped = reporter.analyze(
        TRAIN, "churn", test=TEST.assign(churn=TEST.churn[::-1].to_numpy()), study={"models": {"names": ["ridge"]}}
    )
    report = with_a_test_file()
    assert (flipped.selected.members, flipped.classes.slope) == (report.selected.members, report.classes.slope)
    assert flipped.selected.headline.verdict == "none"


def test_several_classes_have_a_confusion_table_and_their_own_figures():
    train, test = birds(600), birds(400, seed=1)
    report = reporter.analyze(train, "kind", test=test, study={"models": {"names": ["ridge"]}})
    # The report's model has also learned the test rows, and so differs on a few.
    expected = metrics.confusion_matrix(test.kind, report.model.predict(test))
    assert np.abs(report.classes.confusion - expected).sum() < 30
    confusion = np.array(report.classes.confusion)
    assert [one.recall for one in report.classes.by_class] == approx(confusion.diagonal() / 100)
    assert [one.precision for one in report.classes.by_class] == approx(confusion.diagonal() / confusion.sum(axis=0))
    assert f"right for {confusion.trace() / 400:.0%} of rows" in report.verdict
    assert "against 25% for always saying “kind A”" in report.verdict


def test_twenty_classes_and_one_of_interest():
    report = classified(birds(600, kinds=20, spread=0.3), "kind", about_target={"positive": "kind T"}, models=COSTS)
    assert report.verdict.startswith("Of the tenth of rows rated most likely to be “kind T”")
    assert np.array(report.classes.confusion)[:, -1].sum() == report.classes.acting.chosen.flagged
    assert "20. kind T" in text_of(report)


@pytest.mark.parametrize("make", [with_every_model, lambda: with_a_test_file(has_costs=True)])
def test_no_sentence_is_left_over_from_amounts(make):
    words = r"\b(RMSE|MAE|MAPE|R²|estimates|estimated|off by \d|ranges?|too high|residuals?|log target|nan|None)\b"
    text = text_of(make())
    assert re.findall(words, text) == []


def test_the_results_are_strict_json_and_give_the_same_page():
    report = with_every_model()
    stored = strict_json(report.json)
    assert (stored["target"]["kind"], stored["target"]["positive"], stored["residuals"]) == ("classes", None, None)
    assert set(stored["models"]) == {"dummy", "ridge", "tree", "ridge_tamed", "kernel", "xgboost", "blend"}
    assert report_html(Results.model_validate_json(report.json)) == report.html


def calls_of(chances, happened):
    scored = Scored("test", np.arange(len(chances)), happened * 1.0, np.log([1 - chances, chances]))
    return Calls(scored, Decider(positive=1))


def test_equal_chances_share_the_top_tenth_alike():
    calls = calls_of(np.repeat([0.6, 0.1], [20, 80]), np.repeat([True, False, False], [10, 10, 80]))
    assert calls.hits == 0.5


def test_true_chances_are_seldom_called_off_and_skewed_ones_are():
    random = np.random.default_rng(0)

    def standing(skew):
        chances = random.beta(1, 3, 1000)
        return describe_reliability(calls_of(chances, random.random(1000) < chances**skew), np.arange(1000)).standing

    assert sum(standing(1) == "off" for _ in range(100)) <= 3
    assert sum(standing(0.6) == "off" for _ in range(20)) == 20


def test_a_handful_of_rows_does_not_speak_for_a_large_table():
    chances = np.repeat([0.5, 0.3], [100_000, 100])
    happened = (np.arange(100_100) % 2 == 0) | (chances < 0.5)
    assert describe_reliability(calls_of(chances, happened), np.arange(100_100)).standing == "holds"


@pytest.mark.parametrize(("came_true", "expected"), [(14, "holds"), (11, "rough"), (9, "off")])
def test_a_small_gap_beyond_luck_is_not_said_to_hold(came_true, expected):
    calls = calls_of(np.full(5000, 0.15), np.arange(5000) % 100 < came_true)
    assert describe_reliability(calls, np.arange(5000)).standing == expected


@cache
def with_a_shift_late():
    """In the test rows, the odds are seven times as high."""
    frame = pd.concat([customers(1600), customers(400, rate=1, seed=1)], ignore_index=True)
    return classified(frame.assign(day=pd.date_range("2020-01-01", periods=2000)))


def with_a_bend():
    """The chance is highest at both ends of `calls`, which no line follows."""
    frame = customers(2500)
    bent = true_chances(frame.assign(calls=frame.calls + 1.5 * (frame.calls < -0.85) * 2))
    return classified(frame.assign(churn=np.random.default_rng(5).random(2500) < bent))


# A report, a part of the finding's message, and how its remedy starts.
FIRING = {
    "few_cases": (
        lambda: classified(customers(500).assign(churn=lambda rows: rows.calls.rank() + 20 * rows.wind > 490)),
        "For “True”, the model was measured on only",
        "Gather more of that class",
    ),
    "calibration": (with_a_shift_late, "Some chances run too low: of the", "Use the chances to rank"),
    "class_mix": (with_a_shift_late, "The share of “yes” moved from 3", "Find out why"),
    "segment_chances": (with_a_bend, "Where “calls” is", "Allow for that"),
    "missed_class": (
        lambda: classified(customers(2000, rate=-3.2, strength=0.5)),
        "The model predicts “yes” for none of the",
        "Go by the chances",
    ),
    "saving": (
        lambda: classified(customers(), models={"cost_over": 1, "cost_under": 1000}),
        "not reliably cheaper than acting on every row",
        "Check the costs",
    ),
}


def test_no_check_of_classes_is_untested():
    assert {check.code for check in CHECKS if check.task == "classes"} == set(FIRING)


@pytest.mark.parametrize("code", FIRING)
def test_a_check_fires_where_it_should_and_passes_on_a_healthy_table(code):
    make, message, remedy = FIRING[code]
    finding = next(finding for finding in make().findings if finding.code == code)
    assert message in finding.message
    assert finding.remedy.startswith(remedy)
    assert [check.status for check in with_a_test_file(code == "saving").checks if check.code == code] == ["passed"]


@pytest.mark.parametrize("seed", range(2))
def test_following_a_rising_rate_is_not_telling_rows_apart(seed):
    leaves = np.random.default_rng(seed).random(1000) < np.linspace(0.02, 0.5, 1000)
    frame = customers(1000, seed=seed + 9).assign(day=pd.date_range("2020-01-01", periods=1000), churn=leaves)
    headline = classified(frame).selected.headline
    assert (headline.gain > 0.02, headline.verdict) == (True, "none")


def test_a_model_whose_level_is_off_can_still_sort():
    """The test rows have many calls, and yet leave as seldom as the training rows did."""
    later = customers(3000, seed=1)
    report = reporter.analyze(
        TRAIN, "churn", test=later.assign(calls=later.calls + 2), study={"models": {"names": ["ridge"]}}
    )
    assert (report.selected.headline.gain < 0, report.selected.headline.verdict) == (True, "weak")
    assert "The model sorts the rows, though its chances themselves are little or no better" in report.verdict
    assert "Some chances run too high" in report.verdict


def test_a_test_file_of_one_class_is_refused():
    with pytest.raises(reporter.InputError, match="outside its commonest class"):
        reporter.analyze(TRAIN, "churn", test=TEST.assign(churn="no"))


def test_where_most_rows_have_the_class_page_one_turns_to_the_other_end():
    frame = customers(3000, rate=4)
    stays = (frame.churn == "no").to_numpy()[np.argsort(true_chances(frame, rate=4))]
    share, reached = re.search(
        r"acting on the bottom (\d+)% would reach (\d+)% of those that are not", classified(frame).verdict
    ).groups()
    assert int(reached) / 100 == approx(stays[: 30 * int(share)].sum() / stays.sum(), abs=0.05)


def test_a_metric_that_prefers_the_base_rate_does_not_deny_the_signal():
    verdict = classified(customers(3000, rate=-5, strength=0.8), metric="accuracy", models={"alphas": [30]}).verdict
    assert verdict.startswith(
        "By accuracy, which the study asks for, no model predicts “churn” better than the base rate."
    )
    assert "Logistic ridge does give better chances" in verdict
