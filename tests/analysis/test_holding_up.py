"""A model against rows that it never saw."""

import re

import numpy as np
import pandas as pd
import pytest
from markupsafe import Markup
from pytest import approx
from sklearn.metrics import mean_absolute_error, r2_score

from reporter import InputError
from reporter.analysis.holding_up.comparison import hold_up
from reporter.render.score import score_html, score_text
from reporter.table.read import read_table
from reporter.table.several import read_tables
from reporter.table.types import ReadOptions
from tests.benchmarks.holding_up import simulate
from tests.predict.kinds_of_model import of_plots
from tests.support import analysed, decisions, orchard, walks

OLD, NEW = orchard(600), orchard(300, seed=1)
RIDGE = {"names": ["ridge"]}


def scored(report, rows, now_built=None):
    return hold_up(report.model, report.record, read_table(rows), now_built)


def page(score):
    return Markup(score_html(score)).striptags()


@pytest.fixture(scope="module")
def report():
    return analysed(OLD, models=RIDGE)


def test_the_figures_are_those_of_the_predictions(report):
    without_target = orchard(7, seed=2).assign(harvest=None)
    score, predictions = scored(report, pd.concat([OLD, NEW, without_target])), report.model.predict_ranges(NEW)
    assert (score.rows, score.skipped) == (300, {"seen": 600, "no_target": 7})
    assert score.achieved["mae"] == approx(mean_absolute_error(NEW.harvest, predictions.prediction))
    assert score.achieved["r2"] == approx(r2_score(NEW.harvest, predictions.prediction))
    assert score.promised["mae"] == report.selected.headline.scores["mae"]
    assert score.coverage == NEW.harvest.between(predictions.lower, predictions.upper).mean()
    assert score.bias == approx((predictions.prediction - NEW.harvest).mean())
    assert (score.verdict, score.drift, score.weak_spots, score.build_again) == ("held", [], [], [])
    assert "Skipped: 7 without a true value and 600 that it had learned from." in page(score)
    assert "Nothing here calls for building the model again." in page(score)


@pytest.mark.parametrize(
    ("rows", "verdict", "reasons", "words"),
    [
        (orchard(300, seed=1, noise=10), "worse", ["worse", "ranges"], "so the ranges did not hold"),
        (orchard(300, seed=1, noise=2), "better", [], "did better than promised"),
        (NEW.assign(harvest=NEW.harvest + 20), "worse", ["worse", "ranges", "bias"], "ran too low by 20."),
        (orchard(3, seed=1, noise=4), "held", [], "may have held up, but the evidence is thin"),
        (orchard(3, seed=1, noise=9), "held", [], "missed by more than promised, though that could be luck"),
    ],
)
def test_the_verdict_and_the_advice(report, rows, verdict, reasons, words):
    score = scored(report, rows)
    assert (score.verdict, score.build_again) == (verdict, reasons)
    assert words in page(score)
    assert words in score_text(score)


def test_unchanged_months_are_seldom_called_worse():
    cases = [
        ("Heavy tails", "24 rows"),
        ("Batches, 800 rows", "400 rows"),
        ("The same, with shared shocks", "1 periods"),
    ]
    done = simulate(4, ["ridge"], cases, jobs=1)
    assert done["Worse"].mean() <= 0.1
    assert done["Found if worse"][done.Kind == "Batches, 800 rows"].mean() > 0.7


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"water": NEW.water + 12}, ("water", "higher", approx(OLD.water.mean()), approx(NEW.water.mean() + 12))),
        ({"sun": NEW.sun / 2}, ("sun", "lower", approx(OLD.sun.mean()), approx(NEW.sun.mean() / 2))),
        ({"water": 20 + (NEW.water - 20) / 4}, ("water", "spread", None, None)),
        ({"sun": NEW.sun.mask(NEW.index % 2 == 0)}, ("sun", "missing", 0, 0.5)),
        ({"soil": "loam"}, ("soil", "level", (OLD.soil == "loam").mean(), 1)),
        ({"soil": NEW.soil.mask(NEW.index < 90, "peat")}, ("soil", "new_levels", 0, 0.3)),
    ],
)
def test_drift_names_the_inputs_that_moved_and_matter(report, change, expected):
    (drift,) = scored(report, NEW.assign(**change, wind=NEW.wind + 50)).drift
    assert (drift.column, drift.kind, drift.before, drift.after) == expected


