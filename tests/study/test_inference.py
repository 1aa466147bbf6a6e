import numpy as np
import pandas as pd
import pytest

from reporter import InputError
from tests.support import decisions, orchard

N = 400
RANDOM = np.random.default_rng(1)
WORDS = ["quiet", "bright", "garden", "near", "shops", "view", "large", "old", "new", "river", "park", "road"]


def pick(*levels):
    return RANDOM.choice(np.array(levels, dtype=object), N)


def column_of(name, values, **settings):
    return decisions(orchard(N).assign(**{name: values}), **settings).resolved.study.columns[name]


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("bedrooms", RANDOM.integers(1, 7, N), "numeric"),
        ("floor number", RANDOM.integers(1, 30, N), "numeric"),
        ("months employed", RANDOM.integers(1, 13, N), "numeric"),
        ("NO2", RANDOM.integers(500, 2000, N), "numeric"),
        ("amount paid", RANDOM.permutation(100_000)[:N], "numeric"),
        ("population", 10**6 + RANDOM.permutation(10**6)[:N], "numeric"),
        ("zip", pick(10001, 94105, 60601), "categorical"),
        ("branch", pick("007", "012", "130"), "categorical"),
        ("MonthOfSale", RANDOM.integers(1, 13, N), "categorical"),
        ("product_class", pick(20, 60, 120), "categorical"),
        ("region_id", RANDOM.integers(1, 30, N), "categorical"),
        ("seller", [f"Agent {number}" for number in RANDOM.integers(0, 60, N)], "categorical"),
        ("anything", np.arange(N) + 1, "identifier"),
        ("ParcelID", RANDOM.permutation(10**6)[:N], "identifier"),
        ("ticket", [*map(str, range(1001, 1000 + N)), "C1003"], "identifier"),
        ("MRN", RANDOM.integers(0, 50, N), "group"),
        ("policy_no", RANDOM.integers(0, 50, N), "group"),
        ("email", [f"p{number}@example.org" for number in RANDOM.integers(0, 50, N)], "group"),
        ("aphid", RANDOM.integers(0, 50, N), "numeric"),
        ("period", pick(202001, 202012, 202103), "date"),
        ("timestamp", RANDOM.integers(1_600_000_000, 1_700_000_000, N), "date"),
        ("patient", RANDOM.integers(0, 50, N), "group"),
        ("host_id", RANDOM.integers(10**4, 10**4 + 150, N), "group"),
        ("review", [" ".join(RANDOM.choice(WORDS, 9)) for _ in range(N)], "text"),
        ("address", [f"{number} High St" for number in range(N)], "dropped"),
        ("constant", 7, "dropped"),
        ("empty", np.nan, "dropped"),
        ("one cell", [5.0] + [np.nan] * (N - 1), "dropped"),
        ("sold", pd.Timestamp("2020-01-01") + pd.to_timedelta(RANDOM.integers(0, 900, N), "D"), "date"),
        ("order date", RANDOM.integers(45_000, 45_900, N), "date"),
        ("sale_date", pick(20200131, 20210615, 20191201), "date"),
    ],
)
def test_roles(name, values, role):
    assert column_of(name, values).role == role


@pytest.mark.parametrize(
    "order",
    [
        ("Po", "Fa", "TA", "Gd", "Ex"),
        ("low", "Medium", "HIGH"),
        ("S", "M", "L", "XL"),
        ("Strongly disagree", "Disagree", "Neutral", "Agree"),
        ("<5 years", "5-10 years", "10+ years"),
        ("$", "$$", "$$$"),
    ],
)
def test_grades_get_their_known_order(order):
    column = column_of("grade", pick(*order))
    assert (column.role, column.levels) == ("ordinal", order)


def test_the_target_plays_no_part_in_a_role():
    frame = orchard(N)
    frame["band"] = pd.qcut(frame.harvest + RANDOM.normal(0, 30, N), 3, labels=["pear", "fig", "lime"]).astype(str)
    assert decisions(frame).resolved.study.columns["band"].role == "categorical"


def test_a_gap_means_absent_where_a_related_amount_is_zero():
    frame = orchard(N).assign(sheds=RANDOM.integers(0, 3, N), hives=RANDOM.integers(0, 2, N))
    frame["shed state"] = np.where(frame.sheds > 0, pick("poor", "fair", "good"), None)
    frame["colour"] = pick("red", "green", None)
    columns = decisions(frame).resolved.study.columns
    assert (columns["shed state"].role, columns["shed state"].absent_when_zero) == ("categorical", "sheds")
    assert columns["colour"].absent_when_zero is None


@pytest.mark.parametrize(
    ("name", "others", "code", "is_missing"),
    [
        ("depth", np.linspace(0, 50, N), -99, True),
        ("depth", np.linspace(0, 50, N), 9999, True),
        ("depth", np.linspace(-20, 30, N), -999, True),
        ("balance", np.linspace(-95, 300, N), -99, False),
        ("fee", np.linspace(5, 950, N), 999, False),
        ("depth", np.linspace(100, 200, N), 0, False),
        ("year built", RANDOM.integers(1900, 2020, N), 0, True),
    ],
)
def test_missing_codes(name, others, code, is_missing):
    frame = orchard(N).assign(**{name: np.where(np.arange(N) % 20, others, code)})
    assert decisions(frame).resolved.table.frame[name].isna().sum() == 20 * is_missing
    assert not decisions(frame, columns={name: {"missing_codes": []}}).resolved.table.frame[name].hasnans


