"""What a series' past says, against plain pandas and against series with a known continuation."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from reporter.features.encoder import Encoder
from reporter.features.history.history import History
from reporter.features.history.smoothing import Smoothing
from reporter.features.matrix import Rows
from tests.support import decisions, walks

STEPS = np.arange(1, 13)
WAVE = np.sin(np.arange(108) * np.pi / 6)


def with_history(frame):
    decided = decisions(frame, "sales", split={"horizon": 12})
    resolved, series = decided.resolved, decided.split.plan.series
    encoder = Encoder(resolved.frame, resolved.study, resolved.table.spellings)
    rows = Rows(encoder.encode(resolved.frame), resolved.target_values.to_numpy(), encoder.features)
    return History(series, resolved.frame, rows).own_rows(resolved.frame, rows, seed=0), decided.split


def forecast(windows, seasons=(12,)):
    """Of the first entity."""
    first = np.zeros(12, dtype=int)
    return Smoothing(np.atleast_2d(windows)[None], seasons, horizon=12).outlook((first, first), STEPS).forecast


def test_the_simple_rules_are_those_of_a_planner():
    frame = walks()
    rows, _ = with_history(frame)
    later = frame.index >= 12 * 12
    end_of_last_year = frame[frame.date.dt.month == 12].set_index(
        [frame.date.dt.year[frame.date.dt.month == 12] + 1, "store"]
    )
    last_value = end_of_last_year.sales.reindex(pd.MultiIndex.from_arrays([frame.date.dt.year, frame.store]))
    assert rows.aside("last_value")[later] == approx(last_value[later].to_numpy())
    assert rows.aside("last_season")[later] == approx(frame.groupby("store").sales.shift(12)[later].to_numpy())


@settings(max_examples=10)
@given(st.integers(0, 1000), st.integers(1, 46), st.sampled_from([-3, 0, 50]))
def test_nothing_that_a_row_is_given_depends_on_a_target_after_its_cut_off(seed, cut_off, factor):
    frame = walks(5, seed=seed).assign(price=np.arange(240) % 7 / 2)
    frame = frame.sample(frac=0.9, random_state=seed)[lambda rows: (rows.store > "shop 0") | (rows.date > "2021-06")]
    rows, split = with_history(frame)
    changed, _ = with_history(frame.assign(sales=frame.sales.mask(split.periods > cut_off, factor * frame.sales)))
    steps = [feature.aside for feature in rows.features].index("steps")
    for before, after in ((rows.X, changed.X), (rows.rehearsals[:, -1], changed.rehearsals[:, -1])):
        knows_no_change = split.periods - before[:, steps] <= cut_off
        np.testing.assert_allclose(before[knows_no_change], after[knows_no_change])
        assert before[:, steps].max() <= 12


@pytest.mark.parametrize(
    "truth",
    [np.full(108, 7.0), 200 * np.exp(0.3 * WAVE), 5 * WAVE, 100 * 1.005 ** np.arange(108) * np.exp(0.2 * WAVE)],
    ids=["constant", "seasons as shares", "seasons around zero", "growth and seasons"],
)
def test_smoothing_continues_a_series_without_noise(truth):
    assert forecast(truth[:96]) == approx(truth[96:], abs=0.03 * np.abs(truth).max())


def test_smoothing_finds_no_season_in_noise_and_ignores_a_closure():
    noises = np.random.default_rng(0).normal(100, 10, (20, 96))
    noises[:, -1] = 0
    forecasts = np.array([forecast(noise) for noise in noises])
    assert forecasts.mean() == approx(100, abs=1.5)
    assert forecasts.std(axis=1).mean() < 1.5  # the plain mean of each month's eight values would vary by 3.5


def test_smoothing_by_the_log_still_gives_the_mean():
    windows = np.random.default_rng(0).lognormal(0, 0.6, (60, 96))
    assert np.mean([forecast(window, seasons=()) for window in windows]) == approx(np.exp(0.18), rel=0.04)


def test_a_noisy_entity_borrows_the_season_of_the_others():
    random = np.random.default_rng(0)
    misses = []
    for _ in range(10):
        windows = 10 * WAVE[:96] + random.normal(size=(20, 96)) * np.array([15, *[1] * 19])[:, None]
        misses.append([np.std(forecast(known) - 10 * WAVE[96:]) for known in (windows, windows[:1])])
    with_others, alone = np.mean(misses, axis=0)
    assert with_others < 0.7 * alone
