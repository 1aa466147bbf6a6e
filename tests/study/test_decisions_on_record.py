"""Derived columns and excluded rows: in the report, in the saved study, and for new rows."""

import tomllib

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import reporter
from reporter.analysis.holding_up.comparison import hold_up
from reporter.study.file import parse_study, study_text
from reporter.table.read import read_table
from tests.archive.building import built
from tests.support import analysed, decisions, orchard, text_of, walks

RULES = [
    {"where": "soil == 'SAND' and wind > 10", "reason": "Dunes"},
    {"where": "growth > 100", "reason": "Trial plots"},
]
FORMULAS = {"growth": {"formula": "Water * sun"}, "is dry": {"formula": "water < 5"}}


def plots(rows=400, seed=0):
    frame = orchard(rows, seed)
    return frame.assign(harvest=frame.harvest + 4 * frame.water * frame.sun)


def rules_met(frame):
    dunes = (frame.soil == "sand") & (frame.wind > 10)
    return dunes, (frame.water * frame.sun > 100) & ~dunes


@pytest.fixture(scope="module")
def report():
    return analysed(plots(), table={"exclude": RULES}, columns=FORMULAS)


def test_it_equals_a_table_that_was_prepared_by_hand():
    frame, split = plots(), {"method": "random"}
    by_hand = frame[~np.any(rules_met(frame), axis=0)].assign(growth=frame.water * frame.sun)
    by_study = analysed(frame, split=split, table={"exclude": RULES}, columns={"growth": FORMULAS["growth"]})
    assert by_study.models == analysed(by_hand, split=split).models


def test_the_report_has_each_rule_and_formula(report):
    dunes, trials = (int(rows.sum()) for rows in rules_met(plots()))
    assert [rule.rows for rule in report.data.exclusions] == [dunes, trials]
    assert (report.data.columns, report.data.rows_dropped) == (5, {"excluded": dunes + trials})
    text = text_of(report)
    assert f"without {dunes + trials} rows that the study leaves out (“Dunes” and “Trial plots”)" in text
    assert f"Dunes: {dunes} rows, where soil == 'SAND' and wind > 10" in text
    assert "growth = water * sun" in text


def test_new_rows_need_only_the_files_own_columns_and_are_flagged_if_excluded(report, tmp_path):
    new = plots(100, seed=1)
    model = reporter.load(report.write_model(tmp_path / "model.zip"))
    predicted = model.predict_ranges(new.assign(growth=-1))
    assert list(model.feature_names_in_) == ["water", "sun", "wind", "soil"]
    assert np.abs(predicted.prediction - new.harvest).mean() < 5
    assert predicted.flag.str.contains("study left out: Dunes").equals(rules_met(new)[0])
    assert model.predict(new[:1]) == approx(predicted.prediction[:1])


def test_a_score_skips_the_same_kind_of_row(report):
    new = plots(200, seed=1)
    excluded = np.any(rules_met(new), axis=0)
    score = hold_up(report.model, report.record, read_table(new.assign(harvest=new.harvest + 1000 * excluded)))
    assert (score.skipped, score.verdict) == ({"excluded": excluded.sum()}, "held")


def test_a_score_says_when_it_cannot_apply_a_rule():
    frame = orchard().assign(audit=np.arange(400) % 7)
    about_it = {"audit": {"role": "dropped"}}
    report = analysed(frame, table={"exclude": [{"where": "audit == 0", "reason": "Audited"}]}, columns=about_it)
    assert hold_up(report.model, report.record, read_table(orchard(seed=1))).rules_not_applied == ["Audited"]


def test_the_earlier_model_is_not_held_against_rows_that_the_new_study_leaves_out(tmp_path):
    built(tmp_path, orchard())
    later = pd.concat([orchard(), orchard(100, seed=1), orchard(20, seed=2).assign(wind=-50, harvest=9000)])
    _, results = built(tmp_path, later, extra='[[table.exclude]]\nwhere = "wind < -10"\nreason = "Faulty gauge"')
    assert (results["changes"]["held_up"]["rows"], results["changes"]["held_up"]["verdict"]) == (100, "held")
    assert results["changes"]["settings"]["table.exclude"] == [None, ["wind < -10"]]


def test_the_saved_study_builds_again(report):
    saved = tomllib.loads(study_text(report.study))
    assert parse_study(saved) == report.study
    assert reporter.analyze(plots(), study=saved).selected == report.selected


def test_a_formula_keeps_the_test_rows_and_makes_no_entity():
    frame = orchard().assign(water=lambda rows: rows.water.round())
    plain, derived = decisions(frame).split, decisions(frame, columns={"odd": {"formula": "water * 7 % 13"}}).split
    assert (derived.test.tolist(), derived.plan.settings) == (plain.test.tolist(), plain.plan.settings)


def test_what_is_made_from_a_leak_goes_with_it():
    frame = orchard().assign(tax=lambda rows: rows.harvest * 0.2)
    columns = {"per_drop": {"formula": "tax / (1 + water)"}, "twice": {"formula": "2 * per_drop"}}
    assert decisions(frame, columns=columns).resolved.study.with_role("dropped") == ["tax", "per_drop", "twice"]


def test_a_forecast_derives_its_own_inputs():
    frame = walks(stores=3).assign(sales=lambda rows: rows.sales + 300 * (rows.date.dt.month == 12))
    report = analysed(
        frame, "sales", models={"names": ["ridge"]}, columns={"holiday": {"formula": "month(date) == 12"}}
    )
    assert report.forecast.prediction.to_numpy() == approx(report.model.predict(report.forecast[["date", "store"]]))