def test_a_proven_code_counts_in_the_target_and_wherever_it_is_as_impossible():
    frame = orchard(N).assign(balance=np.linspace(-150, 900, N), frost=np.linspace(-20, 80, N))
    frame.loc[:9, "harvest"] = -200
    frame.loc[50, ["balance", "frost", "water"]] = -200
    resolved = decisions(frame).resolved
    assert resolved.rows_dropped == {"missing target": 10}
    assert resolved.table.frame[["balance", "frost", "water"]].isna().sum().tolist() == [0, 1, 1]


def test_what_is_stated_wins():
    assert column_of("zip", pick(10001, 94105, 60601), columns={"zip": {"role": "numeric"}}).role == "numeric"
    assert (
        column_of("later", RANDOM.normal(size=N), columns={"later": {"role": "numeric", "available": False}}).role
        == "dropped"
    )


def test_words_among_codes_stay_levels():
    frame = orchard(N).assign(postcode=[*RANDOM.integers(3000, 3040, N - 5).astype(str), *["abroad"] * 5])
    assert (decisions(frame).resolved.table.frame.postcode == "abroad").sum() == 5


def test_the_target_forgives_case_and_spaces():
    assert decisions(orchard(), " HARVEST ").resolved.study.target.name == "harvest"


def test_celsius_has_no_true_zero():
    frame = orchard().rename(columns={"harvest": "Oven (°C)"})
    assert decisions(frame, "Oven (°C)").resolved.study.target.true_zero is False


@pytest.mark.parametrize(
    ("frame", "settings", "message"),
    [
        (orchard(), {"target": "harvets"}, "Did you mean “harvest”"),
        (orchard(), {"target": "soil", "about_target": {"kind": "amount"}}, "holds words"),
        (orchard().assign(harvest=1), {}, "only one value"),
        (orchard(8), {}, "Too few rows"),
        (orchard()[["harvest"]].assign(id=range(400), same=1), {}, "No usable feature"),
        (orchard(), {"columns": {"watre": {}}}, "Did you mean “water”"),
        (orchard(), {"columns": {"soil": {"role": "numeric"}}}, "another role"),
        (orchard(), {"columns": {"soil": {"role": "ordinal"}}}, "needs `levels`"),
        (orchard(), {"columns": {"soil": {"levels": ["clay", "loam"]}}}, "holds “sand”"),
        (orchard(), {"split": {"method": "time"}}, "needs a column"),
    ],
)
def test_refusals(frame, settings, message):
    with pytest.raises(InputError, match=message):
        decisions(frame, **settings)


@pytest.mark.parametrize("pattern", ["%Y%m%d%H%M%S", "%Y%m%d%H%M", "%Y%m%d%H", "%Y%m%d", "%d%m%Y", "%y%m%d"])
def test_dates_written_as_whole_numbers(pattern):
    days = pd.date_range("2023-01-01", periods=N)
    name = "stamp" if pattern.startswith("%Y") else "date"  # a full year in front needs no name
    decided = decisions(orchard(N).assign(**{name: days.strftime(pattern).astype(int)}))
    assert decided.resolved.frame[name].tolist() == days.tolist()
    assert decided.split.plan.settings.method == "time"


@pytest.mark.parametrize("start", [600, 200_000, 20_230_000, 400_000_000, 3_000_000_000_000])
def test_distinct_whole_numbers_out_of_the_files_order_are_measurements(start):
    assert column_of("reading", np.random.default_rng(0).permutation(N) + start).role == "numeric"


@pytest.mark.parametrize(
    "bands", [["<500", "500-1k", "1k-5k", "5k+"], ["5-10k", "10-20k", "900k-2m"], ["$9,000-$24,999", "$25,000 or more"]]
)
def test_bands_with_scales_are_in_order(bands):
    assert column_of("income", pick(*bands)).levels == tuple(bands)


def test_a_target_of_few_numbers_a_limit_and_one_word_is_an_amount():
    resolved = decisions(orchard(N).assign(harvest=["1", "2", "3", "4+", "refused"] * (N // 5))).resolved
    assert (resolved.target_values.mean(), resolved.rows_dropped) == (2.5, {"missing target": N // 5})


def test_a_target_whose_largest_values_are_in_another_unit_is_refused():
    grams = np.linspace(100, 1080, N)
    cells = [f"{value:.0f} g" if value < 1000 else f"{value / 1000:.2f} kg" for value in grams]
    with pytest.raises(InputError, match="would bias the result"):
        decisions(orchard(N).assign(harvest=cells))


def test_a_target_in_another_script_points_to_the_encoding(tmp_path):
    orchard(N).rename(columns={"harvest": "урожай"}).to_csv(tmp_path / "t.csv", index=False, encoding="cp1251")
    with pytest.raises(InputError, match="cp1251"):
        decisions(tmp_path / "t.csv", "урожай")
