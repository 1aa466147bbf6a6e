"""Effects and shapes, against textbook least squares and against tables with a known answer."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tests.support import analysed, birds, classified, customers, decisions, orchard, text_of, true_chances, walks

RIDGE = {"names": ["ridge"]}


def effects_of(report):
    return {(effect.column, effect.level): effect for effect in report.effects}


def textbook(X, y, clusters=None):
    """The coefficients after the constant's, with HC3 or cluster-robust standard errors."""
    X = np.column_stack([np.ones(len(X)), X]).astype(float)
    bread = np.linalg.inv(X.T @ X)
    coefficients = bread @ X.T @ y
    residuals = y - X @ coefficients
    if clusters is None:
        scores = X * (residuals / (1 - np.diag(X @ bread @ X.T)))[:, None]
    else:
        scores = pd.DataFrame(X * residuals[:, None]).groupby(clusters).sum().to_numpy()
    return coefficients[1:], np.sqrt(np.diag(bread @ scores.T @ scores @ bread))[1:]


def pay(rows=500, seed=0):
    random = np.random.default_rng(seed)
    years, is_woman = random.integers(0, 30, rows), random.random(rows) < 0.4
    salary = 2000 + 40 * years - 400 * is_woman + random.normal(0, 100 + 10 * years)
    return pd.DataFrame({"years": years, "sex": np.where(is_woman, "F", "M"), "pay": salary.round()})


def test_they_equal_least_squares_with_robust_errors():
    frame = orchard().assign(harvest=lambda rows: rows.harvest + rows.water * np.sin(rows.index))
    effects, train = effects_of(analysed(frame, models=RIDGE)), frame.iloc[decisions(frame).split.train]
    levels = [level for _, level in effects if level]
    X = np.column_stack([train[["water", "sun", "wind"]], *(train.soil == level for level in levels)])
    keys = [("water", None), ("sun", None), ("wind", None), *(("soil", level) for level in levels)]
    assert {effects[key].reference for key in keys[3:]} == {train.soil.mode()[0]}
    for key, size, error in zip(keys, *textbook(X, train.harvest.to_numpy()), strict=True):
        assert effects[key].size == approx(size)
        assert (effects[key].high - effects[key].low) / 2 == approx(1.97 * error, rel=0.01)


def test_the_rows_of_an_entity_count_as_one():
    random = np.random.default_rng(0)
    patient = np.arange(600) // 10
    dose, weight = random.normal(size=60)[patient], random.normal(size=600)
    response = 5 * dose + weight + 3 * random.normal(size=60)[patient] + random.normal(size=600)
    frame = pd.DataFrame({"patient": patient, "dose": dose, "weight": weight, "y": response})
    effect, train = (
        effects_of(analysed(frame, "y", models=RIDGE))["dose", None],
        frame.iloc[decisions(frame, "y").split.train],
    )
    _, (clustered, _) = textbook(train[["dose", "weight"]], train.y.to_numpy(), train.patient.to_numpy())
    _, (by_row, _) = textbook(train[["dose", "weight"]], train.y.to_numpy())
    assert 2 * by_row < clustered
    assert effect.high - effect.size == approx(2.15 * clustered, rel=0.06)


@pytest.mark.parametrize(
    "spelling", [{"F": "F", "M": "M"}, {"F": 1, "M": 0}, {"F": 20, "M": 10}, {"F": "good", "M": "poor"}]
)
@pytest.mark.parametrize("model", ["linear", "ridge"])
def test_a_column_of_two_levels_shows_its_whole_gap(spelling, model):
    frame = pay(2000).replace({"sex": spelling}).infer_objects()
    report = analysed(frame, "pay", models={"names": [model]})
    (effect,) = (effect for effect in report.effects if effect.column == "sex")
    (coefficient,) = (one for one in report.coefficients.features if one.column == "sex")
    expected = (str(spelling["F"]), str(spelling["M"]), approx(-400, abs=30))
    assert (effect.level, effect.reference, effect.size) == expected
    assert (coefficient.level, coefficient.against, coefficient.at[1]) == expected
    assert report.coefficients.model == model


def test_on_a_log_scale_they_are_also_in_per_cent():
    frame = pay().assign(pay=lambda rows: 1000 * 1.05**rows.years * np.exp(np.sin(rows.index) / 20))
    report = analysed(frame, "pay", models={"names": ["ridge_log"]})
    percent = effects_of(report)["years", None].percent
    assert percent.low < 5 < percent.high < 5.1
    assert report.coefficients.scale == "log"
    assert report.coefficients.features[0].at[1] == approx(np.log(1.05) * frame.years.std(), rel=0.03)
    assert f"+{percent.size:.2f}%" in text_of(report) and "which is the chosen model" in text_of(report)


