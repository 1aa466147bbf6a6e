"""Every check has a table on which it fires and one on which it does not, and says what is true of each."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from markupsafe import Markup
from pytest import approx
from sklearn.model_selection import train_test_split

from reporter.analysis.checks.check import Check, Outcome
from reporter.analysis.checks.registry import CHECKS
from reporter.analysis.results.checks import CheckResult
from reporter.analysis.results.part import Part
from tests.support import analysed, decisions, orchard

N = 600


def noise(scale, seed=5):
    return np.random.default_rng(seed).normal(0, scale, N)


def healthy():
    days = np.random.default_rng(2).integers(0, 700, N)
    return orchard(N).assign(sold=pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"))


def changed(**columns):
    return healthy().assign(**columns)


@cache
def with_one_wild_row(method="stable"):
    """One training row's harvest is 700 too high."""
    frame = healthy()
    frame.loc[decisions(frame, split={"method": method}).split.train[0], "harvest"] += 700
    return analysed(frame, split={"method": method})


def two_a_day():
    """Split by time, but no series, so that no forecast catches up with a shift."""
    return orchard(N).assign(day=pd.date_range("2020-01-01", periods=N // 2).repeat(2))


@cache
def shifted_late():
    """The last 99 of the 120 test rows are 60 higher, beside a mean of about 200."""
    frame = two_a_day()
    return analysed(frame.assign(harvest=frame.harvest + 60 * (frame.index > 500)))


@cache
def with_growing_noise():
    """The noise's standard deviation is a tenth of the harvest above 100."""
    frame = orchard(3000, noise=0)
    return analysed(frame.assign(harvest=np.random.default_rng(1).normal(frame.harvest, (frame.harvest - 100) / 10)))


def ambiguous_dates():
    random = np.random.default_rng(0)
    return changed(sold=[f"{day:02}/{month:02}/2020" for day, month in random.integers(1, 13, (N, 2))])


# The mean size of normal noise, in standard deviations.
MEAN_SIZE = np.sqrt(2 / np.pi)
CLEAN = orchard(3000, noise=0).harvest.sort_values()
COPIED = pd.concat([healthy(), healthy()[:100]])

# A report, its message with {} for each figure that is not exact, those figures, and how its remedy starts.
FIRING = {
    "leak": (
        lambda: analysed(changed(tax=lambda rows: rows.harvest / 5)),
        "“harvest” = 5 × “tax”. That gives the answer away (a “leak”), so “tax” was left out.",
        [],
        "Check that the other inputs",
    ),
    "baseline": (
        lambda: analysed(changed(harvest=100 + noise(10))),
        "No model is reliably better than guessing the same number every time.",
        [],
        "Do not use this model",
    ),
    "repeated_entities": (
        lambda: analysed(changed(patient=np.arange(N) % 40), split={"method": "stable"}),
        "120 of the 120 test rows share their “patient” with rows that the model learned from. "
        "Errors on a new one may be much larger.",
        [],
        "Build again with a split by group",
    ),
    "dominant_column": (
        lambda: analysed(changed(forecast=lambda rows: rows.harvest + noise(8))),
        "“forecast” is very nearly the answer already, accounting for {}% of the variation in “harvest” "
        "among the training rows.",
        [approx(100 * healthy().harvest.corr(healthy().harvest + noise(8)) ** 2, abs=1)],
        "Check that it is known before",
    ),
    "time_drift": (
        lambda: analysed(
            changed(harvest=lambda rows: rows.harvest + 80 * (rows.sold > "2021-07-20")),
            models={"names": ["xgboost"], "xgboost": {"max_depth": [3]}},
        ),
        "The future is harder to predict: fitted only on earlier rows, by “sold”, the model misses the latest ones "
        "by {} on average, against {} when the dates are mixed.",
        [approx(80, rel=0.1), approx(8, abs=4)],
        "Expect the larger error",
    ),
    "guessed_reading": (
        lambda: analysed(ambiguous_dates()),
        "In “sold”, the dates do not settle the order of day, month and year, and were read month first.",
        [],
        "Check this against the file",
    ),
    "copies": (
        lambda: analysed(COPIED, split={"method": "random"}),
        "100 of the rows repeat the inputs of another, and this split can test the model on a copy of what it learned "
        "({} among the test rows). That flatters it.",
        [len(pd.merge(*train_test_split(COPIED, test_size=0.2, random_state=0)))],
        "Remove the copies",
    ),
    "few_rows": (
        lambda: analysed(orchard(60)),
        "The model was chosen and tuned on only 48 rows, so every figure is rough.",
        [],
        "Confirm the result",
    ),
    "lucky_test": (
        lambda: with_one_wild_row("random"),
        "The rows kept aside were easier than the rest: counting large misses more heavily, the error in trials on "
        "the others was {} times as large.",
        [approx(3, abs=1)],  # one fold of 96 rows has an RMSE of 700 / √96, and the rest about 7
        "Expect larger misses",
    ),
    "capped_target": (
        lambda: analysed(changed(harvest=lambda rows: rows.harvest.clip(upper=250))),
        "{} of the 600 rows have exactly the highest value, 250, so “harvest” looks capped there.",
        [(healthy().harvest >= 250).sum()],
        "Near that value, the truth may lie well above",
    ),
    "range_coverage": (
        shifted_late,
        "The ranges given with the estimates should hold 90% of the true values, and held only {}% on the test rows.",
        [approx(90 * 21 / 120, abs=3)],
        "Allow more room",
    ),
    "total_bias": (
        shifted_late,
        "Estimates ran {} too low on average. Added up, they come to {}% less than the true total.",
        [approx(60 * 99 / 120, abs=2), approx(20, abs=1)],
        "Expect such a shift",
    ),
    "segment_bias": (
        lambda: analysed(changed(harvest=lambda rows: rows.harvest + (rows.water - 20) ** 2 / 4)),
        "Where “water” is {} to {}, estimates run {} too low on average.",
        # Over its top fifth the parabola's mean is 65, and a line through it gives 33.
        [approx(32, abs=1), approx(40, abs=1), approx(32, rel=0.25)],
        "Allow for that",
    ),
    "excluded_rows": (
        lambda: analysed(orchard(N), table={"exclude": [{"where": "harvest > 250", "reason": "Freak years"}]}),
        "{} rows were left out by their value of “harvest” (“Freak years”), which is not known in advance.",
        [(orchard(N).harvest > 250).sum()],
        "If such rows can still occur",
    ),
    "concentrated_error": (
        with_one_wild_row,
        "The model can miss badly: among all the rows tried, one was estimated {} too low. "
        "That miss alone causes {}% of the squared error.",
        [approx(700, abs=25), approx(95, abs=2)],
        "Have a person check",
    ),
    "unstable_folds": (
        with_one_wild_row,
        "The error depends on which rows are tested: in the worst of 5 trials it was {} times the usual.",
        [approx(10, abs=2)],
        "Plan for the worse case",
    ),
    "growing_errors": (
        with_growing_noise,
        "Errors grow with the estimate: {} on average for the lowest tenth of estimates, and {} for the highest "
        "({} and above).",
        [
            approx(MEAN_SIZE * (CLEAN[:300].mean() - 100) / 10, rel=0.3),
            approx(MEAN_SIZE * (CLEAN[-300:].mean() - 100) / 10, rel=0.3),
            approx(CLEAN.quantile(0.9), rel=0.03),
        ],
        "Allow a wider margin",
    ),
    "overfitting": (
        lambda: analysed(
            orchard(N, noise=25), about_target={"transform": "none"}, models={"names": ["tree"], "tree_sizes": [2]}
        ),
        "RMSE is 0 on the rows that the model was fitted to, and {} on the same rows out of fold. "
        "It has partly memorised its training rows.",
        [approx(25 * np.sqrt(2), rel=0.15)],  # a neighbour's noise, and the row's own
        "Quote only the test",
    ),
    "grid_edge": (
        lambda: analysed(healthy(), models={"names": ["ridge"], "alphas": [100, 1000]}),
        "Ridge did best at the lowest alpha tried, 100, and was still improving there.",
        [],
        "Widen that grid",
    ),
}
RMSE, MAE = approx(5, rel=0.15), approx(5 * MEAN_SIZE, rel=0.35)
PASSING = {
    "leak": (
        "No column was found to be made from the target: as a copy, a part of a sum or a product, a rate, or bands.",
        [],
    ),
    "baseline": (
        "By RMSE, the model's error is {}% smaller than a guess's, which is more than luck explains.",
        [approx(100 * (1 - 5 / CLEAN.std()), abs=2)],
    ),
    "repeated_entities": ("All rows with the same “patient” stay on one side of every split.", []),
    "dominant_column": ("No column that was kept, and no pair of them, nearly gives the target.", []),
    "time_drift": (
        "Fitted only on earlier rows, by “sold”, the model misses the latest ones by {} on average, "
        "against {} when the dates are mixed.",
        [MAE, MAE],
    ),
    "guessed_reading": (
        "No date or number that was used could be read in two ways, "
        "and no row, and no value of the target or a main input, was unreadable.",
        [],
    ),
    "excluded_rows": (
        "No row was left out by “harvest”, by a leak, or by a column that the study calls unavailable.",
        [],
    ),
    "copies": ("No two rows have the same inputs.", []),
    "few_rows": ("2,400 training rows and 600 test rows are enough for a usable estimate.", []),
    "lucky_test": (
        "RMSE is {} on the test rows and {} in the folds, so the test rows were not unusually easy.",
        [RMSE, RMSE],
    ),
    "capped_target": (
        "Rows do not pile up at the highest value, nor at a lowest one other than zero, "
        "unless the scale itself ends there.",
        [],
    ),
    "range_coverage": (
        "The ranges given with the estimates should hold 90% of the true values, and held {}% on the test rows.",
        [approx(90, abs=5)],
    ),
    "total_bias": ("On the test rows, the estimates add up to {}% of the observed total.", [approx(100, abs=0.5)]),
    "segment_bias": (
        "No band of the estimate, and no segment of the report, has a large and clear bias "
        "that the folds and the test rows both show.",
        [],
    ),
    "concentrated_error": (
        "Of all the rows tried, in the folds too, the two worst cause {}% of the squared error.",
        [approx(0.8, abs=0.4)],
    ),
    "unstable_folds": ("The worst fold's RMSE is {}, against a median of {}.", [RMSE, RMSE]),
    "growing_errors": (
        "Estimates miss by {} on average for the lowest tenth, and {} for the highest ({} and above).",
        [MAE, MAE, approx(CLEAN.quantile(0.9), rel=0.03)],
    ),
    "overfitting": (
        "RMSE is {} on the rows that the model was fitted to, and {} on the same rows out of fold.",
        [RMSE, RMSE],
    ),
    "grid_edge": (
        "Neither ridge nor the chosen model's main part was still improving much at the edge of its grid.",
        [],
    ),
    "failed_model": ("Every model ran on every fold.", []),
}


def figures_in(message, expected):
    match = re.fullmatch(re.escape(expected).replace(r"\{\}", r"(\d+(?:\.\d+)?)"), message)
    assert match, message
    return [float(figure) for figure in match.groups()]


def page_one(report):
    return Markup(report.html.split("<main>")[1].split("<nav")[0]).striptags()


@cache
def healthy_lines():
    """By code, the status and the reason as the Checks section shows them."""
    sold = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.random.default_rng(2).integers(0, 700, 3000), "D")
    frame = orchard(3000).assign(patient=np.arange(3000) % 1000, sold=sold)
    report = analysed(frame, models={"names": ["ridge"]}, table={"exclude": [{"where": "sun < 0", "reason": "Night"}]})
    folded = report.html.split('id="checks"')[1].split("</details>")[0]
    lines = [Markup(line).striptags() for line in re.findall(r"<li>.*?</b>(.*?)</li>", folded)]
    return {check.code: line.split(". ", 1) for check, line in zip(report.checks, lines, strict=True)}


def test_no_check_is_untested():
    # A failed model needs a fault to be planted, which tests/models/test_selection.py does.
    # The checks of classes are in test_classes.py.
    assert {check.code for check in CHECKS if check.task != "classes"} == {*FIRING, "failed_model"} == set(PASSING)


@pytest.mark.parametrize("code", FIRING)
def test_it_fires(code):
    make, message, figures, remedy = FIRING[code]
    report = make()
    finding = next(finding for finding in report.findings if finding.code == code)
    assert figures_in(finding.message, message) == figures
    assert finding.remedy.startswith(remedy)
    assert f"{finding.message} {finding.remedy}" in Markup(report.html.split('id="checks"')[1]).striptags()


@pytest.mark.parametrize("code", PASSING)
def test_it_passes(code):
    status, message = healthy_lines()[code]
    expected, figures = PASSING[code]
    assert (status, figures_in(message, expected)) == ("passed", figures)


@pytest.mark.parametrize("stated", [{}, {"bounds": (1.5, 2.5)}])
def test_facts_reach_the_macro_as_the_check_gave_them(stated):
    class Facts(Part):
        bounds: tuple[float, float] = (0, 1)

    check, outcome = Check(code="c", audience="analyst", facts=Facts, run=list), Outcome("passed", Facts(**stated), [])
    assert check.to_outcome(CheckResult.model_validate_json(check.to_result(outcome).model_dump_json())) == outcome


def codes(report):
    return [finding.code for finding in report.findings]


@pytest.mark.parametrize("offset", [10_000, -200])
def test_a_general_lean_is_told_as_one_and_blamed_on_no_segment(offset):
    frame = two_a_day()
    report = analysed(frame.assign(harvest=frame.harvest + offset + 8 * (frame.index >= 480)))
    assert "Take care: Estimates ran 8." in report.verdict.replace("ran 7.", "ran 8.")
    assert "segment_bias" not in codes(report)


def test_pooling_does_not_hide_a_failure_on_the_test_rows():
    frame = orchard()
    test = decisions(frame).split.test
    frame.loc[test, "harvest"] = frame.harvest[test].to_numpy()[::-1]
    assert "the model did no better than a guess on the 80 rows kept aside" in analysed(frame).verdict


def test_one_wild_row_is_told_in_a_small_table_and_leaves_the_interval_sane():
    frame = orchard(120)
    frame.loc[decisions(frame).split.test[0], "harvest"] += 900
    report = analysed(frame)
    assert "concentrated_error" in codes(report)
    assert report.selected.headline.bounds["mae"][1] < 4 + 10 * 900 / 120


def test_a_full_percentage_is_no_cap():
    assert "capped_target" not in codes(analysed(changed(harvest=lambda rows: (rows.harvest / 2.4).clip(upper=100))))


def test_not_applicable_differs_from_passed():
    statuses = {check.code: check.status for check in analysed(orchard(140)).checks}
    assert statuses["time_drift"] == statuses["repeated_entities"] == statuses["growing_errors"] == "not_applicable"


def test_every_caution_on_page_one_is_a_finding():
    report = with_growing_noise()
    (finding,) = report.findings
    assert f"Take care {finding.message} {finding.remedy}" in page_one(report)
    assert report.html.split("<nav")[0].count("<li>") == report.verdict.count("Take care") == 1
    assert "The checks found 1 reason for caution." in report.html


def test_without_findings_page_one_has_no_cautions(default_report):
    assert default_report.findings == []
    assert "Take care" not in page_one(default_report) + default_report.verdict
    assert "Do not rely on the model for very different rows" in page_one(default_report)


def test_page_one_leaves_out_what_another_finding_says_better():
    messages = {finding.code: finding.message for finding in with_one_wild_row().findings}
    assert messages["concentrated_error"] in with_one_wild_row().verdict
    assert messages["unstable_folds"] not in with_one_wild_row().verdict


def test_page_one_leaves_out_what_concerns_only_the_analyst_or_a_model_of_no_use():
    frame = changed(harvest=100 + noise(10))
    frame.loc[analysed(frame).residuals.worst_rows[0].row - 1, "harvest"] = 900
    useless, overfitted = analysed(frame), FIRING["overfitting"][0]()
    assert "concentrated_error" in [finding.code for finding in useless.findings]
    assert useless.verdict.count("Take care") == 1
    assert "memorised" not in overfitted.verdict


def with_cells(name, text, rows):
    frame = healthy().astype({name: object})
    frame.loc[: rows - 1, name] = text
    return frame


@pytest.mark.parametrize(("name", "is_told"), [("harvest", True), ("water", True), ("wind", False)])
def test_page_one_tells_of_lost_cells_where_they_matter(name, is_told):
    report = analysed(with_cells(name, "ask", 7))
    assert (f"In “{name}”, 7 cells are treated as missing" in report.verdict) == is_told


def test_page_one_tells_of_a_row_that_was_left_out_and_counts_the_lesser_notes():
    frame = with_cells("water", "ask", 7)
    frame.loc[N] = {"soil": "Total", "harvest": frame.harvest.sum()}
    assert "Row 601 holds totals; it was left out. Checks lists 1 more such note" in analysed(frame).verdict


def test_a_target_that_gives_only_a_limit_keeps_its_rows_and_is_capped():
    report = analysed(with_cells("harvest", ">250", 3))
    assert report.data.rows_used == N
    assert "3 of the 600 rows give only a limit, such as above 250, and count as that limit" in report.verdict


def test_leaks_that_were_left_out_share_one_caution():
    report = analysed(changed(tax=lambda rows: rows.harvest / 5, loss=lambda rows: -rows.harvest))
    assert [finding.columns for finding in report.findings if finding.code == "leak"] == [["tax"], ["loss"]]
    assert report.verdict.count("leak") == 1
    assert "so “tax” was left out. “loss” also gives it away, and was left out." in report.verdict
