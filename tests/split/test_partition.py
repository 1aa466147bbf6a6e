import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.model_selection import KFold, train_test_split

from reporter import InputError
from tests.support import decisions, orchard


def held_out(frame, column="wind", **stated):
    made = decisions(frame, **stated)
    return set(made.resolved.table.frame[column].iloc[made.split.test])


def sides(made, column):
    values, split = made.resolved.table.frame[column].to_numpy(), made.split
    yield values[split.train], values[split.test]
    yield from ((values[split.tuning[train]], values[split.tuning[validation]]) for train, validation in split.folds)


@pytest.mark.parametrize("shuffle", [False, True])
def test_random_is_scikit_learns(shuffle):
    split = decisions(orchard(), split={"method": "random", "seed": 7, "shuffle": shuffle}).split
    train, test = train_test_split(np.arange(400), test_size=0.2, random_state=7)
    np.testing.assert_array_equal(split.train, train)
    np.testing.assert_array_equal(split.test, test)
    np.testing.assert_equal(
        split.folds, list(KFold(5, shuffle=shuffle, random_state=7 if shuffle else None).split(train))
    )


@pytest.mark.parametrize("key", ["tree_id", "reading"])
def test_rows_keep_their_side_when_the_table_is_sorted_or_grows(key):
    frame = orchard(2000).assign(**{key: np.arange(2000) * (7 if key == "tree_id" else 0.37)})
    before = held_out(frame[:1500], key)
    assert len(before) == 300
    assert held_out(frame[:1500].sort_values("harvest").iloc[:, ::-1], key) == before
    assert len(before & held_out(frame, key)) >= 0.93 * len(before)


def test_dropping_a_column_keeps_the_test_rows():
    assert held_out(orchard()) == held_out(orchard(), columns={"water": {"role": "dropped"}})


def test_a_copy_goes_with_its_original_even_under_a_new_number():
    frame = pd.concat([orchard(), orchard()[:150]]).assign(id=range(550), mark=lambda rows: rows.water + rows.sun / 1e4)
    assert all(not set(train) & set(test) for train, test in sides(decisions(frame), "mark"))


def test_equal_inputs_are_natural_with_few_combinations():
    made = decisions(orchard()[["soil", "harvest"]])
    assert len(made.split.test) == 80
    assert all(set(train) == set(test) for train, test in sides(made, "soil"))


@settings(max_examples=10)
@given(st.integers(10, 120), st.integers(0, 1000))
def test_an_entity_stays_on_one_side(entities, seed):
    made = decisions(orchard().assign(patient=np.arange(400) % entities), split={"seed": seed})
    assert made.resolved.study.split.method == "group"
    assert all(len(test) and not set(train) & set(test) for train, test in sides(made, "patient"))


SERIES = {
    "daily": {"when": pd.date_range("2020-01-01", periods=400)},
    "weekdays": {"when": pd.bdate_range("2020-01-01", periods=400)},
    "monthly": {"when": pd.date_range("1990-01-01", periods=400, freq="MS")},
    "hours of each day": {"when": pd.date_range("2020-01-01", periods=50).repeat(8)},
    "yearly panel": {"year": np.tile(np.arange(2000, 2020), 20), "store_id": np.arange(20).repeat(20)},
    "two keys": {
        "year": np.tile(np.arange(2000, 2010), 40),
        "land": np.arange(20).repeat(20),
        "sex": np.tile(np.repeat(["f", "m"], 10), 20),
    },
    "short panel": {"year": np.tile(np.arange(2000, 2004), 100), "store_id": np.arange(100).repeat(4)},
}


@pytest.mark.parametrize("kind", SERIES)
def test_a_regular_series_is_tested_on_later_dates(kind):
    made = decisions(orchard().assign(**SERIES[kind]).sample(frac=1, random_state=0))
    assert made.resolved.study.split.method == "time"
    assert all(train.max() < test.min() for train, test in sides(made, next(iter(SERIES[kind]))))


@pytest.mark.parametrize("levels", [3, 40])
def test_a_time_column_of_words_is_refused(levels):
    frame = orchard().assign(season=[f"season {chr(65 + row % levels)}" for row in range(400)])
    with pytest.raises(InputError, match="“season” holds words"):
        decisions(frame, split={"time": "season"})


def test_a_year_and_a_month_make_one_date():
    months = pd.date_range("2020-01-01", periods=40, freq="MS").repeat(10)
    made = decisions(orchard().assign(year=months.year, month=months.strftime("%b")))
    assert made.resolved.study.split.method == "time"
    assert months[made.split.train].max() < months[made.split.test].min() == pd.Timestamp("2022-09-01")


@pytest.mark.parametrize("days", [30, 400, 2000])
def test_scattered_dates_are_no_series(days):
    random = np.random.default_rng(0)
    when = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, days, 400), "D")
    split = decisions(orchard().assign(when=when, year_built=random.integers(1990, 2000, 400))).resolved.study.split
    assert (split.method, split.time) == ("stable", "when")


@pytest.mark.parametrize(("days", "clusters"), [(10, 20), (20, 4), (1000, 34)])
def test_dates_are_resampled_in_blocks_only_if_that_leaves_enough(days, clusters):
    frame = orchard(10 * days).assign(day=pd.date_range("2020-01-01", periods=days).repeat(10))
    split = decisions(frame).split
    assert len(set(split.clusters(split.test))) == clusters
