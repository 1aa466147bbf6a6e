"""The user's routine: the data changes, and they build again."""

import json
import shutil

import pytest
from markupsafe import Markup

from reporter.analysis.results.root import Results
from reporter.archive.entries import entry_files, read_entries, safe_name
from reporter.archive.history import history
from reporter.archive.previous import stored_files
from reporter.errors import SetupError
from reporter.render.pages import report_html, verdict_text
from reporter.study.file import load_study
from tests.archive.building import FIXTURES, GROWN, built

FIXTURE = FIXTURES / "format-1"


@pytest.fixture(scope="module")
def march(tmp_path_factory):
    folder = tmp_path_factory.mktemp("march")
    built(folder, GROWN[:700], label="../March <b>")
    return folder / "out"


@pytest.fixture
def folder(march, tmp_path):
    """Starts from a copy of an archive, so each test also shows that a moved archive works."""
    shutil.copytree(march, tmp_path / "out")
    return tmp_path


def entries(folder):
    return read_entries(folder / "out" / "s" / "archive")


def test_the_same_data_and_settings_add_no_entry(folder):
    before = {path: path.read_bytes() for path in entries(folder)[0].folder.iterdir()}
    published, results = built(folder, GROWN[:700], label="again", jobs=1)
    assert (published.is_new, len(entries(folder)), results["changes"]) == (False, 1, None)
    assert {path: path.read_bytes() for path in before} == before
    assert published.entry.name[11:] == f"March-b-{published.entry.name[-14:]}"


def test_a_changed_cell_or_setting_makes_a_new_entry(folder):
    edited = GROWN[:700].copy()
    edited.loc[5, "wind"] += 1
    assert not built(folder, edited)[1]["changes"]["same_data"]
    changes = built(folder, edited, extra='metric = "mae"')[1]["changes"]
    assert (changes["same_data"], changes["settings"]) == (True, {"models.metric": ["rmse", "mae"]})
    assert [entry.manifest.sequence for entry in entries(folder)] == [1, 2, 3]
    assert (folder / "out" / "s" / "archive" / "index.html").read_text().count("Verified<") == 3


def test_more_rows_of_the_same_kind_change_the_error_only_by_noise(folder):
    changes = built(folder, GROWN, pdf=False)[1]["changes"]
    assert (changes["rows_before"], changes["shifts"], changes["shared"]["verdict"]) == (700, [], "noise")
    assert 125 <= changes["shared"]["rows"] <= 140
    page_one, rest = (folder / "out" / "s" / "report.html").read_text().split("<nav")
    assert "held up: on 300 new rows" in page_one
    assert "from 700 to 1,000 rows" in rest


def test_what_moved_is_named_and_a_real_change_is_called_real(folder):
    moved = GROWN.drop(columns="water").assign(
        wind=GROWN.wind + 5, soil=GROWN.soil.replace("sand", "peat"), rain=GROWN.sun**2
    )
    changes = built(folder, moved, pdf=False)[1]["changes"]
    assert (changes["columns_added"], changes["columns_removed"], changes["shared"]["verdict"]) == (
        ["rain"],
        ["water"],
        "worse",
    )
    assert {(shift["column"], shift["kind"]) for shift in changes["shifts"]} == {
        ("wind", "mean"),
        ("soil", "new_levels"),
        ("soil", "lost_levels"),
    }


@pytest.mark.parametrize(
    ("frame", "target", "why"),
    [
        (GROWN, "water", "another_target"),
        (GROWN.add_prefix("x").rename(columns={"xharvest": "harvest"}), "harvest", "unrelated_table"),
        (GROWN[:700].assign(tree_id=GROWN.tree_id + 5000), "harvest", "no_shared_rows"),
    ],
)
def test_versions_that_cannot_be_compared(folder, frame, target, why):
    changes = built(folder, frame, target=target, pdf=False)[1]["changes"]
    assert (changes["incomparable"], changes["shared"]) == (why, None)
    assert "cannot be compared" in (folder / "out" / "s" / "report.html").read_text()


@pytest.mark.parametrize("name", ["report.pdf", "results.json", "entry.json", "SHA256SUMS"])
def test_a_damaged_entry_is_named_kept_and_stops_no_build(folder, name):
    damaged = entries(folder)[0].folder
    (damaged / name).write_bytes(b"\xff spoiled")
    listing, whole = history(folder / "out", None)
    assert not whole
    assert " ".join(listing.splitlines()[1].split()) == "Date Label Rows Model Average error Entry Checksums"
    assert f"{damaged.name}  DAMAGED" in listing
    published, _ = built(folder, GROWN[:700], label="../March <b>")
    assert (published.is_new, [entry.folder for entry in published.damaged]) == (True, [damaged])
    assert (damaged / name).read_bytes() == b"\xff spoiled"


def test_no_pdf_removes_stale_files_and_archives_nothing(folder):
    built(folder, GROWN, pdf=False, predict=folder / "table.csv")
    built(folder, GROWN, pdf=False)
    assert {path.name for path in (folder / "out" / "s").glob("[!.]*")} == {
        "archive",
        "predictions",
        "model.zip",
        "report.html",
        "results.json",
    }
    assert len(entries(folder)) == 1


def test_a_format_1_archive_opens(tmp_path):
    shutil.copytree(FIXTURE, tmp_path / "out" / "s" / "archive")
    (entry,) = entries(tmp_path)
    assert (entry.damage, entry.manifest.rows, entry.manifest.label) == (None, 200, "first")
    assert load_study(entry.folder / "study.toml").target.name == "harvest"
    changes = built(tmp_path, GROWN[:200], extra='metric = "mae"', pdf=False)[1]["changes"]
    assert (changes["label"], changes["same_data"], changes["shared"]["rows"]) == ("first", True, 40)


def test_format_1_results_open_whole_and_give_the_same_page_one():
    (stored,) = FIXTURE.glob("*/results.json")
    results = Results.model_validate_json(stored.read_text())
    assert json.loads(results.model_dump_json(exclude_unset=True)) == json.loads(stored.read_text())
    archived_page = Markup(stored.with_name("report.html").read_text()).striptags()
    answer, judgement, *_ = verdict_text(results).splitlines()
    assert f"{answer} {judgement}" in Markup(report_html(results)).striptags()
    assert answer.replace(" (between 2.62 and 4.50)", "") in archived_page
    assert judgement.replace("the middle value of the other rows", "always guessing the middle value") in archived_page


def test_results_from_a_later_release_ask_for_an_upgrade(folder):
    (entry,) = entries(folder)
    files = stored_files(entry)
    later = json.loads(files["results.json"])
    later["reproduction"]["study"]["a_later_key"] = 1
    for name, content in entry_files(files | {"results.json": json.dumps(later).encode()}, entry.manifest).items():
        (entry.folder / name).write_bytes(content)
    with pytest.raises(SetupError, match="Upgrade reporter"):
        built(folder, GROWN)


@pytest.mark.parametrize(
    ("text", "name"),
    [("../../etc", "etc"), ("C6H6(GT)", "C6H6-GT"), ("цена/м2", "цена-м2"), ("CON", "_CON"), ("..", "")],
)
def test_safe_names(text, name):
    assert safe_name(text) == name