def test_an_effect_that_hangs_on_three_rows_is_also_given_without_them():
    frame = pay().assign(size=lambda rows: 10 + np.sin(rows.index * 1.7))
    frame["pay"] += 300 * frame["size"]
    train = decisions(frame, "pay", split={"method": "random"}).split.train
    frame.loc[train[:3], ["size", "pay"]] = [[25, 900], [24, 9000], [26, 1000]]
    report = analysed(frame, "pay", models=RIDGE, split={"method": "random"})
    effects, others = effects_of(report), frame.iloc[train[3:]]
    sizes, errors = textbook(np.column_stack([others["size"], others.years, others.sex == "F"]), others.pay.to_numpy())
    without = effects["size", None].without_extremes
    assert effects["size", None].size < 150
    assert without.size == approx(sizes[0])
    assert without.high - without.size == approx(1.97 * errors[0], rel=0.02)
    assert f"Without three extreme rows it is +{sizes[0]:.0f}" in text_of(report)
    assert effects_of(analysed(pay(), "pay", models=RIDGE))["years", None].without_extremes is None


def test_the_lead_can_be_quoted():
    frame = orchard().assign(water=lambda rows: rows.water * 100)
    report = analysed(frame, models=RIDGE, about_target={"unit": "$"}, columns={"water": {"unit": "litres"}})
    effect = effects_of(report)["water", None]
    assert (effect.size, effect.step) == (approx(0.03, rel=0.02), 1000)
    size, low, high = (f"${1000 * value:.1f}0" for value in (effect.size, effect.low, effect.high))
    assert f"is 1,000 litres higher, “harvest” is {size} higher on average (between {low} and {high})" in text_of(
        report
    )


def test_a_total_stands_for_its_parts_and_no_other_effect_moves():
    frame = orchard(800).assign(rain=lambda rows: (rows.water * (0.5 + np.sin(rows.index) / 2)).round(2))
    frame = frame.assign(hose=frame.water - frame.rain)
    report = analysed(frame, models=RIDGE, split={"method": "random"})
    effects, without = effects_of(report), effects_of(analysed(frame.drop(columns="hose"), split={"method": "random"}))
    assert sorted(effects["water", None].together_with) == ["hose", "rain"] == sorted(report.effects_fit.counted_with)
    assert effects["water", None].size == approx(3, abs=0.05)
    assert effects["sun", None].size == approx(without["sun", None].size)
    assert "Cannot be told apart from" in text_of(report)


def test_a_state_is_compared_by_all_its_cities():
    frame = orchard(900)
    city = frame.index % 3
    frame = frame.assign(
        town=frame.soil + city.astype(str), harvest=frame.harvest + 3 * (city - 1) * (frame.soil == "clay")
    )
    effects = effects_of(analysed(frame, models=RIDGE, report={"segments": ["soil"]}))
    bonus = {"clay": 0, "loam": 25, "sand": 10}
    of_soil = [effect for (column, _), effect in effects.items() if column == "soil"]
    assert [one.size for one in of_soil] == [
        approx(bonus[one.level] - bonus[one.reference], abs=1.2) for one in of_soil
    ]
    assert [one.together_with for one in of_soil] == [["town"], ["town"]]


def test_inputs_that_nearly_tell_each_other_are_named():
    frame = orchard().assign(gauge=lambda rows: rows.water + np.sin(rows.index))
    effects = effects_of(analysed(frame, models=RIDGE))
    assert (effects["water", None].overlaps, effects["sun", None].overlaps) == (["gauge"], [])


def test_columns_that_measure_the_same_thing_also_get_their_joint_effect():
    frame, split = orchard().assign(gauge=lambda rows: rows.water + 3 * np.sin(rows.index)), {"method": "random"}
    report = analysed(frame, models=RIDGE, split=split)
    alone = effects_of(analysed(frame.drop(columns="gauge"), models=RIDGE, split=split))["water", None]
    joint = effects_of(report)["water", None].joint
    assert (joint.columns, joint.size, joint.high) == (["gauge"], approx(alone.size), approx(alone.high, rel=0.001))
    assert "water: 1 more, with “gauge” moving along" in text_of(report)


