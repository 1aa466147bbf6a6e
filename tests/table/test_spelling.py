"""What one column's cells are taken to mean."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.table.dates import parse_dates
from reporter.table.numbers import parse_number
from reporter.table.read import read_table
from reporter.table.types import DateStyle, ReadOptions

NAN = np.nan


def read(cells, **options):
    table = read_table(pd.DataFrame({"cells": pd.Series(cells, dtype=object), "other": "x"}), ReadOptions(**options))
    return table.frame["cells"], table.spellings["cells"], table.notes[1:]


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["1234,5", "1,5", "7"], [1234.5, 1.5, 7], ""),
        (["1.234,5", "1.234", "2"], [1234.5, 1234, 2], ""),
        (["1,234.5", "1,234", "2"], [1234.5, 1234, 2], ""),
        (["$10,300", "($1,200)", "-$5", "$(7)", "0"], [10300, -1200, -5, -7, 0], "$"),
        (["(1,200)", "300", "−4"], [-1200, 300, -4], ""),
        (["97%", "5.5 %", "0"], [97, 5.5, 0], "%"),
        (["51,000 mi.", "900 mi", "12 mi."], [51000, 900, 12], "mi."),
        (["12,50 €", "1.000,00 €"], [12.5, 1000], "€"),
        (["987 €", *(f"1.{number}0 €" for number in range(10, 22))], [987, *range(1100, 1220, 10)], "€"),
        (pd.to_timedelta([1, 2], "D").tolist(), [24, 48], "hours"),
        (["5k", "900", "7.5K"], [5000, 900, 7500], ""),
        (["1,05 Mio. €", "962.550 €", "3 Mio €"], [1_050_000, 962_550, 3_000_000], "€"),
        (["₹3.1L", "₹45,000", "₹1.2 Cr"], [310_000, 45_000, 12_000_000], "₹"),
        ([*(f"${number}K" for number in range(500, 520)), "$1.1M"], [*range(500_000, 520_000, 1000), 1_100_000], "$"),
        (["29K", "113K", "58K", "850"], [29_000, 113_000, 58_000, 850], ""),
        (["228K", "3.9M", "12"], [228_000, 3_900_000, 12], ""),
        (["1%", "50%", "99%", "2", "45"], [1, 50, 99, 2, 45], "%"),
        (
            [*map(str, range(20, 40)), *(f"{kilos} kg" for kilos in range(25, 35))],
            [*range(20, 40), *range(25, 35)],
            "kg",
        ),
        (["4:06", "3:30", "5:00", "1:02:30"], [4.1, 3.5, 5, 62.5], "minutes"),
        (["97%", "0.95", "12%"], [0.97, 0.95, 0.12], ""),
        (["300 K", "290", "310 K"], [300, 290, 310], "K"),
        (["1.8 m", "1.75", "1.62 m"], [1.8, 1.75, 1.62], "m"),
        ([*map(str, range(2000, 2020)), "150k"], [*range(2000, 2020), NAN], ""),
        ([*(f"{number} sqft" for number in range(30)), "7 sqm", "9 sqm"], [*range(30), NAN, NAN], "sqft"),
        ([*map(str, range(20)), *["not measured"] * 60], [*range(20), *[NAN] * 60], ""),
        ([*map(str, range(1, 20)), "< 0.5", ">20", "25+"], [*range(1, 20), 0.5, 20, 25], ""),
        (["58:30", "1:03:15", "59:00"], [58.5, 63.25, 59], "minutes"),
        (["19:30", "1:03:15", "21:00"], [19.5, 63.25, 21], "minutes"),
        (["57", "1:01.5", "1:03.0"], [0.95, 1.025, 1.05], "minutes"),
        (["9:30", "10:15:36", "1:30 PM"], [9.5, 10.26, 13.5], "hours"),
        (["1 days 06:00:00", "0 days 01:30:00"], [30, 1.5], "hours"),
        (["12,34,567", "1'000"], [1234567, 1000], ""),
        (["1", "", "NA", " NA", "N/A", "NULL", "?", "#DIV/0!", "-", "None", "2"], [1, *[NAN] * 9, 2], ""),
    ],
)
def test_numbers(cells, values, unit):
    column, spelling, _ = read(cells)
    np.testing.assert_allclose(column, values, rtol=1e-15)
    assert spelling.unit == unit


@pytest.mark.parametrize(
    "cells",
    [
        ["5 kg", "11 lb"] * 10,
        ["5K", "800M", "10K"] * 10,
        [f"{number} {'kg' if number % 2 else 'lb'}" for number in range(40)],
        ["1", "2", "3", "3A"] * 10,
        [*map(str, range(500, 999, 10)), *(f"1.{tenths} kg" for tenths in range(10))],
        [*map(str, range(500, 999, 10)), *(f"0.{tenths + 1} L" for tenths in range(10))],
        [*map(str, range(500, 550, 10)), *(f"1.{hundredths} kg" for hundredths in range(10, 40))],
        [*map(str, range(500, 999, 10)), *(f"{amount} CR" for amount in range(505, 999, 30))],
        [*(f"{metres} m" for metres in range(100, 999, 70)), *(f"{km}.5k" for km in range(1, 9))],
        ["1", "4", "1,4", "2,3", "1,5,6", "2", "3", "5", "6", "2,4", "2,5", "3,6", "1,2,3"],
        ["$5", "€5"] * 10,
        ["1", "2", "3", "4+"] * 10,
        [*map(str, range(1001, 1030)), "C1030"],
        ["12345678901234567890", "12345678901234567891"],
    ],
)
def test_mixed_units_and_codes_stay_words(cells):
    assert read(cells)[0].tolist() == cells


def test_a_few_words_among_numbers_are_named_and_counted():
    column, _, (note,) = read([*map(str, range(40)), "ask", "ask", "5 kg"])
    assert column.count() == 40
    assert "3 cells" in note.text
    assert note.examples == ("ask",)


def test_infinite_and_absurd_values_are_missing():
    table = read_table(pd.DataFrame({"x": [1, np.inf, 1e40, 2], "y": "a"}))
    np.testing.assert_array_equal(table.frame.x, [1, NAN, NAN, 2])
    assert table.notes[-1].unreadable == 2


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["None", "Stone", "NA", "–"], ["None", "Stone"]),
        (["DE", "NA", "FR", "ZA"], ["DE", "FR", "NA", "ZA"]),
        (["TX", "NA", "NY", "CA"], ["CA", "NY", "TX"]),
        (["WD ", "WD", "yes", "Yes", "Yes"], ["WD", "Yes"]),
        (["+", "-", "+"], ["+", "-"]),
        (["AA", "Aa", "aa", "NA"], ["AA", "Aa", "aa"]),
    ],
)
def test_levels(cells, levels):
    assert read(cells)[0].cat.categories.tolist() == levels


def test_the_study_adds_missing_markers():
    assert read(["1", "n.d.", "2", "n.d."], missing=("n.d.",))[0].count() == 2


def test_one_date_settles_the_order_for_all():
    column, _, (note,) = read(["01/02/2024", "03/04/2024", "25/12/2024"])
    assert column[1] == pd.Timestamp("2024-02-01")
    assert not note.doubtful


def test_ambiguous_dates_are_said_to_be_so_until_the_study_settles_them():
    cells = ["01/02/2024", "03/07/2024", "11/12/2024"]
    assert read(cells)[2][0].doubtful
    column, _, notes = read(cells, day_first=True)
    assert (column[1], notes) == (pd.Timestamp("2024-02-01"), ())


@pytest.mark.parametrize(
    ("cells", "dates"),
    [
        (["25/06/50", "25/06/68", "25/06/99"], ["1950-06-25", "1968-06-25", "1999-06-25"]),
        (["25/06/99", "25/06/24"], ["1999-06-25", "2024-06-25"]),
        (["Jan-15", "Feb-15"], ["2015-01-01", "2015-02-01"]),
        (["2020-W01", "2020 W53"], ["2019-12-30", "2020-12-28"]),
        (["1990/91", "1999/00"], ["1990-01-01", "1999-01-01"]),
        (["2010-11", "2011-12"], ["2010-01-01", "2011-01-01"]),
        (["2010-11", "2010-12"], ["2010-11-01", "2010-12-01"]),
        (["2020M03", "Q3 2020"], ["2020-03-01", "2020-07-01"]),
        (["5. März 2021", "1er août 2021", "7 de enero de 2021"], ["2021-03-05", "2021-08-01", "2021-01-07"]),
        (["1 Jan 2020 3pm", "2020-01-01 24:00"], ["2020-01-01 15:00", "2020-01-02"]),
        (["1670-11-20", "2299-12-31"], ["1670-11-20", "2299-12-31"]),
    ],
)
def test_short_years_and_periods(cells, dates):
    assert read(cells)[0].tolist() == list(map(pd.Timestamp, dates))


def test_firsts_of_the_month_are_not_read_as_early_january():
    days = pd.date_range("2020-01-01", periods=30, freq="MS")
    assert read(days.strftime("%d/%m/%Y").tolist())[0].tolist() == days.tolist()


def test_an_impossible_hour_and_the_end_of_time_are_missing():
    column, _, (note,) = read([*(f"2024-01-{day} 09:00" for day in range(10, 30)), "2024-01-30 99:00", "9999-12-31"])
    assert (column.count(), note.unreadable) == (20, 2)


@pytest.mark.parametrize(
    "pattern",
    [
        "%y/%m/%d %H:%M",
        "%d/%m/%y %H.%M.%S",
        "%Y %b %d %I:%M %p",
        "%Y%m%dT%H%M%SZ",
        "%Y%m%d %H:%M",
        "%Y-%m-%d %H:%M:%S EST",
        "%Y-%m-%dT%H:%M:%S.000+01:00",
        "%Y-%m-%d %H:%M Europe/Paris",
        "%a %b %d %H:%M:%S +0000 %Y",
        "%a %b %d %Y %H:%M:%S GMT+0100 (Central European Time)",
        "%d%b%Y:%H:%M:%S",
        "%Y年%m月%d日 %H:%M",
    ],
)
def test_spellings_of_daily_moments(pattern):
    moments = pd.date_range("2023-01-01 14:30", periods=70)
    column, _, notes = read([moment.strftime(pattern) for moment in moments])
    assert column.tolist() == moments.tolist()
    assert not any(note.doubtful for note in notes)


def test_a_cell_of_any_length_is_read():
    """With a pattern that backtracks over the spaces, this would take days."""
    cells = [f"{start}{' ' * 200_000}b{end}" for start in ("-", "1", "$", "Total", "2020-01-01") for end in ("", ":")]
    assert read(cells)[0].tolist() == cells


@given(st.integers(-(10**12), 10**12), st.sampled_from([".", ","]), st.sampled_from(["", " kg", "%"]))
def test_grouped_numbers_round_trip(cents, mark, unit):
    text = f"{cents / 100:,.2f}".translate(str.maketrans(",.", ".,") if mark == "," else {})
    assert parse_number(text + unit).value(mark) == cents / 100


@given(
    st.dates(pd.Timestamp("1900-01-01").date(), pd.Timestamp("2099-01-01").date()),
    st.sampled_from(
        ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%d.%m.%Y", "%d-%b-%Y", "%A, %B %d, %Y", "%Y-%m-%dT00:00:00Z"]
    ),
)
def test_dates_round_trip(day, pattern):
    assert parse_dates([day.strftime(pattern)], DateStyle(order="day first"))[0] == np.datetime64(day)


@given(st.text(max_size=25))
def test_no_text_breaks_the_parsers(text):
    assert len(read([text, "1", "2024-01-02"])[0]) == 3
