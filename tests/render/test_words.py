import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup

from reporter.render import formats
from reporter.render.spreadsheet import predictions_csv
from tests.support import analysed, orchard, text_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (formats.number(596_909_000), "597,000,000"),
        (formats.number(-0.00001234), "−0.0000123"),
        (formats.number(999.7), "1,000"),
        (formats.number(3.2e20), "3.20 × 10²⁰"),
        (formats.number(float("nan")), "–"),
        (formats.difference(-14_237, "$"), "−$14,200"),
        (formats.difference(2.5, "%", signed=True), "+2.50\u00a0points"),
        (formats.difference(58.4, "$"), "$58.40"),
        (formats.to_precision(-1234.56, 10), "−1,235"),
        (formats.to_precision(0.5, 0.01, signed=True), "+0.50"),
        (formats.trimmed(0.001), "0.001"),
        (formats.trimmed(10_000), "10,000"),
        (formats.cell(215_245.0), "215,245"),
        (formats.cell(1872.0, is_year=True), "1872"),
        (formats.percent(0.9999), "over 99%"),
        (formats.percent(0.0001), "under 0.1%"),
        (formats.ratio(-0.0001), "0.000"),
    ],
)
def test_formats(text, expected):
    assert text == expected


@given(st.floats(1e-7, 1e14))
def test_a_formatted_number_is_right_to_three_digits(value):
    assert float(formats.number(value).replace(",", "")) == pytest.approx(value, rel=0.005001)


def test_the_report_shows_no_programmers_values_and_speaks_of_no_houses(default_report):
    text = Markup(default_report.html.split("<main>")[1]).striptags().replace(default_report.data.version, "")
    assert (
        re.findall(
            r"(?i)\bnan\b|\binf\b|\de[-+]\d|\bhouses?\b|\bsales?\b|\bprices?\b|\w__\w|(?-i:[a-z]{2}\.[A-Z])", text
        )
        == []
    )
    assert "None" not in text


def test_identifiers_are_shown_only_where_the_study_names_one():
    frame = orchard().assign(tag=[f"secret-{number}" for number in range(400)])
    hidden = analysed(frame)
    assert "secret" not in hidden.html + hidden.json
    assert "secret" in analysed(frame, identifier="tag").html


def test_a_grid_with_one_tree_count_gets_a_table_and_a_chart():
    report = analysed(orchard(), models={"names": ["xgboost"], "xgboost": {"n_estimators": [20], "max_depth": [1, 3]}})
    assert 'alt="Chart: XGBoost does best with 20 trees of depth 3' in report.html
    assert "The XGBoost grid by RMSE" in text_of(report)


def test_a_label_cannot_run_in_a_spreadsheet():
    csv = predictions_csv(
        pd.DataFrame({"+id": ["=1+1", "-5", "@SUM(A1)", "007"]}), pd.DataFrame({"prediction": [1, 2, 3, -4]})
    )
    assert csv.decode("utf-8-sig").splitlines() == ["'+id,prediction", "'=1+1,1", "-5,2", "'@SUM(A1),3", "007,-4"]


def test_a_notebook_shows_the_report_in_a_frame(default_report):
    assert default_report._repr_html_().startswith('<iframe title="Report" srcdoc="&lt;!DOCTYPE html&gt;')
