"""Which rows a model has seen, and how far a mean strays by luck."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from reporter.features.matrix import Feature, Rows
from reporter.predict.record.fingerprints import fingerprints_of, remember_rows
from reporter.predict.record.luck import measure_luck

FEATURES = tuple(Feature(name, name, "number") for name in "abc")


def table(rows, seed, first_id=0, input_values=None, target_values=None):
    random = np.random.default_rng(seed)
    X = random.integers(input_values, size=(rows, 3)) if input_values else random.normal(size=(rows, 3))
    y = random.integers(target_values, size=rows) if target_values else random.normal(size=rows)
    return pd.DataFrame(X, columns=list("abc"), dtype=float).assign(y=y * 1.0, id=first_id + np.arange(rows) * 1.0)


def seen(old, new, has_ids=True):
    def parts(frame):
        return Rows(frame[list("abc")].to_numpy(), frame.y.to_numpy(), FEATURES), frame.id if has_ids else None

    old_rows, old_ids = parts(old)
    return remember_rows(old_rows, fingerprints_of(old_rows, old_ids)).among(fingerprints_of(*parts(new)))


SEEDS = st.integers(0, 10_000)
FEW_VALUES = st.sampled_from([None, 2, 5, 30])


@given(SEEDS, FEW_VALUES, FEW_VALUES, st.booleans())
def test_of_a_table_that_grew_just_the_old_rows_are_seen(seed, input_values, target_values, has_ids):
    old, new = (table(300, seed + at, 300 * at, input_values, target_values) for at in (0, 1))
    both = pd.concat([old, new]).sample(frac=1, random_state=seed)
    is_seen = seen(old, both, has_ids)
    # Without an identifier, a new row and its old twin cannot be told apart.
    compared = ["a", "b", "c", "y", "id"] if has_ids else ["a", "b", "c", "y"]
    assert sorted(both[compared][~is_seen].to_numpy().tolist()) == sorted(new[compared].to_numpy().tolist())


@given(SEEDS, FEW_VALUES, FEW_VALUES, st.booleans())
def test_of_a_new_month_none_is_seen_though_its_numbers_start_again(seed, input_values, target_values, has_ids):
    old, new = (table(300, seed + at, 0, input_values, target_values) for at in (0, 1))
    assert not seen(old, new, has_ids).any()


@pytest.mark.parametrize(
    ("column", "has_ids"), [("y", True), ("y", False), ("a", True), ("id", True)], ids=lambda value: str(value)
)
def test_a_corrected_row_is_still_seen(column, has_ids):
    old, new = table(300, 0), table(100, 1, first_id=5000)
    corrected = old[200:].assign(**{column: old[column] + 1000})
    assert seen(old, pd.concat([corrected, new]), has_ids).tolist() == [True] * 100 + [False] * 100


def test_the_same_things_with_new_values_are_new_rows():
    things = table(40, 0)
    months = [things.assign(y=table(40, seed).y) for seed in range(6)]
    assert not seen(pd.concat(months[:5]), months[5], has_ids=False).any()


def test_luck_finds_the_variance_of_crossed_ties():
    random, count = np.random.default_rng(0), 300
    months, shops = np.divmod(np.arange(count**2), count)
    values = random.normal(0, 2, count)[months] + random.normal(0, 1, count)[shops] + random.normal(0, 3, count**2)
    luck = measure_luck(values, np.ones(len(values)), {"month": months, "shop": shops})
    one_month = {"month": np.zeros(20), "shop": np.arange(20)}
    assert luck.variance_of_mean(np.ones(20), one_month) == approx(4 + (1 + 9) / 20, rel=0.15)


def test_a_tie_within_another_is_not_counted_twice():
    random, runs = np.random.default_rng(0), np.arange(60_000) // 10
    values = random.normal(0, 1, 6000)[runs]
    luck = measure_luck(values, np.ones(len(runs)), {"run": runs, "cut_off": runs // 5})
    one_cut_off = {"run": runs[:50], "cut_off": np.zeros(50)}
    assert luck.variance_of_mean(np.ones(50), one_cut_off) == approx(1 / 5, rel=0.15)


@given(SEEDS, st.integers(0, 250), st.integers(1, 400))
def test_a_window_that_moved_on_is_told_by_its_order_where_rows_are_alike(seed, dropped, added):
    old, new = (
        table(300, seed, input_values=2, target_values=3),
        table(added, seed + 1, input_values=2, target_values=3),
    )
    assert seen(old, pd.concat([old[dropped:], new]), has_ids=False).sum() == 300 - dropped


def test_two_sorted_months_share_no_rows():
    old, new = (table(900, seed, input_values=2, target_values=3).sort_values([*"abcy"]) for seed in (0, 1))
    assert not seen(old, new, has_ids=False).any()


def test_old_inputs_under_new_identifiers_with_new_targets_are_new_rows():
    old = table(300, 0)
    assert not seen(old, old.assign(id=old.id + 1000, y=old.y + 1)).any()