def test_a_rule_names_no_person():
    names = ["Mary Smith", "John Miller", "Anna Weber", "Paul Jones"] * 100
    rule = {"where": "grower == 'Anna Weber'", "reason": "Left"}
    columns = {"is_him": {"formula": "grower in ['Paul Jones']"}}
    report = analysed(orchard().assign(grower=names), table={"exclude": [rule]}, columns=columns)
    assert not any(name in content.decode() for name in names[:4] for content in report.files().values())
    again = reporter.analyze(orchard().assign(grower=names), study=tomllib.loads(study_text(report.study)))
    assert (again.data.rows_used, again.selected) == (300, report.selected)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"columns": {"x": {"formula": "watr * 2"}}}, "The formula of “x” cannot be used.*Did you mean “water”"),
        ({"columns": {"x": {"formula": "harvest / water"}}}, "uses the target"),
        ({"columns": {"Wind": {"formula": "2 * water"}}}, "has a column “Wind” already"),
        ({"columns": {"x": {"formula": "y"}, "y": {"formula": "x + 1"}}}, "needs its own result"),
        ({"columns": {"x": {"formula": "sun / 0"}}}, "no value in any row"),
        ({"columns": {"x": {"formula": "2 * wind"}, "wind": {"available": False}}}, "not available at prediction"),
        ({"table": {"exclude": [{"where": "water >= 0", "reason": "All"}]}}, "`where` of “All”.*leaves no row"),
        ({"table": {"exclude": [{"where": "water + 1", "reason": "Sum"}]}}, "where a comparison"),
        ({"table": {"exclude": [{"where": "soil", "reason": "Words"}]}}, "neither true nor false"),
        ({"table": {"exclude": [{"where": "water > 3"}]}}, "`table.exclude.reason` is missing"),
        ({"table": {"exclude": [{"wehre": "water > 3", "reason": "Typo"}]}}, "Did you mean “where”"),
        ({"report": {"segments": ["harvest"]}}, "target cannot be among the `segments`"),
    ],
)
def test_a_bad_decision_gets_a_clear_error(settings, message):
    with pytest.raises(reporter.InputError, match=message):
        decisions(orchard(), **settings)


def test_a_column_that_is_marked_or_empty_can_leave_rows_out_and_make_a_flag():
    frame = plots().assign(remark=np.where(np.arange(400) % 10, None, "void"))
    kept = decisions(frame, table={"exclude": [{"where": "remark == 'void'", "reason": "Void"}]}).resolved.frame
    assert len(kept) == 360
    flag = {"flag": {"formula": "remark == 'void'", "role": "numeric"}}
    assert decisions(frame, columns=flag).resolved.frame.flag.tolist() == frame.remark.notna().astype(float).tolist()


@pytest.mark.parametrize("role", ["numeric", "ordinal", "categorical", "date", "text", "group", "benchmark"])
@pytest.mark.parametrize("formula", ["floor(water)", "water > 9", "fill(soil, 'x')", "sown + 1"])
def test_any_formula_in_any_role_works_on_new_rows_or_is_refused(formula, role):
    frame = plots(120).assign(sown=pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(120) ** 2 % 47, "D"))
    try:
        report = analysed(frame, models={"names": ["ridge"]}, columns={"made": {"formula": formula, "role": role}})
    except reporter.InputError as error:
        assert "made" in str(error)
    else:
        assert np.isfinite(report.model.predict(frame[:5])).all()


def test_a_code_for_missing_is_not_sought_in_vain():
    frame = plots().assign(wind=lambda rows: rows.wind.mask(rows.index % 10 == 0, -999))
    with pytest.raises(reporter.InputError, match="-999 is read as missing"):
        decisions(frame, table={"exclude": [{"where": "wind == -999", "reason": "No reading"}]})


def test_no_expression_gives_away_a_rare_level_a_birth_date_or_a_name():
    frame = plots().assign(
        soil=lambda rows: rows.soil.mask(rows.index < 2, "quarry"),
        birth_date=pd.Timestamp("1950-01-01") + pd.to_timedelta(np.arange(400) * 37 % 400 * 41, "D"),
        owner=np.array(["John Miller", "Anna Weber", None])[np.arange(400) % 3],
    )
    birthday = f"{frame.birth_date[7]:%Y-%m-%d}"
    rules = [{"where": where, "reason": "Odd"} for where in ("soil == 'quarry'", f"birth_date == '{birthday}'")]
    columns = {"who": {"formula": "fill(owner, 'Mary Smith')"}, "age": {"formula": "2020 - year(birth_date)"}}
    report = analysed(frame, table={"exclude": rules}, columns=columns)
    shared = b"".join(report.files().values()).decode()
    assert [text for text in ("quarry", birthday, "Mary Smith") if text in shared] == []
    assert "age" in {effect.column for effect in report.effects}
    again = reporter.analyze(frame, study=tomllib.loads(study_text(report.study)))
    assert [rule.rows for rule in again.data.exclusions] == [2, 1]


@pytest.mark.parametrize("columns", [{}, {"tax": {"available": False}}])
def test_a_rule_on_what_is_known_only_afterwards_draws_a_caution(columns):
    frame = plots().assign(tax=lambda rows: rows.harvest / 50)
    report = analysed(frame, table={"exclude": [{"where": "tax > 6", "reason": "Rich"}]}, columns=columns)
    (finding,) = (one for one in report.findings if one.code == "excluded_rows")
    assert finding.columns == ["tax"]
