"""Which targets are classes, what they are called, and which is the class of interest."""

import numpy as np
import pandas as pd
import pytest

from reporter import InputError
from reporter.study.file import load_study
from reporter.study.starter import starter_study
from tests.support import classified, customers, decisions

FRAME = customers(200)
LEAVES = (FRAME.churn == "yes").to_numpy()


def resolved(cells, tmp_path=None, **settings):
    frame = FRAME.assign(churn=cells)
    if tmp_path:
        frame.to_csv(tmp_path / "table.csv", index=False)
    return decisions(tmp_path / "table.csv" if tmp_path else frame, "churn", **settings).resolved


def in_turn(*cells):
    return np.resize(np.array(cells, dtype=object), len(FRAME))


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("yes", "no"),
        ("1", "0"),
        ("1", "-1"),
        ("TRUE", "FALSE"),
        ("t", "f"),
        ("Ja", "Nein"),
        ("01", "00"),
        ("left", "stayed"),
        (">50K", "<=50K"),
        ("4", "2"),
        ("100%", "0%"),
        ("=cmd", "-none"),
    ],
)
def test_two_values_are_classes_as_the_file_spells_them(yes, no, tmp_path):
    found = resolved(np.where(LEAVES, yes, no), tmp_path)
    assert (found.study.target.kind, found.study.target.positive) == ("classes", yes)
    assert set(found.classes.names) == {yes, no}
    assert ((found.target_numbers == found.classes.positive) == LEAVES).all()
    assert found.study.models.metric == "log_loss"


@pytest.mark.parametrize(
    ("cells", "positive"), [(~LEAVES, "True"), (~LEAVES * 1, "1"), (np.where(LEAVES, "n", "y"), "y")]
)
def test_yes_is_the_class_of_interest_even_where_it_is_the_commoner(cells, positive):
    assert resolved(cells).study.target.positive == positive


def test_mixed_spellings_are_one_class_and_the_report_says_so(tmp_path):
    cells = np.where(LEAVES, in_turn("Yes", "Yes", "Y", " yes", "1", "Yes."), in_turn("No", "No", "n", "0", "FALSE"))
    found = resolved(cells, tmp_path)
    assert found.classes.names == ("No", "Yes")
    assert (found.target_numbers == LEAVES).all()
    assert sum("several spellings" in note.text for note in found.table.notes) == 2


@pytest.mark.parametrize(
    ("cells", "about", "names"),
    [
        (in_turn("high", "low", "medium"), {}, ("low", "medium", "high")),
        (in_turn("<30", ">30", "NO"), {}, ("<30", ">30", "NO")),
        (in_turn("AA", "Aa", "aa"), {}, ("AA", "Aa", "aa")),
        (in_turn(10, 2, 1), {"kind": "classes"}, ("1", "2", "10")),
        (in_turn("1", "2", "3+"), {"kind": "classes"}, ("1", "2", "3+")),
        (in_turn("Yes", "No", "unknown", "Yes", "No", "Y", "N"), {}, ("No", "Yes", "unknown")),
        (in_turn("none", "1", "2"), {}, ("1", "2", "none")),
        (in_turn(1, 2, 999), {"kind": "classes"}, ("1", "2", "999")),
        (in_turn(1, 2, 3), {}, None),
        (in_turn(0, 1), {"kind": "amount"}, None),
    ],
)
def test_several_classes(cells, about, names):
    found = resolved(cells, about_target=about)
    assert (found.classes and found.classes.names) == names
    assert found.study.target.positive is None


@pytest.mark.parametrize(("stated", "positive"), [("NO", "no"), (False, "no"), (1, "yes")])
def test_the_study_names_the_class_of_interest(stated, positive):
    assert resolved(FRAME.churn, about_target={"positive": stated}).study.target.positive == positive


@pytest.mark.parametrize(
    ("cells", "settings", "message"),
    [
        (["yse"] * 2 + list(FRAME.churn[2:]), {}, "too few rows of a class: “yse” has 2 rows"),
        ([1] * 4 + [0] * 196, {}, "“1” has 4 rows, and each class needs at least 5"),
        (in_turn(*(f"kind {chr(65 + at)}" for at in range(21))), {}, "they are 21, and the limit is 20"),
        (FRAME.calls, {"about_target": {"kind": "classes"}}, "the limit for classes is 20"),
        (np.where(LEAVES, "x", None), {}, "empty cells mean no"),
        (FRAME.churn, {"about_target": {"positive": "yess"}}, "Did you mean “yes”"),
        (FRAME.calls, {"about_target": {"positive": "1", "kind": "amount"}}, "An amount has no `positive`"),
        (FRAME.churn, {"about_target": {"minimum": 0}}, "only an amount can have `minimum`"),
        (FRAME.churn, {"columns": {"wind": {"role": "benchmark"}}}, "a benchmark column"),
        (FRAME.churn, {"split": {"horizon": 3}}, "leave `horizon` out"),
        (in_turn("a", "b", "c"), {"models": {"cost_over": 1, "cost_under": 2}}, "Costs need a class of interest"),
    ],
)
def test_refusals(cells, settings, message):
    with pytest.raises(InputError, match=message):
        resolved(cells, **settings)


@pytest.mark.parametrize(
    ("models", "message"), [({"metric": "rmse"}, "no metric “rmse”"), ({"names": ["linear"]}, "“linear” is not for")]
)
def test_what_only_an_amount_has_is_refused(models, message):
    with pytest.raises(InputError, match=message):
        classified(FRAME, models=models)


def test_the_study_that_init_writes_gives_the_same_decisions(tmp_path):
    first = resolved(np.where(LEAVES, "TRUE", "FALSE"), tmp_path)
    (tmp_path / "study.toml").write_text(starter_study(first, "Stable", ["table.csv"]))
    study = load_study(tmp_path / "study.toml")
    again = decisions(tmp_path / "table.csv", "churn", study.target.model_dump()).resolved
    assert (again.study.target, again.classes) == (first.study.target, first.classes)


def test_classes_that_are_people_are_not_named():
    frame = FRAME.assign(churn=pd.Series(LEAVES).map({True: "Maria Garcia", False: "James Smith"}))
    report = classified(frame)
    assert "Garcia" not in b"".join(report.files().values()).decode() + report.verdict
    assert report.target.positive == "class 2"
    assert set(report.model.predict(frame)) == {"Maria Garcia", "James Smith"}
    assert classified(frame, about_target={"personal": False}).target.positive == "Maria Garcia"
