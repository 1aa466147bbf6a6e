"""What a DataFrame knows about its columns counts."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import reporter
from reporter.table.read import read_table
from tests.support import RIDGES, analysed, decisions, orchard


@pytest.mark.parametrize(
    "index",
    [
        pd.period_range("2005-01", periods=120, freq="M"),
        pd.date_range("2005-01-01", periods=120, tz="Asia/Tokyo"),
        pd.Index(pd.date_range("2005-01-01", periods=120).date),
        pd.MultiIndex.from_product([pd.period_range("2005Q1", periods=60, freq="Q"), ["a", "b"]]),
    ],
)
def test_an_index_of_time_makes_a_series(index):
    assert decisions(orchard(120).set_axis(index)).split.plan.settings.method == "time"


def test_categories_are_no_amounts_and_keep_their_order():
    metals = pd.Categorical(["steel", "tin", "brass", "tin"] * 30, ["tin", "brass", "steel"], ordered=True)
    frame = orchard(120).assign(metal=metals, line=pd.Categorical([3, 7, 20] * 40))
    columns = decisions(frame).resolved.study.columns
    assert (columns["metal"].levels, columns["line"].role) == (("tin", "brass", "steel"), "categorical")


def test_arrow_columns_and_lists(tmp_path):
    clean = orchard(30).assign(day=pd.date_range("2024-01-01", periods=30), tags=["[1 2]", "[3]"] * 15)
    tags = pd.array([[1, 2], [3]] * 15, dtype=pd.ArrowDtype(pa.list_(pa.int64())))
    frame = clean.convert_dtypes(dtype_backend="pyarrow").assign(tags=tags)
    frame.to_parquet(tmp_path / "t.parquet")
    assert read_table(frame).version == read_table(tmp_path / "t.parquet").version == read_table(clean).version


def test_a_column_may_be_called_zero():
    frame = orchard(100)[["harvest", "water", "sun"]].set_axis([0, 1, 2], axis=1)
    assert reporter.analyze(frame, 0, study={"models": RIDGES}).target.mean == pytest.approx(frame[0].mean())


def test_dates_centuries_away_are_modelled():
    years = np.random.default_rng(0).integers(1400, 2600, 200)
    frame = orchard(200).assign(built=[f"{year}-06-15" for year in years], harvest=years / 10 + np.arange(200) % 3)
    report = analysed(frame)
    assert "built" in report.html
    assert report.model.predict(frame.head(1).assign(built="2500-06-15"))[0] == pytest.approx(251, abs=1)
