"""Headers over several rows, stray quotes, and totals without a label."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter import InputError
from reporter.table.read import read_table
from reporter.table.types import ReadOptions
from tests.support import decisions

BODY = "".join(
    f"{'north' if row % 3 else 'south'},{row * 7 % 31}.5,{row * 5 % 23},{row * 3 % 17}\n" for row in range(40)
)


def saved(tmp_path, text):
    (tmp_path / "t.csv").write_text(text)
    return tmp_path / "t.csv"


@pytest.mark.parametrize(
    ("head", "names"),
    [
        (",Gross,Net,Unit\nregion,pay,pay,cost\n", ["region", "Gross pay", "Net pay", "Unit cost"]),
        (
            "Pay survey\n,Gross,Net,\n,weekly,weekly,\narea,pay,pay,n\n",
            ["area", "Gross weekly pay", "Net weekly pay", "n"],
        ),
        (
            "Where?,Rate us,,Age?\nResponse,Food,Rooms,Response\n",
            ["Where? Response", "Rate us Food", "Rate us Rooms", "Age? Response"],
        ),
        (",Sales,,Cost\nregion,2020,2021,2020\n", ["region", "Sales 2020", "Sales 2021", "Cost 2020"]),
        ("Q1,Q2,Q3,Q4\nWhere?,How far?,How old?,How many?\n{id:1},{id:2},{id:3},{id:4}\n", ["Q1", "Q2", "Q3", "Q4"]),
        (",Details,,Results\nregion,a,b,c\n", ["region", "a", "b", "c"]),
        ("chosen,a,b,c\nnorth,1,2,3\n\nregion,a,b,c\n", ["region", "a", "b", "c"]),
        ("Prepared by:,The board,,Finance\nregion,a,b,c\n", ["region", "a", "b", "c"]),
        ("Sales report,,North,Confidential\nregion,a,b,c\n", ["region", "a", "b", "c"]),
        ("Prepared for,The board,,\nregion,a,b,c\n", ["region", "a", "b", "c"]),
        ('region,"gross\npay",b,c\n', ["region", "gross pay", "b", "c"]),
    ],
)
def test_stacked_names(tmp_path, head, names):
    frame = read_table(saved(tmp_path, head + BODY)).frame
    assert (list(frame), len(frame)) == (names, 40)


def test_any_part_of_a_stacked_name_finds_its_column_unless_it_fits_two(tmp_path):
    path = saved(tmp_path, ",Gross,Net,Unit\nregion,pay,pay,cost\n" + BODY)
    assert decisions(path, "cost").resolved.study.target.name == "Unit cost"
    with pytest.raises(InputError, match="“Gross pay”, “Net pay”"):
        decisions(path, "pay")


def test_a_name_that_comes_again_lower_down_over_another_column_is_ambiguous(tmp_path):
    with pytest.raises(InputError, match="“Adjusted ratio”, “ratio yield”"):
        decisions(saved(tmp_path, "region,Adjusted,Long,ratio\n,ratio,rate,yield\n" + BODY), "ratio")


def test_a_target_whose_name_is_repeated_must_be_given_with_its_number(tmp_path):
    path = saved(tmp_path, "region,pay,age,pay\n" + BODY)
    with pytest.raises(InputError, match=r"“pay \(1\)”, “pay \(2\)”"):
        decisions(path, "pay")
    assert [decisions(path, name).resolved.target_values.iloc[0] for name in ("pay (1)", "pay (2)")] == [0.5, 0]


def test_the_target_shows_where_the_header_is_under_a_long_preamble(tmp_path):
    preamble = "".join(f"setting {number},on,by,default\n" for number in range(70))
    frame = read_table(saved(tmp_path, preamble + "region,a,b,pay\n" + BODY), ReadOptions(target="pay")).frame
    assert (list(frame), len(frame)) == (["region", "a", "b", "pay"], 40)


@given(st.dictionaries(st.integers(0, 29), st.sampled_from(['"bolt', 'pipe 2"', '"a, b"', '"two\nlines"']), max_size=5))
def test_stray_quotes_swallow_no_rows_and_cells_may_still_span_lines(tmp_path_factory, items):
    text = "size,item,price\n" + "".join(f"{row},{items.get(row, 'nut')},{row * row}.5\n" for row in range(30))
    frame = read_table(saved(tmp_path_factory.mktemp("quotes"), text)).frame
    assert frame.price.tolist() == [row * row + 0.5 for row in range(30)]
    expected = [items.get(row, "nut") for row in range(30)]
    assert frame["item"].tolist() == [item.strip('"') if item[0] == '"' else item for item in expected]


def test_a_last_cell_whose_lines_have_commas_is_one_cell(tmp_path):
    text = "stars,review\n" + '5,"Great\nloved it, really"\n3,fine\n' * 10
    assert read_table(saved(tmp_path, text)).frame.stars.tolist() == [5, 3] * 10


def test_a_first_cell_whose_first_line_has_a_rows_commas_is_one_cell(tmp_path):
    text = "place,a,b,c\n" + '"Flat 1, The Court, High St, Town\nAB1 2CD",1,2,3\nhere,4,5,6\n' * 10
    assert read_table(saved(tmp_path, text)).frame.c.tolist() == [3, 6] * 10


@pytest.mark.parametrize(
    ("foot", "rows"),
    [
        ("Average,3.5,20,1\n", 41),
        ("Average,15,10.8,7.8\n", 40),
        ("Mean,15,10.8,7.8\nStd Dev,9,7,5\nMax,30.5,22,16\n", 40),
    ],
)
def test_statistics_at_the_foot_are_left_out_and_a_grade_called_average_stays(tmp_path, foot, rows):
    assert len(read_table(saved(tmp_path, "region,a,b,c\n" + BODY + foot)).frame) == rows


def test_control_characters_are_text(tmp_path):
    assert len(read_table(saved(tmp_path, "note,n\n" + "it\x1as,1.5\n" * 20)).frame) == 20


@pytest.mark.parametrize("totals_come_first", [False, True])
def test_subtotals_without_a_label_are_left_out(totals_come_first):
    random = np.random.default_rng(0)
    blocks = [random.integers(100, 900, size).tolist() for size in (5, 9, 2, 7)]
    voters = [*(value for block in blocks for value in (*block, sum(block))), sum(map(sum, blocks))]
    step = -1 if totals_come_first else 1
    frame = pd.DataFrame({"turnout": random.uniform(60, 80, len(voters)), "voters": voters[::step]})
    assert read_table(frame).frame.voters.tolist() == [value for block in blocks for value in block][::step]


@given(st.integers(0, 10_000), st.integers(12, 60))
def test_small_counts_are_never_taken_for_subtotals(seed, rows):
    counts = pd.DataFrame(np.random.default_rng(seed).poisson(2, (rows, 20)))
    assert len(read_table(counts).frame) == rows