@pytest.mark.parametrize("slips", [1, 3, 20])
def test_a_tie_with_a_few_slips_leaves_the_weightiest_input_its_effect(slips):
    random = np.random.default_rng(slips)
    schooling, experience = random.integers(8, 19, 600), random.integers(0, 40, 600)
    frame = pd.DataFrame({"schooling": schooling, "experience": experience, "age": schooling + experience + 6})
    frame.loc[: slips - 1, "age"] += 1
    frame["pay"] = 1000 + 200 * schooling + 5 * experience + random.normal(0, 100, 600)
    report = analysed(frame, "pay", models=RIDGE)
    joint = effects_of(report)["schooling", None].joint
    (moving,) = joint.columns
    # Where age stays, a year more of schooling is a year less of experience.
    assert joint.low < {"age": 200, "experience": 195}[moving] < joint.high < joint.low + 10
    assert f"schooling: 1 more, with “{moving}” moving along" in text_of(report)


def test_a_column_that_would_not_loosen_a_near_tie_stays_equal():
    frame = orchard().assign(gauge=lambda rows: rows.water + 0.2 * rows.wind + 0.1 * np.sin(rows.index))
    frame["meter"] = frame.water + 0.1 * np.cos(frame.index)
    joints = [effect.joint for effect in analysed(frame, models=RIDGE).effects if effect.joint]
    assert [len(joint.columns) for joint in joints] == [2]
    assert "wind" not in joints[0].columns


def test_in_a_series_two_trends_make_no_effect():
    random = np.random.default_rng(1)
    frame = walks(stores=4, periods=100).assign(promo=random.integers(0, 2, 400))
    period = np.arange(400) // 4
    frame = frame.assign(index=period + random.normal(size=400), sales=frame.sales + 5 * period + 80 * frame.promo)
    report = analysed(frame, "sales", models=RIDGE)
    effects = effects_of(report)
    assert report.effects_fit.is_of_changes and set(effects) == {("promo", "1"), ("index", None)}
    assert effects["promo", "1"].size == approx(80, abs=4)
    assert not effects["index", None].is_clear


def test_for_classes_they_are_changes_in_the_chance():
    frame = customers(6000)
    effect = effects_of(classified(frame))["calls", None]
    chances = true_chances(frame)
    assert (effect.of_class, effect.size) == ("yes", approx((1.5 * chances * (1 - chances)).mean(), abs=0.015))
    assert effects_of(classified(birds(), "kind"))["wing", None].of_class in ("kind A", "kind C")


def test_with_more_columns_than_rows_the_weightiest_are_adjusted_for():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 110))).add_prefix("n")
    report = analysed(orchard(100).join(noise), models=RIDGE)
    effect = effects_of(report)["water", None]
    assert effect.low < 3 < effect.high and report.effects_fit.left_out > 90


def test_no_effect_names_a_person_or_a_rare_level():
    frame = orchard().assign(grower=["Mary Smith", "John Miller", "Anna Weber", "Paul Jones"] * 100)
    frame.loc[:2, "soil"] = "quarry"
    report = analysed(frame.assign(harvest=frame.harvest + 50 * (frame.index % 4)), report={"segments": ["grower"]})
    assert not any(word in report.json + report.html for word in ("Smith", "Miller", "Weber", "Jones", "quarry"))
    assert "There is no breakdown by “grower”" in text_of(report)


def test_a_shape_has_the_levels_that_matter_and_months_in_order():
    random = np.random.default_rng(0)
    towns = [f"town {number}" for number in range(40)]
    months = pd.date_range("2020-01-01", periods=12, freq="MS").strftime("%b").tolist()
    frame = pd.DataFrame(
        {"town": random.choice([*towns, *towns, "capital"], 3000), "month": random.choice(months, 3000)}
    )
    y = 3000 * (frame.town == "capital") + 100 * frame.month.isin(["Jul", "Aug"]) + random.normal(0, 10, 3000)
    shapes = {one.column: one for one in analysed(frame.assign(y=y), "y", models=RIDGE).drivers.effects}
    assert (shapes["town"].values[-1], shapes["town"].other_levels) == ("capital", 29)
    assert shapes["month"].values == months


def test_a_date_whose_season_matters_shows_its_months():
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.random.default_rng(0).integers(0, 1400, 400), "D")
    frame = orchard().assign(picked=days, harvest=lambda rows: rows.harvest + 200 * (days.month == 7))
    (shape,) = (one for one in analysed(frame, models=RIDGE).drivers.effects if one.column == "picked")
    assert (shape.values[0], shape.values[np.argmax(shape.predictions)]) == ("January", "July")
