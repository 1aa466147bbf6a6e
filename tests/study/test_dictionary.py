import tomllib

import numpy as np
import pandas as pd
import pytest

import reporter
from reporter.study.dictionary import Entry, read_dictionary
from reporter.study.file import study_text
from tests.support import SHARED, analysed, needs_shared, orchard, text_of

AS_A_TABLE = pd.DataFrame(
    [
        ["Water", "Rain and irrigation: both", "rainfall", "mm", None, None],
        ["soil", "Top layer", None, None, "loam", "Rich loam"],
        [None, None, None, None, "NA", "Not sampled"],
        ["zone", None, None, None, "01", "Hill"],
        ["harvest", None, "yield", "kg", None, None],
        ["frost", "Nights below zero", None, None, None, None],
    ],
    columns=["Column", "Meaning", "Label", "Unit", "Level", "level_label"],
)
AS_TEXT = """\
Notes on the orchard

Water (continuous): Rain and irrigation:
    both

soil: Top layer\t
       loam\tRich loam\t
       NA \tNot sampled
zone:
  01 = Hill
  2  Valley floor
frost: Nights below zéro
"""
FRAME = orchard().assign(zone=np.where(np.arange(400) % 3, 1, 2))


@pytest.mark.parametrize("name", ["words.csv", "words.txt", "words.xlsx"])
def test_a_table_in_any_format(tmp_path, name):
    path = tmp_path / name
    AS_A_TABLE.to_excel(path, index=False) if name.endswith("xlsx") else AS_A_TABLE.to_csv(path, sep=";", index=False)
    entries = read_dictionary(path).entries
    assert entries["Water"] == Entry("Rain and irrigation: both", "rainfall", "mm")
    assert entries["soil"] == Entry("Top layer", level_labels={"loam": "Rich loam", "NA": "Not sampled"})
    assert entries["zone"] == Entry(level_labels={"01": "Hill"})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_indented_text(tmp_path, encoding):
    (tmp_path / "words.txt").write_text(AS_TEXT, encoding=encoding, newline="\r\n")
    assert read_dictionary(tmp_path / "words.txt").entries == {
        "Water (continuous)": Entry("Rain and irrigation:", bare_lines=["both"]),
        "soil": Entry("Top layer", level_labels={"loam": "Rich loam", "NA": "Not sampled"}),
        "zone": Entry(level_labels={"01": "Hill", "2": "Valley floor"}),
        "frost": Entry("Nights below zéro"),
    }


@pytest.mark.parametrize(
    "content",
    [
        "Variable,Label,Value,Description\nzone,District,1,Hill\nzone,District,2,Vale",
        "Variable,Value,Label\nzone,,District\n,1,Hill\n,2,Vale",
        "Variable,Label,Value\nzone,District,\n,Hill,1\n,Vale,2",
        "Feature,Label,Unit,Values\nzone,District,-,1 = Hill; 2 = Vale",
        "Field,Label,Units,Level,Level label\nzone,District,none,1,Hill\nzone,,n/a,2,Vale",
    ],
)
def test_the_ways_to_lay_out_levels_agree(tmp_path, content):
    (tmp_path / "words.csv").write_text(content)
    assert read_dictionary(tmp_path / "words.csv").entries == {
        "zone": Entry(label="District", level_labels={"1": "Hill", "2": "Vale"})
    }


def test_indented_lines_carry_the_meaning_on_unless_they_are_levels(tmp_path):
    lines = [
        "water - Rain and",
        "  irrigation",
        "zone: Site",
        "  1 = Hill, 2 = Vale",
        "owner: Who",
        "  Mary Smith",
        "  Jo Li",
    ]
    (tmp_path / "words.txt").write_text("\n".join(lines))
    frame = FRAME.assign(owner=np.where(FRAME.index % 2, "Mary Smith", "John Miller"))
    columns = {one.name: one for one in analysed(frame, table={"dictionary": str(tmp_path / "words.txt")}).columns}
    assert (columns["water"].meaning, columns["owner"].meaning) == ("Rain and irrigation", "Who")
    assert columns["zone"].level_labels == {"1": "Hill", "2": "Vale"}


def test_a_column_that_is_spelled_in_two_ways_keeps_all_its_words(tmp_path):
    (tmp_path / "words.csv").write_text("column,label,level,level label\nZONE,site,1,Hill\nzone.,,2,Vale")
    zone = analysed(FRAME, table={"dictionary": str(tmp_path / "words.csv")}).study.columns["zone"]
    assert (zone.label, zone.level_labels) == ("site", {"1": "Hill", "2": "Vale"})


def test_its_words_are_used_everywhere_and_change_no_figure(tmp_path):
    AS_A_TABLE.to_csv(tmp_path / "words.csv", index=False)
    report = analysed(FRAME, table={"dictionary": str(tmp_path / "words.csv")}, columns={"soil": {"meaning": "Mine"}})
    text = text_of(report)
    assert report.models == analysed(FRAME).models
    assert [column.meaning for column in report.columns[::3]] == ["Rain and irrigation: both", "Mine"]
    assert "Estimates of yield are off by" in text and "Rainfall: 1 mm more" in text and "Rich loam" in text
    assert "This entry matches no column: “frost”" in text
    assert "“water”" not in text
    assert str(tmp_path) not in report.json
    (tmp_path / "words.csv").unlink()
    assert reporter.analyze(FRAME, study=tomllib.loads(study_text(report.study))).study == report.study


def test_labels_give_away_no_rare_level_and_no_person():
    frame = FRAME.assign(soil=FRAME.soil.mask(FRAME.index < 2, "q"), plot=np.array(list("abcd"))[FRAME.index % 4])
    people = dict(zip("abcd", ["Mary Smith", "John Miller", "Anna Weber", "Paul Jones"], strict=True))
    columns = {"soil": {"level_labels": {"q": "Quarry", "sand": "Dune"}}, "plot": {"level_labels": people}}
    shared = b"".join(analysed(frame, columns=columns).files().values()).decode()
    assert "Dune" in shared
    assert [label for label in ("Quarry", *people.values()) if label in shared] == []


@pytest.mark.parametrize(
    ("content", "message"), [("a,b\n1,2\n", "needs the heading “column”"), ("column,meaning\nx,y\n", "describes none")]
)
def test_a_file_that_is_no_dictionary_of_this_table_is_refused(tmp_path, content, message):
    (tmp_path / "words.csv").write_text(content)
    with pytest.raises(reporter.InputError, match=message):
        analysed(FRAME, table={"dictionary": str(tmp_path / "words.csv")})


@needs_shared
def test_the_published_dictionary_of_ames():
    table = {"dictionary": str(SHARED / "data" / "AmesHousing-dictionary.txt")}
    report = analysed(SHARED / "data" / "AmesHousing.xls", "SalePrice", models={"names": ["ridge"]}, table=table)
    columns = {column.name: column for column in report.columns}
    assert sum(bool(column.meaning) for column in report.columns) >= 72
    assert columns["Neighborhood"].level_labels["NridgHt"] == "Northridge Heights"
    assert columns["MS SubClass"].level_labels["020"].startswith("1-STORY 1946")
