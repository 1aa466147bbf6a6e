"""The HTML, the PDF's attachments and the terminal's verdict name no person."""

import base64
import json
import re
import tomllib
from itertools import product

import numpy as np
import pandas as pd
import pytest

import reporter
from reporter.analysis.results.root import Previous
from reporter.analysis.sections.changes import describe_changes
from reporter.table.read import read_table
from tests.support import analysed, decisions, orchard

N = 400
# Syllables, so that these are nobody's names, and are in no list of names.
WORDS = ["".join(parts).title() for parts in product(["zor", "quil", "vex", "yth"], ["an", "el", "im", "ob", "uk"])]
PERSON = np.arange(N) % len(WORDS)


def forwarded(report):
    charts = [base64.b64decode(chart).decode() for chart in re.findall(r"svg\+xml;base64,([\w+/=]+)", report.html)]
    files = report.files()
    return " ".join([report.html, report.json, report.verdict, files["study.toml"].decode(), *charts])


def shown(report, values):
    everything = forwarded(report)
    return [value for value in set(values) if value in everything]


def is_personal(name, values):
    frame = orchard(N).assign(**{name: np.resize(np.array(values, dtype=object), N)})
    return bool(decisions(frame).resolved.study.columns[name].personal)


def paid_by_person(**columns):
    frame = orchard(N).assign(**columns)
    return frame.assign(harvest=frame.harvest + 40 * PERSON)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *(
            (name, WORDS)
            for name in ("employee", "Name", "host_name", "customerid", "Sales Rep", "sold by", "Nachname")
        ),
        *((name, WORDS) for name in ("Emp Name", "fname", "Name (required)", "What is your name?", "Manager (Store)")),
        ("Team Lead", [f"Mary {word}" for word in WORDS]),
        ("Phone (home)", range(2025550100, 2025550120)),
        ("Card Number", range(4000000010, 4000000020)),
        ("D.o.B.", [19660708, 19900506, 19710101]),
        ("doctor", WORDS[:2]),
        ("x", [f"Anna {word}" for word in WORDS[:6]] + WORDS),
        ("x", [f"{word.upper()}, JOSÉ" for word in WORDS]),
        ("x", [f"Dr. {word}" for word in WORDS[:3]]),
        ("x", [f"{word}@example.com" for word in WORDS]),
        ("x", [f"https://example.com/{word}" for word in WORDS]),
        ("x", [f"(202) 555-01{number:02}" for number in range(20)]),
        ("x", [f"{number} {word} Road" for number, word in enumerate(WORDS)]),
        ("x", [f"{word}straße {number}" for number, word in enumerate(WORDS)]),
        ("mobile no", range(2025550100, 2025550120)),
        ("DOB", pd.date_range("1970-01-01", periods=20, freq="397D").strftime("%Y-%m-%d")),
    ],
)
def test_personal_by_its_name_or_its_values(name, values):
    assert is_personal(name, values)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, WORDS) for name in ("store name", "product", "city", "customer type", "type of customer", "x")),
        ("store", [f"Anna's {word}" for word in WORDS]),
        ("phone", ["yes", "no"]),
        ("x", ["San Jose", "San Diego", "Reno"]),
        ("x", ["<10 ms", "10-50 ms", "slow"]),
        ("product code", ["100-200-300", "100-200-400", "10.0.19041"]),
        ("Paid by", ["Card", "Cash"]),
        ("Customer", ["New", "Returning"]),
        ("passengers", range(5_000_000, 5_000_030)),
        ("owner", ["First owner", "Second owner", "Dealer"]),
        ("customers", range(30)),
        ("birth weight", range(2500, 2530)),
        ("x", ["4 wheel drive", "2 wheel drive"]),
        ("x", ["100-1000", "1000-5000", "other"]),
    ],
)
def test_stores_products_kinds_and_amounts_are_not_personal(name, values):
    assert not is_personal(name, values)


def test_the_model_uses_a_personal_column_and_the_report_names_only_the_column():
    frame = paid_by_person(picker=[f"Maria {word}" for word in np.take(WORDS, PERSON)])
    report = analysed(frame)
    assert (report.drivers.importance[0].column, report.selected.test["rmse"] < 7) == ("picker", True)
    assert shown(report, [*WORDS, "loam"]) == ["loam"]
    assert shown(analysed(frame, columns={"picker": {"personal": False}}), WORDS)


def test_the_study_can_make_any_column_personal():
    frame = paid_by_person(field=np.take(WORDS, PERSON), rent=7001.25 + PERSON)
    assert shown(analysed(frame), ["7001.25"])
    report = analysed(frame, columns={"field": {"personal": True}, "rent": {"personal": True}})
    assert not shown(report, [*WORDS, *map(str, frame.rent)])


def test_an_order_among_people_does_not_name_them():
    people = pd.Categorical(np.take(WORDS, PERSON), WORDS, ordered=True)
    assert not shown(analysed(paid_by_person(employee=people)), WORDS)


def test_birth_dates_are_withheld():
    born = pd.Timestamp("1961-03-17") + pd.to_timedelta(PERSON * 431, "D")
    assert not shown(analysed(paid_by_person(born=born)), born.strftime("%Y-%m-%d"))


def with_rare_levels():
    frame = orchard(N).assign(rank=["junior", "senior"] * (N // 2))
    frame.loc[:3, ["soil", "rank", "harvest"]] = ["Quilel", "executive", 900]
    frame.loc[4:8, "soil"] = "peat"
    return frame


def test_a_level_of_under_five_rows_is_named_only_on_request_and_the_study_still_builds_again():
    frame, levels = with_rare_levels(), ["Quilel", "executive", "peat"]
    report = analysed(frame)
    assert shown(report, levels) == ["peat"]
    again = reporter.analyze(frame, study=tomllib.loads(report.files()["study.toml"].decode()))
    assert again.selected == report.selected
    assert len(shown(analysed(frame, report={"name_rare_levels": True}), levels)) == 3


def test_an_earlier_version_gives_away_no_level():
    frame = with_rare_levels()
    earlier = analysed(frame, report={"name_rare_levels": True})
    for later in (frame, frame.replace("Quilel", "clay")):
        previous = Previous(entry="", results=earlier.results, test_errors={}, model_file=None)
        changes = describe_changes(
            analysed(later).results, previous, read_table(later), decisions(later).resolved, None
        )
        assert not re.search("Quilel|executive", json.dumps(changes.model_dump()))


def test_of_stray_cells_only_a_short_word_that_repeats_is_quoted():
    strays = [
        "Zoran is on leave",
        "Zoran is on leave",
        "Vexim",
        *["a@example.com", "555-123-456", "V.Quilel"] * 2,
        "tbc",
        "tbc",
    ]
    frame = orchard(N).astype({"water": object})
    frame.loc[: len(strays) - 1, "water"] = strays
    assert shown(analysed(frame), strays) == ["tbc"]


def test_a_row_is_named_by_its_line_or_by_the_identifier_that_the_study_names(tmp_path):
    labels = [f"{WORDS[person]} {row}" for row, person in enumerate(PERSON)]
    orchard(N).assign(employee=labels).to_csv(tmp_path / "t.csv", index=False)
    report = analysed(tmp_path / "t.csv")
    assert "Line in the file" in report.html
    assert not shown(report, WORDS)
    assert shown(analysed(tmp_path / "t.csv", identifier="employee"), WORDS)
