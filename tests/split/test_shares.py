"""Splits of classes keep their shares, and still keep together what belongs together."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter import InputError
from reporter.split.shares import with_even_shares
from tests.support import customers, decisions


@given(st.lists(st.integers(5, 200), min_size=2, max_size=6), st.integers(0, 100))
def test_any_stretch_has_the_mix_of_the_whole(counts, seed):
    classes = np.repeat(np.arange(len(counts)), counts)
    units = with_even_shares(np.random.default_rng(seed).integers(2**62, size=len(classes)), classes)
    last_fifth = classes[np.argsort(units)][-(len(classes) // 5) :]
    assert np.abs(np.bincount(last_fifth, minlength=len(counts)) - np.array(counts) / 5).max() < 3


def test_the_classes_take_no_regular_turns():
    classes = np.arange(2000) % 2
    in_order = classes[np.argsort(with_even_shares(np.random.default_rng(0).integers(2**62, size=2000), classes))]
    assert 0.45 < in_order[::2].mean() < 0.55


@pytest.mark.parametrize("method", ["stable", "random", "group"])
def test_a_rare_class_is_on_every_side(method):
    frame = customers(1000).assign(customer_id=np.arange(1000) // 2, churn=np.arange(1000) % 40 == 0)
    frame = frame if method == "group" else frame.drop(columns="customer_id")
    split = decisions(frame, "churn", split={"method": method}).split
    sides = [split.test, *(fold.validation for fold in split.folds_in_the_table)]
    assert np.abs(np.array([frame.churn[side].sum() for side in sides]) - [5, 4, 4, 4, 4, 4]).max() <= 1
    if method == "group":
        assert not set(frame.customer_id[split.test]) & set(frame.customer_id[split.train])


def test_rows_keep_their_side_when_the_table_is_sorted_or_grows():
    frame = customers(1200)
    before = set(decisions(frame[:1000], "churn").split.test)
    shuffled = frame[:1000].sample(frac=1, random_state=0)
    assert set(shuffled.index[decisions(shuffled, "churn").split.test]) == before
    assert len(before & set(decisions(frame, "churn").split.test)) > 0.9 * len(before)


def test_a_panel_is_split_by_time_but_not_forecast():
    frame = customers(480).assign(month=pd.date_range("2022-01-01", periods=24, freq="MS").repeat(20))
    split = decisions(frame.assign(shop=[f"shop {at}" for at in range(20)] * 24), "churn").split
    assert (split.plan.settings.method, split.plan.series) == ("time", None)
    assert frame.month[split.train].max() < frame.month[split.test].min()


def test_a_class_that_comes_only_late_is_refused():
    frame = customers(400).assign(day=pd.date_range("2022-01-01", periods=400))
    frame.loc[390:, "churn"] = "paused"
    with pytest.raises(InputError, match="Too few rows of the class “paused” are left to learn from"):
        decisions(frame, "churn")


def test_a_sample_grows_for_a_rare_class_and_keeps_its_share(small_samples):
    frame = customers(9000).assign(churn=np.arange(9000) % 50 == 0)
    split = decisions(frame, "churn").split
    assert (len(split.tuning), frame.churn[split.tuning].sum()) == (1800, pytest.approx(36, abs=1))


def test_a_few_missing_dates_keep_the_split_by_time_and_a_date_of_leaving_makes_none():
    frame = customers(600).assign(day=pd.date_range("2022-01-01", periods=600))
    with_gaps, of_leaving = frame.day.mask(frame.index % 60 == 7), frame.day.where(frame.churn == "no")
    assert decisions(frame.assign(day=with_gaps), "churn").split.plan.settings.method == "time"
    assert decisions(frame.assign(day=of_leaving), "churn").split.plan.settings.method == "stable"


@pytest.mark.parametrize("unit", ["D", "W"])
def test_a_date_that_a_lapse_was_cut_from_does_not_date_the_rows(unit):
    frame, ago = customers(900), np.random.default_rng(0).integers(0, 40, 900)
    frame["last_order"] = pd.Timestamp("2024-01-01") - pd.to_timedelta(ago, unit)
    assert decisions(frame.sort_values("churn"), "churn").split.plan.settings.time == "last_order"
    settings = decisions(frame.assign(churn=np.where(ago > 25, "yes", "no")), "churn").split.plan.settings
    assert (settings.method, settings.time) == ("stable", None)


def test_the_training_rows_settle_which_class_is_the_rarer():
    late = np.arange(500) >= 400
    frame = customers(500).assign(day=pd.date_range("2022-01-01", periods=500))
    frame["churn"] = np.where((np.arange(500) % 5 < 2) | late & (np.arange(500) % 20 > 0), "left", "stayed")
    assert (frame.churn == "left").mean() > 0.5
    assert decisions(frame, "churn").resolved.study.target.positive == "left"
