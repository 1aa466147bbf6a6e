"""Which rows form a series, with which step, seasons, entities and horizon."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reporter import InputError
from tests.support import decisions, walks

PANEL = walks()


def series_of(frame, **split):
    return decisions(frame, "sales", split=split).split.plan.series


def in_parts(frame, **parts):
    return frame.assign(**{name: part(frame.date.dt) for name, part in parts.items()}).drop(columns="date")


def counted(name, first=1, frame=PANEL):
    return in_parts(frame).assign(**{name: frame.date.rank(method="dense") - 1 + first})


HOURS = walks(1, 24 * 40, "h")
FORMS = {
    "month starts": (PANEL, "month", (12,), 12),
    "month ends": (walks(step="ME"), "month", (12,), 12),
    "a short history": (walks(periods=17), "month", (), 4),
    "four weeks": (walks(step="28D"), "period", (13,), 3),
    "weeks": (walks(periods=120, step="W"), "week", (52,), 13),
    "days": (walks(1, 200, "D"), "day", (7,), 28),
    "working days": (walks(1, 200, "B"), "day", (7,), 28),
    "hours": (HOURS, "hour", (24, 168), 168),
    "a date and an hour": (
        in_parts(HOURS, day=lambda at: at.normalize(), hour=lambda at: at.hour),
        "hour",
        (24, 168),
        168,
    ),
    "a year and a month's name": (
        in_parts(PANEL, year=lambda at: at.year, month=lambda at: at.month_name()),
        "month",
        (12,),
        12,
    ),
    "a year and a quarter": (
        in_parts(walks(step="QS"), year=lambda at: at.year, qtr=lambda at: at.quarter),
        "quarter",
        (4,),
        4,
    ),
    "weeks as text": (in_parts(walks(1, 120, "W"), week=lambda at: at.strftime("%G W%V")), "week", (52,), 13),
    "decimal years": (in_parts(walks(1), time=lambda at: (at.year + (at.month - 1) / 12).round(3)), "month", (12,), 12),
    "two-digit years": (counted("year", first=40), "year", (), 3),
    "years in another language": (counted("vuosi", first=1970), "year", (), 3),
    "a counter of quarters": (counted("quarter"), "quarter", (4,), 4),
    "a counter without a name": (counted("k"), "period", (), 3),
    "gaps": (PANEL.sample(frac=0.8, random_state=0), "month", (12,), 12),
    "late starters": (PANEL[PANEL.index // 12 >= PANEL.index % 12 * 4], "month", (12,), 12),
    "a placeholder for a date": (
        PANEL.assign(date=PANEL.date.mask(PANEL.index == 40, "1900-01-01")),
        "month",
        (12,),
        12,
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_step_the_seasons_and_the_horizon(form):
    frame, *expected = FORMS[form]
    series = series_of(frame)
    assert [series.clock.unit, series.seasons, series.horizon] == expected
    assert series.keys == (("store",) if "store" in frame else ())


def test_two_columns_can_name_the_entity():
    frame = pd.concat([PANEL.assign(item="tea"), PANEL.assign(item="jam", sales=PANEL.sales / 3)])
    assert series_of(frame).keys == ("store", "item")


@pytest.mark.parametrize("name", ["dose", "setting"])
@pytest.mark.parametrize("seed", range(3))
def test_a_grid_of_doses_is_no_panel(name, seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"plot": np.repeat([f"p{at}" for at in range(30)], 10), name: np.tile(np.arange(1, 11), 30)})
    response = random.normal(20, 5, 30).repeat(10) * np.log1p(frame[name]) + random.normal(0, 9, 30).repeat(10)
    assert (
        decisions(frame.assign(sales=response + random.normal(size=300)), "sales").split.plan.settings.method != "time"
    )


def test_a_stated_counter_needs_no_proof():
    frame = counted("k").assign(sales=np.random.default_rng(0).normal(size=len(PANEL)))
    assert series_of(frame) is None
    assert series_of(frame, time="k").keys == ("store",)


@pytest.mark.parametrize("lag", [1, 3])
@pytest.mark.parametrize(
    "made",
    [lambda y: y, np.round, lambda y: y.rolling(3).mean(), lambda y: y.where(y.index > 200)],
    ids=["as it was", "rounded", "a moving mean", "filled late"],
)
def test_an_input_made_of_earlier_targets_limits_the_horizon(lag, made):
    frame = PANEL.assign(before=PANEL.groupby("store").sales.transform(lambda y: made(y.shift(lag))))
    series = series_of(frame.sample(frac=1, random_state=0))
    assert (series.horizon, series.lagged_input) == (lag, "before")
    with pytest.raises(InputError, match=f"Set `horizon = {lag}`"):
        series_of(frame, horizon=6)


def test_an_input_that_moves_with_the_target_or_is_a_year_old_leaves_the_horizon_alone():
    visits = PANEL.sales / 9 + np.random.default_rng(0).normal(0, 0.1, len(PANEL))
    assert series_of(PANEL.assign(visits=visits, last_year=PANEL.groupby("store").sales.shift(12))).horizon == 12


def test_a_column_that_the_study_leaves_out_names_no_entity():
    frame = PANEL.assign(store=PANEL.groupby("date").sales.rank(method="first"), number=PANEL.index % 12)
    decided = decisions(frame, "sales", columns={"store": {"available": False}})
    assert decided.split.plan.series.keys == ("number",)


def test_what_only_looks_like_time_makes_no_series():
    days = walks(1, 150, "D")
    assert series_of(in_parts(days, month=lambda at: at.month, day=lambda at: at.day)) is None
    assert series_of(counted("year built", first=1970)) is None
    assert series_of(counted("floor")) is None
    orders = walks(5, 200, "D").assign(store=np.random.default_rng(0).integers(0, 300, 1000))
    assert series_of(orders, entities=["store"]) is None


@pytest.mark.parametrize("slip", ["1900-01-01", "2029-06-01"])
def test_one_mistyped_date_does_not_move_the_ends(slip):
    series = series_of(PANEL.assign(date=PANEL.date.mask(PANEL.index == 40, slip)))
    assert (series.periods, series.strays, series.clock.labels(np.array([47]))) == (48, 1, ["Dec 2023"])


def test_a_large_test_share_and_dropped_rows_leave_room_for_the_folds():
    assert len(decisions(PANEL, "sales", split={"test_share": 0.4}).split.folds) == 2
    frame = PANEL.assign(last_year=PANEL.groupby("store").sales.shift(12))
    series = decisions(frame, "sales", table={"drop_incomplete": True}).split.plan.series
    assert (series.periods, series.horizon) == (36, 9)


def test_a_horizon_that_cannot_be_tested_is_refused():
    with pytest.raises(InputError, match="to 15 or less"):
        series_of(PANEL, horizon=16)
    with pytest.raises(InputError, match="needs a series"):
        series_of(PANEL.drop(columns="date"), horizon=2)


@settings(max_examples=15)
@given(st.integers(8, 90), st.floats(0, 1), st.sampled_from([None, 2, 9]))
def test_no_row_is_fitted_after_the_cut_off_of_a_row_that_is_scored(periods, reach, folds):
    horizon = max(int(reach * ((periods - 1) // 3)), 1)
    split = decisions(walks(4, periods), "sales", split={"horizon": horizon, "folds": folds}).split
    for fitted, scored in (*split.folds_in_the_table, (split.train, split.test)):
        steps = split.periods[scored] - split.units[scored]
        assert split.periods[fitted].max() == split.units[scored].min()
        assert set(steps) == set(range(1, horizon + 1))
