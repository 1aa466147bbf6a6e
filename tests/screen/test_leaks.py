import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import ROOT, decisions, orchard

BASE = orchard(600)
Y = BASE.harvest
RANDOM = np.random.default_rng(3)
PART, UNITS = (Y * RANDOM.uniform(0.1, 0.6, 600)).round(2), RANDOM.integers(1, 40, 600)
SHARE = RANDOM.choice([0, 0.1, 0.25], 600)


def left_out(frame, target="harvest", **stated):
    study = decisions(frame, target, **stated).resolved.study
    return set(study.with_role("dropped"))


PLANTED = {
    "copy": ({"a": Y}, {"a"}),
    "two copies": ({"a": Y, "b": -Y}, {"a", "b"}),
    "rounded multiple": ({"a": (Y * 0.07).round(1)}, {"a"}),
    "log": ({"a": np.log(Y).round(3)}, {"a"}),
    "falling function": ({"a": 1e4 / Y}, {"a"}),
    "copy with gaps": ({"a": Y.where(RANDOM.random(600) < 0.6)}, {"a"}),
    "copy with slips": ({"a": Y.where(np.arange(600) % 100 > 0, 5000)}, {"a"}),
    "two parts": ({"a": PART, "b": Y - PART}, {"a", "b"}),
    "rounded parts": ({"a": PART.round(), "b": (Y - PART).round()}, {"a", "b"}),
    "three parts": ({"a": PART, "b": 20.0 * UNITS, "c": Y - PART - 20 * UNITS}, {"a", "b", "c"}),
    "difference of large amounts": ({"a": 1000 * PART + Y, "b": 1000 * PART}, {"a", "b"}),
    "rate times units": ({"kilos per tree": (Y / UNITS).round(2), "trees": UNITS}, {"kilos per tree"}),
    "unnamed rate": ({"a": (Y / UNITS).round(3), "b": UNITS}, {"a"}),
    "rate of an old column": ({"kilos per litre": (Y / BASE.wind).round(2)}, {"kilos per litre"}),
    "factors alike": ({"a": Y / PART, "b": PART}, {"a", "b"}),
    "discount in percent": (
        {"unit price": Y / UNITS / (1 - SHARE), "b": UNITS, "discount": 100 * SHARE},
        {"unit price"},
    ),
    "rate with a discount": ({"unit price": Y / UNITS / (1 - SHARE), "b": UNITS, "c": SHARE}, {"unit price"}),
}


@pytest.mark.parametrize("kind", PLANTED)
def test_a_planted_leak_is_left_out(kind):
    columns, culprits = PLANTED[kind]
    assert left_out(BASE.assign(**columns)) == culprits


def test_a_rating_under_other_labels_is_a_leak():
    stars = pd.qcut(Y, 5, labels=False)
    assert left_out(BASE.assign(harvest=stars, word=stars.map(dict(enumerate("qwert"))))) == {"word"}


def test_a_leak_is_found_among_hundreds_of_columns():
    noise = pd.DataFrame(RANDOM.normal(size=(600, 500))).add_prefix("v")
    assert left_out(pd.concat([BASE, noise], axis=1).assign(a=PART, b=Y - PART)) == {"a", "b"}


@pytest.mark.parametrize("leak", [UNITS + 1, (UNITS * 1.1).round()])
def test_a_shifted_count_is_not_taken_for_last_years_value(leak):
    assert left_out(BASE.assign(harvest=UNITS, a=leak)) == {"a"}


def test_a_stay_is_the_gap_between_two_dates():
    arrival = pd.Timestamp("2020-01-01") + pd.to_timedelta(RANDOM.integers(0, 3000, 600), "D")
    assert left_out(BASE.assign(harvest=UNITS, came=arrival, went=arrival + pd.to_timedelta(UNITS, "D"))) == {
        "came",
        "went",
    }


def test_only_allow_leak_keeps_it():
    frame = BASE.assign(a=Y)
    assert left_out(frame, columns={"a": {"role": "numeric", "available": True}}) == {"a"}
    made = decisions(frame, columns={"a": {"role": "dropped", "allow_leak": True}})
    assert (made.resolved.study.columns["a"].role, made.screening.leaks[0].outcome) == ("numeric", "allowed")


def test_dropping_one_part_clears_the_other():
    assert left_out(BASE.assign(a=PART, b=Y - PART), columns={"a": {"role": "dropped"}}) == {"a"}


def test_a_formula_of_the_only_columns_is_kept_and_called_so():
    made = decisions(pd.DataFrame({"a": PART, "b": Y - PART, "harvest": Y}))
    assert not made.resolved.study.with_role("dropped")
    assert made.screening.leaks[0].outcome == "formula"


@pytest.mark.parametrize(("drift", "decimals"), [(0.3, 1), (1.0, 0)])
def test_last_years_value_stays_with_a_caution(drift, decimals):
    levels = (RANDOM.uniform(40, 900, (30, 1)) + RANDOM.normal(0, drift, (30, 21)).cumsum(axis=1)).round(decimals)
    frame = BASE.assign(harvest=levels[:, 1:].ravel(), last=levels[:, :-1].ravel())
    found = decisions(frame).screening
    assert (found.leaks, list(found.dominant)) == ((), ["last"])


def test_a_target_that_always_grows_leaks_from_neither_its_past_nor_the_date():
    levels = (100 + RANDOM.uniform(0.5, 3, 601).cumsum()).round(1)
    frame = BASE.assign(harvest=levels[1:], last=levels[:-1], day=pd.date_range("2020-01-01", periods=600))
    assert decisions(frame).screening.leaks == ()


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.integers(30, 500), st.sampled_from([0.5, 2.0, 10.0]))
def test_a_strong_honest_signal_is_no_leak(seed, rows, noise):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.integers(1, 100, (rows, 4)), columns=list("abcd"))
    assert (
        decisions(frame.assign(harvest=3 * frame.a + 2 * frame.b + random.normal(0, noise, rows))).screening.leaks == ()
    )


def test_a_target_of_mostly_zeros_is_no_formula():
    assert decisions(BASE.assign(harvest=Y.where(np.arange(600) % 50 == 0, 0))).screening.leaks == ()


def test_ames_has_no_leak_until_one_is_planted():
    ames = pd.read_csv(ROOT / "data" / "ames.csv", keep_default_na=False)
    assert decisions(ames, "SalePrice").screening.leaks == ()
    assert left_out(ames.assign(ppsf=(ames.SalePrice / ames["Gr Liv Area"]).round(2)), "SalePrice") == {"ppsf"}
    assert left_out(ames.assign(ppsf=(ames.SalePrice / ames["Gr Liv Area"]).round()), "SalePrice") >= {"ppsf"}