def test_where_it_went_wrong(report):
    rows = NEW.assign(harvest=NEW.harvest + 30 * (NEW.soil == "sand"))
    rows.loc[10, "harvest"] += 200
    score = scored(report, rows)
    spot = score.weak_spots[0]
    assert (spot.column, spot.level, spot.rows) == ("soil", "sand", (NEW.soil == "sand").sum())
    assert spot.bias == approx(-30, abs=3)
    assert score.largest_misses[0].row == 11


def test_a_file_as_people_save_it_scores_as_a_clean_one(report, tmp_path):
    untidy = NEW.rename(columns=str.upper).iloc[:, ::-1].astype(object)
    untidy.loc[300] = {"SOIL": "Total", "HARVEST": round(NEW.harvest.sum(), 2)}
    text = untidy.to_csv(sep=";", index=False).replace(".", ",")
    (tmp_path / "rows.csv").write_text(f"Harvests in July\n\n{text}", encoding="utf-16")
    assert scored(report, tmp_path / "rows.csv").achieved == approx(scored(report, NEW).achieved)


def test_a_code_for_missing_that_is_new_is_no_true_value(report):
    assert scored(report, NEW.assign(harvest=NEW.harvest.mask(NEW.index < 9, -999))).skipped == {"no_target": 9}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (OLD, "no new row to score: 600 were among the model's own"),
        (NEW.drop(columns="harvest"), "have no “harvest”"),
        (NEW.drop(columns="sun"), "lack “sun”"),
    ],
)
def test_rows_that_cannot_be_scored(report, rows, message):
    with pytest.raises(InputError, match=message):
        scored(report, rows)


def test_rows_that_the_study_leaves_out_are_not_held_against_it():
    gaps = NEW.assign(water=NEW.water.mask(NEW.index < 50))
    assert scored(analysed(OLD, table={"drop_incomplete": True}), gaps).skipped == {"incomplete": 50}


def test_known_entities_are_held_to_their_own_promise():
    frame = of_plots()
    report = analysed(frame[:160], models=RIDGE)
    score = scored(report, frame[160:])
    assert (score.verdict, score.adjusted_for) == ("held", ["entities"])
    assert score.promised["mae"] == approx(report.selected.headline.entities.known)


def test_a_perfect_model_that_stays_perfect():
    frame = pd.DataFrame({"a": np.arange(300) % 7, "b": np.arange(300) % 11, "c": np.arange(300) % 13})
    frame["harvest"] = 3.0 * frame.a + frame.b
    report = analysed(frame[:200], models={"names": ["linear"]}, columns={name: {"allow_leak": True} for name in "ab"})
    score = scored(report, frame[200:])
    assert (score.verdict, score.build_again) == ("held", [])


PANEL = walks(30, 72)


@pytest.fixture(scope="module")
def forecaster():
    return analysed(PANEL[: 30 * 48], "sales", models={"names": ["dummy"]})


def test_being_nearer_in_time_is_no_improvement(forecaster):
    score = scored(forecaster, PANEL[: 30 * 49])
    assert (score.rows, score.skipped, score.verdict) == (30, {"seen": 30 * 48}, "held")
    assert score.achieved["mae"] < forecaster.selected.headline.scores["mae"] / 2
    assert score.promised["mae"] == approx(15 * np.sqrt(2 / np.pi), rel=0.3)
    assert "The promise is scaled from that, since these lie 1 month ahead." in page(score)


