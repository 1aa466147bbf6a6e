"""The language of `formula` and `where`, against plain Python on each row."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.errors import InputError
from reporter.study.expressions.evaluation import evaluate
from reporter.study.expressions.parsing import parse
from reporter.study.expressions.withholding import as_shared
from reporter.table.read import read_table

TABLE = read_table(
    pd.DataFrame(
        {
            "a": [1.5, -2, 0, None],
            "lot `size`": [10, 20, 30, 40],
            "zone": ["North", "south", None, "east"],
            "sold": pd.to_datetime(["2020-01-31", "2021-06-06", None, "2020-03-01"]),
            "new": ["yes", "no", "yes", None],
            "zip": ["02134", "10001", "02134", "00501"],
        }
    )
)
GAP = None


def values(text, table=TABLE):
    return [GAP if pd.isna(value) else value for value in evaluate(text, table.frame, table.spellings).tolist()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a * `lot ``size``` + 1", [16, -39, 1, GAP]),
        ("1 / a", [1 / 1.5, -0.5, GAP, GAP]),
        ("log(a)", [math.log(1.5), GAP, GAP, GAP]),
        ("a ** 0", [1, 1, 1, GAP]),
        ("9 ** 9 ** 9 + a", [GAP] * 4),
        ("round(a) + round(1.005, 2)", [3.01, -0.99, 1.01, GAP]),
        ("max(a, 0, -1)", [1.5, 0, 0, GAP]),
        ("fill(a, 7)", [1.5, -2, 0, 7]),
        ("fill(zone, 'none')", ["North", "south", "none", "east"]),
        ("-1 < a <= 1.5", [True, False, True, GAP]),
        ("not a > 0", [False, True, True, GAP]),
        ("a > 0 or zone == 'EAST'", [True, False, False, True]),
        ("zone != 'east'", [True, True, True, False]),
        ("a > 0 and zone != 'east'", [True, False, False, False]),
        ("missing(zone) or missing(a)", [False, False, True, True]),
        ("zone in ['north', 'a`b']", [True, False, False, False]),
        ("a not in (0, -2)", [True, False, False, GAP]),
        ("zip == '02134' or zip == 501", [True, False, True, True]),
        ("new and a > 0", [True, False, False, GAP]),
        ("new == True", [True, False, True, GAP]),
        ("10 * (zone == 'south')", [0, 10, 0, 0]),
        ("'big' if a > 1 else 'small'", ["big", "small", "small", GAP]),
        ("sold - '2020-01-01'", [30, 522, GAP, 60]),
        ("sold >= '2020-03-01'", [False, True, GAP, True]),
        ("month(sold + 1) + weekday(sold) / 10", [2.5, 6.7, GAP, 3.7]),
        ("a +\n 1", [2.5, -1, 1, GAP]),
    ],
)
def test_values(text, expected):
    assert values(text) == pytest.approx(expected)


def expressions():
    leaves = st.sampled_from(["a", "b", "2.0", "0.5", "0.0"])
    forms = [
        "({} + {})",
        "({} - {})",
        "({} * {})",
        "({} / {})",
        "min({}, {})",
        "abs({} - {})",
        "(1.0 if {} < {} else b)",
    ]
    return st.recursive(leaves, lambda inner: st.builds(str.format, st.sampled_from(forms), inner, inner), max_leaves=8)


NUMBERS = read_table(pd.DataFrame(np.random.default_rng(0).normal(size=(5, 2)).round(2), columns=["a", "b"]))


@given(expressions())
def test_any_arithmetic_gives_what_python_gives(text):
    def in_python(row):
        try:
            return eval(text, {}, row)
        except ZeroDivisionError:
            return GAP

    assert values(text, NUMBERS) == [in_python(row) for row in NUMBERS.frame.to_dict("records")]


@given(st.text(min_size=1).filter(lambda name: "\n" not in name))
def test_any_name_can_be_quoted(name):
    assert parse(parse("1 + x").with_names(lambda _: name)).columns == [name]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a.__class__", "only arithmetic"),
        ("a.to_csv('ran')", "only arithmetic"),
        ("__import__('os')", "no function “__import__”"),
        ("(lambda: 1)()", "only arithmetic"),
        ("[x for x in a]", "only arithmetic"),
        ("a[0]", "only arithmetic"),
        ("(x := 1)", "only arithmetic"),
        ("f'{a}'", "only arithmetic"),
        ("round(a, ndigits=1)", "only arithmetic"),
        ("'x' * 10000000000", "words, where a number"),
        ("a ^ 2", r"power as \*\*"),
        ("a > 1 & a < 2", "`and` for &"),
        ("a = 1", "Compare with =="),
        ("lot size > 5", "between backticks"),
        ("zone == “north”", "straight quotes"),
        ("a == None", r"missing\(column\)"),
        ("a > 1,500", "without a comma"),
        ("lg(a)", "Did you mean “log”"),
        ("log(a, 2)", r"written as log\(x\)"),
        ("zone + 1", "“zone” holds words"),
        ("zone > 'east'", "“zone” holds words"),
        ("year(a)", "“a” holds numbers, where a date"),
        ("sold > '31/01/2020'", "is no date"),
        ("zone in 'north'", "needs a list"),
        ("", "cannot be read"),
        ("1" + "0" * 400, "too large"),
        ("+".join("a" * 500), "more than 100 operations"),
        ("(" * 3000 + "a" + ")" * 3000, "cannot be read"),
        ("a" * 10_001, "longer than"),
    ],
    ids=lambda text: text[:20],
)
def test_all_else_gets_a_clear_error(text, message):
    with pytest.raises(InputError, match=message):
        values(text)


@pytest.mark.parametrize(
    "text",
    [
        "zone == 'North' or a > 1.5",
        "'north' != zone",
        "zone in ['NORTH']",
        "zip == 2134",
        "(sold == '2021-06-06') and a < 0",
    ],
)
def test_a_rule_about_a_person_still_works_without_the_name(text):
    shared = as_shared(text, ["zone", "zip", "sold"], rare_words=())
    assert "north" not in shared.lower() and "2134" not in shared and "2021-" not in shared
    assert [value is True for value in values(shared)] == [value is True for value in values(text)]
    assert as_shared(shared, ["zone", "zip", "sold"], rare_words=()) == shared
