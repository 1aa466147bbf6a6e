import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reporter.screen.bands import are_bands
from tests.support import ROOT, analysed, decisions, orchard

BASE = orchard(600)
Y = BASE.harvest
RANDOM = np.random.default_rng(3)
PART, UNITS = (Y * RANDOM.uniform(0.1, 0.6, 600)).round(2), RANDOM.integers(1, 40, 600)
SHARE = RANDOM.choice([0, 0.1, 0.25], 600)
OWN = np.random.default_rng(4)
SIZE, FEE, AGENT = OWN.uniform(1, 3, 600), OWN.integers(10, 90, 600), OWN.integers(0, 25, 600)
SEVEN = {f"p{place}": OWN.gamma(2, 2, 600).round(2) for place in range(7)}
TOLL = np.where(OWN.random(600) < 0.1, FEE / 4, np.nan)


def left_out(frame, target="harvest", **stated):
    study = decisions(frame, target, **stated).resolved.study
    return set(study.with_role("dropped"))


PLANTED = {
    "copy": ({"a": Y}, {"a"}),
    "two copies": ({"a": Y, "b": -Y}, {"a", "b"}),
    "rounded multiple": ({"a": (Y * 0.07).round(1)}, {"a"}),
    "multiple rounded to a few whole numbers": ({"a": (Y / 10).round()}, {"a"}),
    "log": ({"a": np.log(Y).round(3)}, {"a"}),
    "falling function": ({"a": 1e4 / Y}, {"a"}),
    "copy with gaps": ({"a": Y.where(RANDOM.random(600) < 0.6)}, {"a"}),
    "copy with slips": ({"a": Y.where(np.arange(600) % 100 > 0, 5000)}, {"a"}),
    "two parts": ({"a": PART, "b": Y - PART}, {"a", "b"}),
    "rounded parts": ({"a": PART.round(), "b": (Y - PART).round()}, {"a", "b"}),
    "three parts": ({"a": PART, "b": 20.0 * UNITS, "c": Y - PART - 20 * UNITS}, {"a", "b", "c"}),
    "difference of large amounts": ({"a": 1000 * PART + Y, "b": 1000 * PART}, {"a"}),
    "rate times units": ({"kilos per tree": (Y / UNITS).round(2), "trees": UNITS}, {"kilos per tree"}),
    "unnamed rate": ({"a": (Y / UNITS).round(3), "b": UNITS}, {"a"}),
    "rate of an old column": ({"kilos per litre": (Y / BASE.wind).round(2)}, {"kilos per litre"}),
    "factors alike": ({"a": Y / PART, "b": PART}, {"a", "b"}),
    "discount in percent": (
        {"unit price": Y / UNITS / (1 - SHARE), "b": UNITS, "discount": 100 * SHARE},
        {"unit price"},
    ),
    "rate with a discount": ({"unit price": Y / UNITS / (1 - SHARE), "b": UNITS, "c": SHARE}, {"unit price"}),
    "eight parts": (SEVEN | {"rest": Y - sum(SEVEN.values())}, {*SEVEN, "rest"}),
    "a total of eight": (SEVEN | {"total": Y + sum(SEVEN.values())}, {"total"}),
    "a weighted total": (SEVEN | {"total": (0.4 * Y + 1.7 * sum(SEVEN.values()) + 9).round(2)}, {"total"}),
    "a part that is mostly empty": ({"a": PART, "b": Y - PART - np.nan_to_num(TOLL), "c": TOLL}, {"a", "b", "c"}),
    "rate to the nearest 25": ({"a": (Y / SIZE / 25).round() * 25, "b": SIZE.round(2)}, {"a"}),
    "rate cut down to tens": ({"a": Y / SIZE // 10 * 10, "b": SIZE}, {"a"}),
    "rate and a fee": ({"rate": ((Y - FEE) / UNITS).round(2), "b": UNITS, "fee": FEE}, {"rate"}),
    "rate and a fixed fee": ({"rate": ((Y - 50) / UNITS).round(2), "b": UNITS}, {"rate"}),
    "rate by agent": ({"a": (Y * (0.1 + AGENT / 100)).round(2), "b": AGENT}, {"a"}),
    "rates with no column for them": ({"a": (Y * (0.5 + SHARE)).round(2)}, {"a"}),
    "copy or zero": ({"a": Y.where(AGENT < 10, 0)}, {"a"}),
    "multiple or zero": ({"a": (Y / 5).round(2).where(AGENT < 20, 0)}, {"a"}),
    "copy in a few rows": ({"a": Y.where(AGENT < 2)}, {"a"}),
    "named bands": ({"a": pd.cut(Y, [0, 150, 200, 260, 999], labels=list("qwer")).astype(str)}, {"a"}),
    "numbered bands with slips": ({"a": pd.qcut(Y, 6, labels=False).where(np.arange(600) % 150 > 0, 2)}, {"a"}),
    "a flag above a limit": ({"a": np.where(Y > 230, "yes", "no")}, {"a"}),
    "filled above a limit": (
        {"a": PART.sample(frac=1, random_state=0).to_numpy() * np.where(Y > 220, 1, np.nan)},
        {"a"},
    ),
    "a word below a limit": ({"a": BASE.soil[::-1].reset_index(drop=True).where(Y > 190, "not needed")}, {"a"}),
    "copy or a placeholder": ({"a": Y.where(AGENT < 20, 1)}, {"a"}),
    "bands or pending": ({"a": pd.qcut(Y, 5, labels=list("qwert")).astype(str).where(AGENT > 2, "pending")}, {"a"}),
    "close rates": ({"a": (Y * np.take([1.19, 1.2, 1.21], AGENT % 3)).round(2)}, {"a"}),
    "rates in tiers": ({"a": (Y * np.where(Y > 210, 2, 3)).round(2)}, {"a"}),
    "rate by level and a fee": ({"a": (Y * BASE.soil.map({"clay": 1, "loam": 0.3, "sand": 3}) + 25).round(2)}, {"a"}),
    "fee by level": ({"a": Y + BASE.soil.map({"clay": 0, "loam": 7.5, "sand": 90})}, {"a"}),
    "a total that holds a product": (
        {"rate": SIZE.round(2), "b": 9.0 * FEE, "total": (Y * SIZE.round(2) + 9 * FEE).round(2)},
        {"total"},
    ),
    "a ratio": ({"gain": Y * SIZE, "price": SIZE}, {"gain"}),
    "a total with adjustments": ({"a": PART, "b": Y + PART + np.where(AGENT < 5, FEE - 50, 0)}, {"b"}),
    "shifted rate": ({"rate": (Y / UNITS + 100).round(3), "b": UNITS}, {"rate"}),
    "zero below a limit": ({"a": FEE * (Y > 180)}, {"a"}),
}


@pytest.mark.parametrize("kind", PLANTED)
def test_a_planted_leak_is_left_out(kind):
    columns, culprits = PLANTED[kind]
    assert left_out(BASE.assign(**columns)) == culprits


FORMULAS = {
    "a total of eight": "“harvest” = “total” − “p0” − “p1” − “p2” − “p3” − “p4” − “p5” − “p6”.",
    "discount in percent": "“harvest” = “unit price” × “b” × (1 − “discount” ÷ 100).",
    "rate and a fixed fee": "“harvest” = “rate” × “b” + 50.",
    "rate to the nearest 25": "“harvest” = “a” × “b”, but for rounding.",
    "a total that holds a product": "“harvest” = “total” ÷ “rate” − “b” ÷ “rate”.",
    "rate by agent": "“a” = “harvest” × a rate that is fixed for each “b”.",
    "multiple or zero": "“harvest” = 5 × “a” wherever “a” has a real value.",
    "filled above a limit": "Whether “a” is empty tells whether “harvest” is above or below a limit.",
}


@pytest.mark.parametrize("kind", FORMULAS)
def test_page_one_gives_the_formula(kind):
    assert f"Take care: {FORMULAS[kind]} That gives" in analysed(BASE.assign(**PLANTED[kind][0])).verdict


def test_the_details_of_a_claim_leak_but_a_closed_day_does_not():
    paid = BASE.assign(harvest=Y.where(AGENT < 5, 0))
    assert left_out(paid.assign(cause=BASE.soil[::-1].where(AGENT[::-1] < 5))) == {"cause"}
    found = decisions(paid.assign(open=np.where(AGENT < 5, "yes", "no"), visits=UNITS * (AGENT < 5))).screening
    assert (found.leaks, found.dominance.columns, found.dominance.tells_the_zeros) == ((), ("open", "visits"), True)


@given(st.integers(0, 10**6), st.integers(40, 600), st.integers(2, 6), st.sampled_from([2, 4, 5, 6, 10, 50]))
def test_a_category_that_truly_sets_the_target_is_no_leak(seed, rows, levels, deviations_apart):
    random = np.random.default_rng(seed)
    plan = random.integers(0, levels, rows)
    assert not are_bands(plan, (plan * deviations_apart + random.normal(size=rows)).round(2))


@pytest.mark.parametrize("names", [list("qwertz"), [1, 2, 3, 5, 8, 13], [0, 1, 2, 3, 4, 5], [np.nan, 1, 2, 3, 4, 5]])
@pytest.mark.parametrize("prices", [[10, 30, 80, 200], [10, 15, 40], [10, 16, 17, 60, 61, 300], [90, 85, 20]])
def test_the_commonest_plan_at_one_end_of_a_price_list_is_no_leak(names, prices):
    random = np.random.default_rng(len(prices))
    plan = random.choice([0, *range(len(prices))], 600)
    bill = (np.take(prices, plan) + random.normal(size=600)).round(2)
    assert left_out(BASE.assign(plan=np.take(names, plan), harvest=bill)) == set()


@pytest.mark.parametrize("most_seats", [2, 5, 10, 40])
@pytest.mark.parametrize("noise", [0.1, 3])
def test_a_count_that_truly_sets_the_price_is_no_leak(most_seats, noise):
    random = np.random.default_rng(most_seats)
    adults, children = random.integers(1, most_seats + 1, (2, 600))
    extras = random.normal(0, noise, 600).round(2)
    assert left_out(BASE.assign(adults=adults, harvest=25 * adults + extras)) == set()
    assert left_out(BASE.assign(adults=adults, children=children, harvest=25 * (adults + children) + extras)) == set()


def test_a_flag_that_truly_adds_to_a_price_list_is_no_leak():
    random = np.random.default_rng(0)
    plan = random.integers(0, 8, 600)
    bill = (np.take([10, 30, 80, 200, 220, 270, 330, 400], plan) + random.normal(size=600)).round(2)
    assert left_out(BASE.assign(business=np.where(plan > 3, "yes", "no"), harvest=bill)) == set()


@given(st.integers(0, 10**6), st.integers(300, 2000), st.integers(2, 12))
def test_bands_of_a_skewed_target_are_bands(seed, rows, bands):
    y = np.random.default_rng(seed).lognormal(12, 0.5, rows).round(-2)
    assert are_bands(pd.qcut(y, bands, labels=False), y)


def test_a_limit_is_found_in_a_small_table():
    assert left_out(BASE.assign(low=(Y.quantile(0.3) > Y).astype(int))[:180]) == {"low"}


@pytest.mark.parametrize("tariffs", [[1.25, 1.5, 2.0], [20, 21, 22]])
@pytest.mark.parametrize("standing_charge", [0, 30])
def test_a_price_list_is_no_leak(tariffs, standing_charge):
    used, plan = (100 * SIZE).round(2), AGENT % 3
    bill = (used * np.take(tariffs, plan) + standing_charge).round(2)
    assert left_out(BASE.assign(used=used, plan=np.take(list("qwe"), plan), harvest=bill)) == set()


@pytest.mark.parametrize(
    ("columns", "dominant", "looks_like_the_answer"),
    [
        ({"a": Y * OWN.normal(1, 0.04, 600)}, {"a"}, True),
        ({"a": Y / 30 + OWN.normal(0, 0.4, 600)}, {"a"}, False),
        ({"a": (Y - FEE * 3 + OWN.normal(0, 2, 600)), "b": FEE}, {"a", "b"}, False),
        ({"a": Y / SIZE * OWN.normal(1, 0.01, 600), "b": SIZE}, {"a", "b"}, True),
        ({"a": pd.qcut(Y + OWN.normal(0, 4, 600), 20, labels=list("qwertzuiopasdfghjkly")).astype(str)}, {"a"}, False),
        ({}, set(), False),
    ],
)
def test_what_only_comes_close_stays(columns, dominant, looks_like_the_answer):
    found = decisions(BASE.assign(**columns)).screening
    assert not found.leaks
    assert (set(found.dominance.columns), found.dominance.looks_like_the_answer) == (dominant, looks_like_the_answer)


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
    assert left_out(BASE.assign(harvest=UNITS, came=arrival, went=arrival + pd.to_timedelta(UNITS, "D"))) == {"went"}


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
    assert (found.leaks, found.dominance.columns, found.dominance.looks_like_the_answer) == ((), ("last",), True)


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
