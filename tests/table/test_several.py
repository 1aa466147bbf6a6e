"""Several files as one table, and a file of test rows."""

import numpy as np
import pandas as pd
import pytest
from markupsafe import Markup
from pytest import approx

import reporter
from reporter import InputError
from reporter.table.read import read_table
from reporter.table.several import read_tables
from reporter.table.types import ReadOptions
from tests.predict.kinds_of_model import of_plots
from tests.support import orchard, walks

FRAME = orchard(300)
RIDGE = {"models": {"names": ["ridge"]}}


def together(tmp_path, *texts):
    paths = [tmp_path / f"{number}.csv" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    return read_tables(paths, None, ReadOptions())


def test_files_of_any_format_and_order_make_the_same_version(tmp_path):
    FRAME[:100].to_csv(tmp_path / "a.csv", index=False)
    FRAME[100:200].iloc[:, ::-1].rename(columns=str.title).to_csv(tmp_path / "b.csv", sep=";", decimal=",", index=False)
    FRAME[200:].to_excel(tmp_path / "c.xlsx", index=False)
    table = read_tables(sorted(tmp_path.iterdir()), None, ReadOptions())
    assert table.version == read_table(FRAME).version
    assert [table.locate(position) for position in (0, 99, 100, 299)] == [
        ("a.csv", 2),
        ("a.csv", 101),
        ("b.csv", 2),
        ("c.xlsx", 101),
    ]


def test_one_file_settles_anothers_doubts(tmp_path):
    table = together(tmp_path, "day,y\n01/07/2024,1\n02/07/2024,2\n", "day,y\n25/08/2024,3\n26/08/2024,4\n")
    assert table.frame.day.dt.month.tolist() == [7, 7, 8, 8]
    assert not any(note.doubtful for note in table.notes)


def test_files_that_prove_different_ways_keep_their_own(tmp_path):
    american = 'day,y\n07/25/2024,"1,200.5"\n07/01/2024,"1,300"\n'
    german = "day;y\n25/08/2024;1.400,5\n01/08/2024;1.500\n"
    frame = together(tmp_path, american, german).frame
    assert (frame.day.dt.month.tolist(), frame.y.tolist()) == ([7, 7, 8, 8], [1200.5, 1300, 1400.5, 1500])


def test_each_file_loses_its_own_total(tmp_path):
    table = together(tmp_path, "kind,y\na,1\nb,2\nc,4\nTotal,7\n", "kind,y\na,3\nb,5\nc,9\nTotal,17\n")
    assert table.frame.y.tolist() == [1, 2, 4, 3, 5, 9]


@pytest.mark.parametrize(
    ("second", "test", "message"),
    [
        (FRAME[100:].rename(columns={"sun": "light"}), None, "it lacks “sun” and adds “light”"),
        (FRAME[:100], None, "holds the same rows"),
        (None, FRAME[100:].drop(columns="harvest"), "pass it with --predict"),
        (None, FRAME[100:].assign(harvest=None), "pass it with --predict"),
    ],
)
def test_files_that_do_not_fit_together(second, test, message):
    with pytest.raises(InputError, match=message):
        reporter.analyze([FRAME[:100]] + [second] * (second is not None), "harvest", test=test)


def test_row_numbers_that_start_again_are_no_entities():
    first, second = (part.assign(id=np.arange(1, 151)) for part in (FRAME[:150], FRAME[150:]))
    report = reporter.analyze([first, second], "harvest", study=RIDGE)
    assert (report.split.method, report.study.columns["id"].role) == ("stable", "identifier")


def test_given_test_rows_stand_alone_and_change_no_choice():
    plain, shifted = (
        reporter.analyze(FRAME[:280], "harvest", test=FRAME[280:].assign(harvest=FRAME.harvest + shift), study=RIDGE)
        for shift in (0, 100)
    )
    assert (shifted.split.train_rows, shifted.split.test_rows, shifted.selected.headline.source) == (280, 20, "test")
    assert shifted.selected.headline.scores["mae"] == approx(100, abs=4)
    assert (plain.selected.members, plain.models["ridge"].cv) == (shifted.selected.members, shifted.models["ridge"].cv)
    assert plain.data.version != read_table(FRAME).version
    assert "measured on the 20 rows of the test DataFrame" in Markup(plain.html).striptags()


def test_later_test_rows_of_a_series_are_forecast_from_the_end_of_the_training_rows():
    panel = walks(10, 55)
    report = reporter.analyze(panel[:480], "sales", test=panel[480:], study={"models": {"names": ["dummy"]}})
    sales = panel.sales.to_numpy().reshape(55, 10)
    assert report.selected.headline.scores["mae"] == approx(np.abs(sales[48:] - sales[47]).mean())
    assert report.forecast.date.min() == pd.Timestamp("2024-08-01")


@pytest.mark.parametrize(
    ("frame", "target", "method"), [(walks(10, 48), "sales", "time"), (of_plots(), "harvest", "group")]
)
def test_test_rows_that_cannot_answer_the_tables_question(frame, target, method):
    test = frame.sample(frac=0.2, random_state=0)
    train = frame.drop(test.index)
    assert reporter.analyze(train, target, test=test, study=RIDGE).split.method == "stable"
    with pytest.raises(InputError, match="cannot test the split that the study asks for"):
        reporter.analyze(train, target, test=test, study=RIDGE | {"split": {"method": method}})


def test_a_study_names_its_files(tmp_path):
    for name, part in {"a": FRAME[:100], "b": FRAME[100:200], "t": FRAME[200:]}.items():
        part.to_csv(tmp_path / f"{name}.csv", index=False)
    text = '[table]\npath = ["a.csv", "b.csv"]\ntest = "t.csv"\n[target]\nname = "harvest"\n[models]\nnames = ["ridge"]'
    (tmp_path / "study.toml").write_text(text)
    report = reporter.analyze(tmp_path / "study.toml")
    assert (report.split.train_rows, report.split.test_rows) == (200, 100)
    assert "build study.toml --data a.csv --data b.csv --test t.csv" in Markup(report.html).striptags()
    assert str(tmp_path) not in report.json


def test_a_file_from_another_program_is_read_as_it_is_alone(tmp_path):
    american = "w,area,day\n38.9,10.5,01/25/2023\n17.6,11.5,01/26/2023\n"
    german = "w;area;day\n53,600;12,5;01.05.2023\n49,700;13,5;02.05.2023\n"
    frame = together(tmp_path, american, german).frame
    assert (frame.w.tolist(), frame.day.dt.month.tolist()) == ([38.9, 17.6, 53.6, 49.7], [1, 1, 5, 5])


@pytest.mark.parametrize("cells", [("38.9 kg", "53.6 lb"), ("$5", "€7"), ("37%", "0.4")])
def test_files_in_different_units_are_refused(tmp_path, cells):
    with pytest.raises(InputError, match=r"“w” is in .* in 0\.csv and in .* in 1\.csv"):
        together(tmp_path, *(f"w,y\n{cell},1\n{cell},2\n" for cell in cells))


def test_a_column_keeps_its_unit_its_words_and_its_dates_where_one_file_shows_none(tmp_path):
    table = together(tmp_path, "w,v,day\n$5,beta,2024-01-05\n$6,rc,2024-01-06\n", "w,v,day\n7,1.10,\n8,2.0,\n")
    assert (table.spellings["w"].unit, table.frame.v.tolist()) == ("$", ["beta", "rc", "1.10", "2.0"])
    assert (table.frame.day.dtype.kind, table.frame.day.count()) == ("M", 2)


def test_test_rows_beyond_the_horizon_are_refused():
    panel = walks(10, 68)
    with pytest.raises(InputError, match="begin 16 periods after"):
        reporter.analyze(panel[:480], "sales", test=panel[630:])
