"""Where it does well and badly, and whether a figure that appears twice is the same."""

import re

import numpy as np
import pytest
from markupsafe import Markup
from pytest import approx

from reporter.analysis.summary.root import summarise
from reporter.render import formats
from reporter.render.pages import report_html
from tests.support import analysed, classified, customers, decisions, orchard, text_of, write_study

RIDGE = {"names": ["ridge"]}


def sites(seed=0):
    frame = orchard(1500, seed)
    return frame.assign(
        site=np.array(["north", "north", "east", "south", None])[frame.index % 5], shift=frame.index % 3
    )


def by_site(frame):
    dropped = {"site": {"role": "dropped"}, "shift": {"available": False}}
    return analysed(
        frame, models=RIDGE, split={"method": "random"}, columns=dropped, report={"segments": ["Site", "shift"]}
    )


def remarks(report, column):
    found = summarise(report.results).groups.remarks
    return {(one.kind, one.segment.level) for one in found if one.column == column}


def test_each_figure_is_that_of_page_ones_rows_in_the_group():
    frame = sites()
    report = by_site(frame)
    test = frame.iloc[decisions(frame, split={"method": "random"}).split.test]
    errors = np.subtract(report.residuals.predicted, report.residuals.observed)
    segments = report.segments["site"]
    assert {one.level for one in segments} == {"north", "east", "south", "(missing)"}
    for one in segments:
        own = errors[test.site.fillna("(missing)") == one.level]
        assert (one.rows, one.mae, one.bias) == (len(own), approx(np.abs(own).mean()), approx(own.mean()))
    covered = np.average([one.coverage for one in segments], weights=[one.rows for one in segments])
    assert covered == approx(report.selected.interval.coverage)
    assert [(one.low, one.high) for one in report.segments["shift"]] == [(0, 0), (1, 1), (2, 2)]


def test_a_group_that_is_estimated_too_low_is_named_on_page_one_with_the_tables_figure():
    frame = sites()
    report = by_site(frame.assign(harvest=frame.harvest + 20 * (frame.site == "south")))
    (south,) = (one for one in report.segments["site"] if one.level == "south")
    assert south.bias == approx(-16, abs=2)
    assert f"Where “site” is south, estimates run {formats.number(-south.bias)} too low" in report.verdict
    assert {("leans", "south"), ("misses_more", "south")} <= remarks(report, "site")


def test_a_group_in_which_the_ranges_fail():
    frame = sites()
    report = by_site(frame.assign(harvest=frame.harvest + 60 * np.sin(frame.index) * (frame.site == "south")))
    assert {("misses_more", "south"), ("ranges_fail", "south")} <= remarks(report, "site")


@pytest.mark.parametrize("seed", range(4))
def test_groups_that_are_alike_get_no_remark(seed):
    report = by_site(sites(seed))
    assert remarks(report, "site") | remarks(report, "shift") == set()
    assert "is not clearly better or worse for any group" in text_of(report)


def test_a_group_whose_cases_are_missed():
    frame = customers(4000).assign(region=lambda rows: np.where(rows.index % 4, "west", "east"))
    frame.loc[(frame.region == "east") & (frame.wind > 0), "churn"] = "yes"
    unused = {"region": {"role": "dropped"}, "wind": {"role": "dropped"}}
    report = classified(frame, columns=unused, report={"segments": ["region"]})
    assert {("chances_off", "east"), ("finds_fewer", "east")} <= remarks(report, "region")
    assert next(one for one in report.segments["region"] if one.level == "east").bias < -0.15


def test_the_largest_bias_is_that_of_the_table_under_it():
    frame = orchard(3000).assign(harvest=lambda rows: rows.harvest + (rows.water - 20) ** 2 / 8)
    report = analysed(frame, models=RIDGE)
    text = text_of(report)
    largest = re.search(r"The largest bias in any band is ([\d.]+)", text)[1]
    table = text.split("Error and ranges by size of the estimate")[1].split("Target transform")[0]
    assert report.selected.headline.source == "test"
    assert max(re.findall(r"[+−]([\d.]+)", table), key=float) == largest


def test_a_mean_error_beyond_the_last_digit_of_the_miss_reads_as_zero():
    results = by_site(sites()).results
    first, second, *_ = results.segments["site"]
    nearly_even = [one.model_copy(update={"mae": 3.4, "bias": size}) for one, size in ((first, 8e-5), (second, 0.05))]
    page = report_html(results.model_copy(update={"segments": {"site": nearly_even}}))
    assert re.findall(r" 3\.40 (\S+)", Markup(page).striptags().split("in each segment")[1])[:2] == ["0", "+0.0500"]


def test_one_heading_never_stands_for_two_training_scores(default_report):
    """The tuning curves' are means over the folds' fits, and the other tables' are of one fit."""
    tuning = default_report.html.split('id="alpha"')[1].split("</section>")[0]
    headings = re.findall(r'data-h="([^"]*)"', tuning)
    assert "Within the folds" in headings
    assert not any("Training" in heading for heading in headings)


def test_a_listed_row_is_called_a_line_and_is_that_line(tmp_path):
    frame = orchard().assign(order=range(1, 401))
    frame.loc[333, "harvest"] += 500
    write_study(tmp_path, frame)
    report = analysed(tmp_path / "table.csv")
    line = report.residuals.worst_rows[0].row
    assert (tmp_path / "table.csv").read_text().splitlines()[line - 1].endswith(",334")
    assert f">line {line}</td>" in report.html and f"row {line}" not in text_of(report)