def test_past_the_horizon_the_cut_offs_roll_on(forecaster):
    score, sales = scored(forecaster, PANEL), PANEL.sales.to_numpy().reshape(72, 30)
    misses = np.abs([sales[48:60] - sales[47], sales[60:] - sales[59]])
    assert forecaster.selected.model == "last_value"
    assert (score.rows, score.adjusted_for, score.achieved["mae"]) == (720, [], approx(misses.mean()))


def test_rows_after_a_gap_are_skipped(forecaster):
    slip = PANEL[-1:].assign(date=pd.Timestamp("2205-01-01"))
    assert scored(forecaster, pd.concat([PANEL[30 * 48 : 30 * 50], slip])).skipped == {"out_of_reach": 1}
    with pytest.raises(InputError, match="within the model's horizon"):
        scored(forecaster, PANEL[30 * 60 :])


def test_a_broken_month_is_named(forecaster):
    rows = PANEL[30 * 48 : 30 * 51]
    score = scored(forecaster, rows.assign(sales=rows.sales * np.where(rows.date == rows.date.max(), 2, 1)))
    assert (score.verdict, score.weak_spots[0].level) == ("worse", "Mar 2024")


def test_a_score_names_no_person_and_no_rare_level():
    people = [f"Anna {name}" for name in ("Quilel", "Vexim", "Zoran", "Wuff")]

    def with_people(frame, who):
        return frame.assign(employee=np.take(people, who), harvest=frame.harvest + 40 * (who == 1))

    report = analysed(with_people(OLD, OLD.index % 3), models=RIDGE)
    rows = with_people(NEW, 1 + 2 * (NEW.index % 2))
    rows.loc[:2, ["soil", "harvest"]] = ["Secret", 9000]
    score = scored(report, rows)
    assert (score.drift[0].column, score.largest_misses[0].observed) == ("employee", 9000)
    assert not re.search("Anna|Secret", score_html(score) + score.model_dump_json())


def test_a_column_that_a_new_study_calls_personal_is_withheld(report):
    now = decisions(NEW.rename(columns=str.title), "Harvest", columns={"Soil": {"personal": True}}).resolved
    rows = NEW.assign(soil="loam").rename(columns=str.title)
    assert "loam" in scored(report, rows).model_dump_json()
    assert "loam" not in scored(report, rows, now).model_dump_json()


def test_users_text_stays_text():
    names = {"water": "<script>w", "harvest": "<b>h"}
    report = analysed(OLD.rename(columns=names), "<b>h", models=RIDGE, row="<i>")
    html = score_html(scored(report, NEW.assign(water=NEW.water + 20).rename(columns=names)))
    assert "&lt;script&gt;w" in html
    assert not re.search("<script|<b>h|<i>", html)


def test_a_column_that_has_come_to_hold_people_names_none(report):
    rows = NEW.assign(soil=np.take(["John Smith", "Mary Jones", "Peter Brown"], NEW.index % 3))
    score = scored(report, rows)
    assert "soil" in [one.column for one in score.drift]
    assert not re.search("John|Mary|Peter", score_html(score) + score.model_dump_json())


def test_cells_are_read_as_predict_reads_them(tmp_path):
    releases = {"clay": "2.0", "loam": "1.10", "sand": "beta"}
    report = analysed(OLD.replace(releases).assign(soil=lambda rows: rows.soil.mask(rows.index % 9 == 0, "rc")))
    rows = NEW[NEW.soil != "sand"].replace(releases)
    rows.to_csv(tmp_path / "rows.csv", index=False)
    score = scored(report, tmp_path / "rows.csv")
    assert (score.flagged, score.achieved["mae"]) == (
        0,
        approx(mean_absolute_error(rows.harvest, report.model.predict(rows))),
    )


def test_rows_that_two_files_hold_count_once(report):
    score = hold_up(report.model, report.record, read_tables([NEW[:50], NEW[:100]], None, ReadOptions()))
    assert (score.rows, score.skipped) == (100, {"repeated": 50})


