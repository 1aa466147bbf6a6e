"""The judgements behind the sentences, on either side of their thresholds."""

import pytest
from markupsafe import Markup

from reporter.analysis.results.models import Difference
from reporter.analysis.results.root import Results
from reporter.analysis.results.selected import Shape
from reporter.analysis.summary.root import summarise
from reporter.analysis.summary.shared import standing
from reporter.render.pages import verdict_text
from tests.support import analysed, orchard


def edited(report, changes):
    """The results with other values at these dotted paths."""
    results = report.results.model_dump()
    for path, value in changes.items():
        *parents, key = path.split(".")
        part = results
        for parent in parents:
            part = part[int(parent) if isinstance(part, list) else parent]
        part[key] = value
    return Results.model_validate(results)


NO_GAIN = {"verdict": "none", "gain": 0, "cv_gain": 0.01, "tenths": None}


@pytest.mark.parametrize(
    ("headline", "words"),
    [
        ({}, "That is far better than guessing: the middle value of the other rows"),
        ({"verdict": "unproven"}, "That may be better than guessing, but it is not proven"),
        ({"gain": 0.3, "mae_gain": 0.6}, "Counting large misses more heavily, the model's error is 30% smaller"),
        ({"mae_gain": -0.2}, "By that average it does worse than guessing"),
        ({"mae_gain": -0.01}, "By that average it does not clearly beat guessing"),
        ({"mae_gain": 0.08, "mae_gain_is_clear": False}, "By that average it does not clearly beat guessing"),
        ({"mae_gain": 0.1, "gain": 0.2}, "Counting large misses more heavily, the model's error is 20% smaller"),
        ({"bounds.mae": (3, 99)}, "uncertain too, but on the same rows the model's lead is beyond luck."),
        (NO_GAIN, "than guessing. The models tried found next to nothing in these columns."),
        (NO_GAIN | {"units": 60}, "than guessing. There are too few independent rows to tell"),
        (NO_GAIN | {"cv_gain": 0.2}, "than guessing. It did better in earlier trials, but that did not hold."),
        ({"verdict": "unproven", "gain": -0.1}, "in earlier trials, but hardly or not at all on the rows kept aside"),
        (
            {"verdict": "weak", "gain": 0.01, "mae_gain": 0},
            "It does sort the rows: the tenth with the highest estimates averaged",
        ),
    ],
)
def test_page_ones_judgement(default_report, headline, words):
    results = edited(default_report, {f"selected.headline.{key}": value for key, value in headline.items()})
    assert words in verdict_text(results)
    assert ("relies most" in verdict_text(results)) == (headline.get("verdict") != "none")


@pytest.mark.parametrize(("r2", "tracking"), [(0.86, "closely"), (0.84, "fairly_well"), (0.59, "loosely")])
def test_how_closely_estimates_follow(default_report, r2, tracking):
    assert summarise(edited(default_report, {"selected.headline.scores.r2": r2})).amount.tracking == tracking


def test_reliance_adds_up_and_names_only_what_matters(default_report):
    shares = {"water": 0.8, "sun": 0.14, "soil": 0.04, "wind": 0.02}
    importance = [{"column": name, "increase": share, "share": share} for name, share in shares.items()]
    page = summarise(edited(default_report, {"drivers.importance": importance})).page_one
    assert [driver.column for driver in page.named_inputs] == ["water", "sun"]
    assert [bar.fill for _, bar in page.reliance] == pytest.approx([1, 0.14 / 0.8, 0.04 / 0.8])
    assert page.other_reliance.value == 0.02


@pytest.mark.parametrize(
    ("low", "high", "trend"), [(1, 1.5, "larger_at_high"), (1.5, 1, "larger_at_low"), (1, 1.3, "none")]
)
def test_the_trend_of_the_errors(default_report, low, high, trend):
    sizes = {f"residuals.headline_by_prediction.{band}.mae": low if band < 5 else high for band in range(10)}
    assert summarise(edited(default_report, sizes)).errors.trend == trend


def test_the_chart_of_the_errors_agrees_with_the_check(default_report):
    level = {f"residuals.headline_by_prediction.{band}.mae": 1 for band in range(10)}
    facts = {"lowest": 1, "highest": 3, "highest_from": 250}
    finding = {"code": "growing_errors", "severity": "caution", "columns": [], "facts": facts}
    assert summarise(edited(default_report, level | {"findings": [finding]})).errors.trend == "larger_at_high"


@pytest.mark.parametrize(
    ("predictions", "shape", "size"), [([1, 2, 5], "rises", 4), ([5, 0.5, 1], "falls", 4), ([1, 9, 2], "wavers", 8)]
)
def test_the_shape_of_an_effect(default_report, predictions, shape, size):
    effect = Shape(column="water", values=[1, 2, 3], predictions=predictions)
    (judged,) = summarise(edited(default_report, {"drivers.effects": [effect]})).drivers.shapes
    assert (judged.course, judged.size) == (shape, size)


@pytest.mark.parametrize(
    ("clear", "folds_won", "is_better", "expected"),
    [
        (True, 5, True, "clearly_better"),
        (True, 0, False, "clearly_worse"),
        (False, 5, True, "always_ahead"),
        (False, 0, False, "always_behind"),
        (False, 4, True, "too_close"),
    ],
)
def test_what_a_difference_allows_one_to_say(clear, folds_won, is_better, expected):
    difference = Difference(mean=1, low=0, high=2, folds_won=folds_won, clear=clear)
    assert standing(difference, is_better, folds=5) == expected


def test_a_leak_overrules_the_studys_assumption_and_nothing_else_does():
    frame = orchard().assign(tax=lambda rows: rows.harvest / 5)
    columns = {"tax": {"assumption": "Known in spring."}, "wind": {"role": "dropped", "assumption": "Leaky gauge."}}
    page = Markup(analysed(frame, columns=columns).html).striptags()
    assert "Leak: the target on another scale." in page
    assert ("Known in spring." in page, "Leaky gauge." in page) == (False, True)
