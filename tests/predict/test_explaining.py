"""Each estimate is a typical value plus each column's part, whatever the model."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup
from pytest import approx

import reporter
from reporter.predict.explaining import explain
from reporter.predicting import write_predictions
from reporter.study.schema import TargetSettings
from reporter.tasks.amounts.task import Amounts
from tests.archive.building import FIXTURES
from tests.support import analysed, birds, classified, customers, orchard, walks

RIDGE = {"names": ["ridge"]}
AMOUNTS = Amounts(TargetSettings(name="y"))


def as_written(model, rows, folder):
    rows.to_csv(folder / "new.csv", index=False)
    content = io.BytesIO()
    write_predictions(model, folder / "new.csv", content, explain=True)
    return pd.read_csv(io.BytesIO(content.getvalue()), encoding="utf-8-sig")


def total(explained):
    return (explained.typical + explained.filter(like="effect_").sum(axis=1)).to_numpy()


@given(st.integers(0, 1000))
def test_the_parts_add_up_and_are_exact_for_a_column_that_acts_alone(seed):
    random = np.random.default_rng(seed)
    background, rows = random.integers(0, 3, (2, 4, 4)).astype(float)

    def predict(X):
        return X[:, 0] ** 2 + X[:, 1] * np.exp(X[:, 2])

    found = explain(predict, AMOUNTS, rows, background, list("abcd"))
    assert found.typical + found.parts.sum(axis=1) == approx(predict(rows))
    assert found.parts[:, 0] == approx(rows[:, 0] ** 2 - (background[:, 0] ** 2).mean())
    assert not found.parts[:, 3].any()


def test_two_columns_that_act_together_share_the_result():
    found = explain(lambda X: X.prod(axis=1), AMOUNTS, np.array([[2.0, 5.0]]), np.zeros((2, 2)), list("ab"))
    assert found.parts.tolist() == [[5, 5]]


def test_the_parts_are_the_true_ones_and_the_commonest_level_has_one_too():
    frame = orchard(2000)
    row = pd.DataFrame({"water": [40.0], "sun": [0.0], "wind": [10.0], "soil": frame.soil.mode()})
    (explained,) = analysed(frame, models=RIDGE).model.explain(row).itertuples()
    bonus = {"clay": 0, "loam": 25, "sand": 10}
    assert explained.typical == approx(frame.harvest.mean(), abs=1)
    assert (explained.reason_1, explained.effect_1) == ("water", approx(3 * (40 - frame.water.mean()), abs=1))
    assert (explained.reason_2, explained.effect_2) == ("sun", approx(-20 * frame.sun.mean(), abs=1))
    of_the_soil = bonus[row.soil[0]] - frame.soil.map(bonus).mean()
    assert (explained.reason_3, explained.effect_3) == ("soil", approx(of_the_soil, abs=1))


def test_a_blends_file_adds_up_to_the_last_digit_and_no_row_depends_on_another(default_report, tmp_path):
    new = orchard(60, seed=4)
    new.loc[0, "water"], new.loc[1, "soil"] = None, "peat"
    model = reporter.load(default_report.write_model(tmp_path / "model.zip"))
    written = as_written(model, new, tmp_path)
    assert list(written)[5:] == [
        "typical",
        *(f"{word}_{n}" for word in ("reason", "effect") for n in "123"),
        "effect_rest",
    ]
    assert total(written) == approx(written.prediction, abs=1e-9)
    assert written.typical.nunique() == 1
    assert (written.effect_1.abs() >= written.effect_2.abs()).all()
    assert as_written(model, new[:1], tmp_path).iloc[0].fillna("").tolist() == written.iloc[0].fillna("").tolist()


def test_a_chance_is_explained(tmp_path):
    written = as_written(classified(customers()).model, customers(50, seed=1), tmp_path)
    assert total(written) == approx(written.probability_yes, abs=1e-9)
    written = as_written(classified(birds(), "kind").model, birds(50, seed=1), tmp_path)
    assert total(written) == approx(written.filter(like="probability").max(axis=1), abs=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_the_typical_chance_is_near_the_share_of_all(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(600, 10))).add_prefix("x")
    frame["churn"] = np.where(frame.sum(axis=1) + random.logistic(size=600) > 4, "yes", "no")
    report = classified(frame)
    share = (frame.churn == "yes").mean()
    assert report.example.typical == approx(share, abs=0.02)
    assert report.model.explain(frame[:1]).typical[0] == approx(share, abs=0.01)


def test_a_series_past_goes_by_the_targets_name():
    report = analysed(walks(), "sales", models=RIDGE)
    explained = report.model.explain(report.forecast[["date", "store"]])
    assert total(explained) == approx(explained.prediction)
    assert explained.reason_1.mode()[0] == "sales"


def test_what_is_known_of_an_entity_is_its_columns_part():
    frame = orchard(600).assign(patient=np.arange(600) % 60)
    frame["harvest"] += np.where(frame.patient == 7, 150, 20 * np.sin(frame.patient))
    explained = analysed(frame, models=RIDGE).model.explain(frame[frame.patient == 7])
    assert set(explained.reason_1) == {"patient"}
    assert total(explained) == approx(explained.prediction)


def test_a_reason_cannot_run_in_a_spreadsheet_and_a_lacking_one_is_empty(tmp_path):
    frame = orchard()[["water", "harvest"]].rename(columns={"water": "=1+1"})
    written = as_written(analysed(frame, models=RIDGE).model, frame[:3], tmp_path)
    assert set(written.reason_1) == {"'=1+1"}
    assert written.reason_2.isna().all() and (written.effect_2 == 0).all()


def test_a_model_of_an_earlier_release_says_that_it_must_be_built_again():
    model = reporter.load(FIXTURES / "format-2" / "study")
    with pytest.raises(reporter.InputError, match="Build it again"):
        model.explain(pd.DataFrame(None, index=[0], columns=model.feature_names_in_))


@pytest.mark.parametrize("scale", [1, 1e-3, 12_345])
def test_the_worked_example_adds_up_as_it_is_shown(scale):
    report = analysed(orchard().assign(harvest=lambda rows: rows.harvest * scale), models=RIDGE)
    table = report.html.split("got its estimate")[1].split("</table>")[0]
    shown = [Markup(cell).striptags() for cell in re.findall(r'<td class="n">(.*?)</td>', table)]
    *parts, estimate = (float(text.replace(",", "").replace("−", "-")) for text in shown)
    assert len(parts) >= 3 and sum(parts) == approx(estimate, rel=1e-12)
    assert estimate == approx(np.quantile(orchard().harvest * scale, 0.9), rel=0.05)