def test_only_the_files_that_had_new_rows_are_named(report, tmp_path):
    OLD.to_csv(tmp_path / "old.csv", index=False)
    NEW.to_csv(tmp_path / "new.csv", index=False)
    table = read_tables([tmp_path / "old.csv", tmp_path / "new.csv"], None, ReadOptions())
    assert hold_up(report.model, report.record, table).files == ["new.csv"]


def test_where_a_repeat_cannot_be_told_from_a_coincidence_the_page_says_so():
    old, new = (orchard(300, seed)[["soil", "harvest"]].round({"harvest": -2}) for seed in (0, 1))
    old["harvest"] += old.index % 3
    score = scored(analysed(old), new[:100].assign(harvest=new.harvest + new.index % 3))
    assert (score.rows, score.look_alikes > 90) == (100, True)
    assert "only an identifier could tell" in page(score)
    assert "never seen were counted" not in page(score)


def test_an_entity_without_a_past_was_promised_no_more_room(forecaster):
    rows = PANEL[30 * 48 : 30 * 60]
    score = scored(forecaster, rows.assign(store="new " + rows.store))
    assert (score.verdict, score.promised["mae"]) == ("worse", forecaster.selected.headline.scores["mae"])


def test_an_entity_is_named_though_a_few_months_have_few_rows_of_it(forecaster):
    rows = PANEL[30 * 48 : 30 * 51]
    score = scored(forecaster, rows.assign(sales=rows.sales + 500 * (rows.store == "shop 7")))
    assert (score.weak_spots[0].level, score.largest_misses[0].inputs["store"]) == ("shop 7", "shop 7")


def test_cells_that_cannot_be_read_are_named_as_a_cause(report):
    score = scored(report, NEW.assign(water=NEW.water.astype(str) + " gal"))
    assert score.unreadable_inputs == {"water": 300}
    assert "Some cells of “water” could not be read" in score_text(score)


@pytest.mark.parametrize(
    ("change", "doubt", "words"),
    [
        ({"water": None}, "lost_input", "an input is empty or unreadable"),
        ({"water": NEW.water * 41}, "strange_input", "most values of an input are unlike any"),
        ({"harvest": NEW.harvest / 1000}, "scale", "seem to be in another unit"),
        ({"harvest": NEW.harvest.mask(NEW.index == 6, 2000)}, "one_row", "line 7 alone is"),
    ],
)
def test_nobody_is_sent_to_build_on_broken_rows(report, change, doubt, words):
    score = scored(report, NEW.assign(**change))
    assert score.check_first == doubt
    assert "Check these rows before you rely on this score" in score_text(score)
    assert words in page(score)
    assert "Build the model again, with" not in page(score)


def test_a_model_that_must_be_built_again_is_not_said_to_have_held_up(report):
    predictions = report.model.predict(NEW)
    score = scored(report, NEW.assign(harvest=predictions + report.selected.headline.scores["mae"]))
    assert (score.verdict, score.build_again, score.lean) == ("held", ["bias"], "new")
    assert score_text(score).splitlines()[0].endswith("; it has come to lean to one side.")
    assert "held up" not in page(score)


def test_a_true_value_is_read_as_the_rest_of_its_column_is(tmp_path):
    report = analysed(OLD.assign(harvest=(1000 * OLD.harvest).round()))
    rows = NEW.assign(harvest=NEW.harvest.mask(NEW.index < 20, 194.432))
    rows.to_csv(tmp_path / "rows.csv", index=False)
    assert max(scored(report, tmp_path / "rows.csv").dots.observed) == rows.harvest.max()


def test_a_renamed_entity_and_a_repeated_period_are_told(forecaster):
    rows = PANEL[30 * 48 : 30 * 51].replace("shop 7", "shop seven")
    score = scored(forecaster, pd.concat([rows, rows[:4]]))
    assert (score.rows, score.skipped, score.ahead.without_a_past) == (90, {"repeated": 4}, 3)
