"""Build, hand over predictions, learn the true values, build again."""

import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from markupsafe import Markup
from pytest import approx

import reporter
from reporter import InputError
from reporter.analysis.results.held_up import HeldAmounts, HeldChances
from reporter.analysis.results.root import Results
from reporter.archive.entries import read_entries
from reporter.archive.finding import find_model, find_study
from reporter.archive.history import history
from reporter.predicting import predict_file
from reporter.progress import silent
from reporter.render.pages import report_html
from reporter.render.score import score_html
from reporter.scoring import score_files
from reporter.study.schema import TargetSettings
from reporter.table import pieces
from reporter.tasks.amounts.task import Amounts
from reporter.tasks.task import Limits
from tests.archive.building import FIXTURES, GROWN, built
from tests.support import orchard, walks

JUNE, JULY = GROWN[:600], GROWN[600:]


@pytest.fixture(scope="module")
def june(tmp_path_factory):
    folder = tmp_path_factory.mktemp("june")
    JULY.drop(columns="harvest").to_csv(folder / "new.csv", index=False)
    JULY.to_csv(folder / "july.csv", index=False)
    built(folder, JUNE, label="June", predict=folder / "new.csv")
    return folder


@pytest.fixture
def folder(june, tmp_path):
    shutil.copytree(june, tmp_path, dirs_exist_ok=True)
    return tmp_path


@pytest.fixture
def study(folder):
    return folder / "out" / "s"


def predicted(study, entry=None, to=None, rows="new.csv"):
    return predict_file(study.parents[1] / rows, study, entry, to, silent).files


def scored(study, entry=None, rows="july.csv"):
    return score_files([study.parents[1] / rows], study, entry, pdf=False, progress=silent).published


def kept(study):
    return {path.read_bytes() for path in (study / "predictions").iterdir()}


def index(study):
    return (study / "archive" / "index.html").read_text()


def test_an_entry_predicts_what_its_build_did_after_later_builds(folder, study, monkeypatch):
    handed_over = (study / "predictions.csv").read_bytes()
    built(folder, GROWN.assign(harvest=GROWN.harvest + 100), label="July")
    assert (kept(study), (study / "predictions.csv").exists()) == ({handed_over}, False)
    shutil.rmtree(study / "predictions")
    monkeypatch.setattr(pieces, "PIECE_LETTERS", 1000)
    first = read_entries(study / "archive")[0]
    for entry in ("june", first.folder.name, first.manifest.version[:6], first.folder.name[:16]):
        assert predicted(study, entry)[0].read_bytes() == handed_over
    (latest,) = predicted(study)
    assert (pd.read_csv(latest).prediction - JULY.harvest.to_numpy()).mean() == approx(100, abs=2)
    assert re.fullmatch(r"[-\d]{11}July-\w{14}--new-\w{8}\.csv", latest.name)
    assert len(kept(study)) == 2


def test_load_takes_any_of_the_folders(study):
    (entry,) = read_entries(study / "archive")
    places = [study.parent, study, study / "archive", entry.folder, entry.folder / "model.zip"]
    models = [*map(reporter.load, places), reporter.load(study.parent, "june", name="s")]
    for model in models:
        np.testing.assert_allclose(model.predict(JULY), pd.read_csv(study / "predictions.csv").prediction, atol=0.005)


def test_what_is_meant_must_be_clear(folder, study):
    built(folder, GROWN, label="june")
    shutil.copytree(study, folder / "out" / "other")
    with pytest.raises(InputError, match=r"several studies: “other”, “s”. Choose one with --name"):
        find_study(folder / "out", None)
    with pytest.raises(InputError, match="could be any of"):
        find_model(study, "june")
    with pytest.raises(InputError, match=r"no entry “jnue”. Did you mean “june”"):
        find_model(study, "jnue")


def test_predictions_of_an_earlier_release_get_a_copy_before_they_are_replaced(folder, study):
    handed_over = (study / "predictions.csv").read_bytes()
    shutil.rmtree(study / "predictions")
    built(folder, GROWN, pdf=False)
    assert kept(study) == {handed_over}


def test_a_kept_file_that_was_edited_stays(study):
    (copy,) = (study / "predictions").iterdir()
    copy.write_text("mine")
    predicted(study)
    assert kept(study) == {b"mine", (study / "predictions.csv").read_bytes()}


def test_to_replaces_only_what_has_a_copy(folder, study):
    JULY[:5].to_csv(folder / "few.csv", index=False)
    predicted(study, to=folder / "sent" / "p.csv")
    predicted(study, to=folder / "sent" / "p.csv", rows="few.csv")
    assert (len(pd.read_csv(folder / "sent" / "p.csv")), len(kept(study))) == (5, 2)
    (copy, _) = (study / "predictions").iterdir()
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    refusals = {"july.csv": "left alone", "new.csv": "holds the rows", "p.xlsx": "written as CSV", copy: "lies among"}
    for to, message in refusals.items():
        with pytest.raises(InputError, match=message):
            predicted(study, to=folder / to)
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before


def test_a_read_only_archive_predicts_to_a_file(folder, study, monkeypatch):
    monkeypatch.setattr("os.access", lambda path, mode: not path.is_relative_to(study))
    assert predicted(study, to=folder / "p.csv") == [folder / "p.csv"]
    with pytest.raises(InputError, match="cannot be written"):
        predicted(study)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ((181234.567, 150000.4, 210007.7), (181230, 150000, 210010)),
        ((0.0123456789, 0.011, 0.01411119), (0.012346, 0.011, 0.014111)),
        ((1e9 + 0.123456, 1e9 - 1, 1e9 + 2), (1e9 + 0.123, 1e9 - 1, 1e9 + 2)),
        ((2.0000000000001, 2.0000000000001, 2.0000000000001), (2, 2, 2)),
        ((-3, -7.00007, 5000), (-3, -7, 5000)),
        ((-7.4, -7.4, 50000), (-7.4, -7.4, 50000)),
    ],
)
def test_predictions_have_the_digits_that_their_range_supports(row, expected):
    task = Amounts(TargetSettings(name="y"), ends=Limits(low=-7.4))
    rounded = task.rounded(pd.DataFrame([row], columns=["prediction", "lower", "upper"]))
    assert rounded.iloc[0].tolist() == approx(expected, rel=1e-15)


def test_a_score_is_written_once_and_the_next_report_says_the_same(folder, study):
    first, second = scored(study), scored(study)
    assert (first.is_new, second.is_new, second.folder) == (True, False, first.folder)
    score = json.loads((first.folder / "score.json").read_text())
    extended = built(folder, GROWN, pdf=False)[1]["changes"]["held_up"]
    replaced = built(folder, JULY)[1]["changes"]["held_up"]
    for held_up in (extended, replaced):
        assert all(held_up[key] == score[key] for key in ("rows", "promised", "achieved", "coverage", "verdict"))
    assert (score["rows"], extended["skipped"], replaced["skipped"]) == (400, {"seen": 600}, {})
    links = re.findall(r'href="(\.[^"#]*)', index(study))
    assert f"../scores/{first.folder.name}/score.html" in links
    assert all((study / "archive" / link).is_file() for link in links)
    assert "Of 1 version tried on later rows, none clearly fell short" in index(study)
    assert index(study).count("on 400 new rows") == 1
    assert "The table went from 600 to 400 rows." in index(study)


def test_the_index_draws_no_trend_across_unrelated_tables(folder, study):
    built(folder, GROWN.add_prefix("x").rename(columns={"xharvest": "harvest"}))
    assert "<img" not in index(study)
    assert "The earlier version used an unrelated table" in index(study)


def test_an_old_model_that_cannot_take_the_new_rows_stops_no_build(folder, study):
    changes = built(folder, GROWN.drop(columns="sun"), pdf=False)[1]["changes"]
    assert (changes["held_up"], changes["why_not_held_up"]) == (None, "lacks_columns")
    assert "since this table lacks a column that it uses" in (study / "report.html").read_text()


@pytest.mark.parametrize("forms_a_series", [True, False])
def test_appending_months_is_no_improvement(tmp_path, forms_a_series):
    if forms_a_series:
        table, target = walks(20, 60), "sales"
    else:
        month = np.arange(1200) // 20
        table, target = orchard(1200).assign(date=pd.date_range("2020", periods=60, freq="MS")[month]), "harvest"
        table["harvest"] += np.random.default_rng(0).normal(0, 6, 60).cumsum()[month]
    built(tmp_path, table[: 20 * 48], target=target)
    for months in (51, 60):
        changes = built(tmp_path, table[: 20 * months], target=target, pdf=False)[1]["changes"]
        assert (changes["shared"], changes["held_up"]["rows"]) == (None, 20 * (months - 48))
        assert changes["held_up"]["verdict"] != "better"


def test_wording_is_no_setting(folder):
    extra = '[columns.sun]\nlabel = "sunshine"\n[report]\nname_rare_levels = true'
    assert built(folder, JUNE, extra=extra, pdf=False)[1]["changes"]["settings"] == {}


def test_an_archived_build_fits_nothing_and_its_files_come_back(folder, study, monkeypatch):
    names = ("report.html", "report.pdf", "results.json", "model.zip", "predictions.csv")
    before = {name: (study / name).read_bytes() for name in names}
    built(folder, GROWN)
    monkeypatch.setattr("reporter.pipeline.select", lambda **_: pytest.fail("a model was fitted"))
    published, _ = built(folder, JUNE, label="final <b>", predict=folder / "new.csv")
    assert {name: (study / name).read_bytes() for name in names} == before
    assert (published.is_new, published.added_label) == (False, "final <b>")
    assert built(folder, JUNE, label="final <b>")[0].added_label is None
    assert find_model(study, "final <b>").parent == published.entry
    listing, is_whole = history(folder / "out", None)
    assert ("June, final <b>" in listing, is_whole) == (True, True)
    assert "June, final &lt;b&gt;" in index(study)


def test_a_series_forecast_is_kept_and_comes_back(tmp_path):
    study, panel = tmp_path / "out" / "s", walks(3, 49)
    built(tmp_path, panel[:-3], target="sales")
    forecast = (study / "predictions.csv").read_bytes()
    built(tmp_path, panel, target="sales")
    assert (forecast in kept(study), len(kept(study))) == (True, 2)
    built(tmp_path, panel[:-3], target="sales")
    assert ((study / "predictions.csv").read_bytes(), len(kept(study))) == (forecast, 2)


def test_history_notices_an_entry_that_was_deleted_from_the_middle(folder, study):
    built(folder, GROWN[:700]), built(folder, GROWN[:800])
    first, second, _ = read_entries(study / "archive")
    (second.folder / "entry.json").write_text("")
    assert "MISSING" not in history(folder / "out", None)[0]
    shutil.rmtree(second.folder)
    listing, is_whole = history(folder / "out", None)
    assert (f"MISSING: entry number 2, which came after {first.folder.name}" in listing, is_whole) == (True, False)
    scored(study, "june")
    assert "Entry number 2 was deleted or moved." in index(study)


def test_an_entry_is_verified_by_what_its_checksums_list(study):
    (entry,) = read_entries(study / "archive")
    with (entry.folder / "SHA256SUMS").open("a") as checksums:
        checksums.write(f"{'0' * 64}  later.txt\n")
    assert read_entries(study / "archive")[0].damage == "later.txt is missing"
    (entry.folder / "model.zip").write_bytes(b"spoiled")
    with pytest.raises(InputError, match=r"damaged: model\.zip does not match its checksum"):
        find_model(study, "june")


def test_a_format_1_entry_has_no_model_and_still_serves_as_the_previous_version(tmp_path):
    study = tmp_path / "out" / "s"
    shutil.copytree(FIXTURES / "format-1", study / "archive")
    for entry in (None, "first"):
        with pytest.raises(InputError, match="has no saved model"):
            reporter.load(study, entry)
    changes = built(tmp_path, GROWN[:300])[1]["changes"]
    assert (changes["label"], changes["why_not_held_up"]) == ("first", "no_model")
    assert [(one.manifest.format, one.damage) for one in read_entries(study / "archive")] == [(1, None), (2, None)]


def test_a_format_2_study_opens_whole(tmp_path):
    study = shutil.copytree(FIXTURES / "format-2" / "study", tmp_path / "out" / "s")
    first, second = read_entries(study / "archive")
    assert (first.damage, second.damage) == (None, None)
    (score,) = study.glob("scores/*/score.json")
    for stored, kind, page in (
        (second.folder / "results.json", Results, report_html),
        (score, HeldAmounts, score_html),
    ):
        opened = kind.model_validate_json(stored.read_text())
        assert json.loads(opened.model_dump_json(exclude_unset=True)) == json.loads(stored.read_text())
        assert "(first) held up: on 100 new rows" in Markup(page(opened)).striptags()
    (handed_over,) = kept(study)
    again = predict_file(FIXTURES / "format-2" / "new.csv", study, "handed over", None, silent)
    assert again.files[0].read_bytes() == handed_over
    assert built(tmp_path, pd.concat([pd.read_csv(FIXTURES / "format-2" / "new.csv"), GROWN[:50]]))[1]["changes"][
        "held_up"
    ]


@pytest.mark.parametrize(
    ("name", "kind", "page"), [("results.json", Results, report_html), ("score.json", HeldChances, score_html)]
)
def test_stored_figures_of_classes_open_whole(name, kind, page):
    stored = (FIXTURES / "format-2" / "classes" / name).read_text()
    opened = kind.model_validate_json(stored)
    assert json.loads(opened.model_dump_json(exclude_unset=True)) == json.loads(stored)
    assert "from a chance of 20% on" in Markup(page(opened)).striptags()


def test_an_archived_build_reads_new_rows_as_its_table_is_now_written(tmp_path):
    days = np.random.default_rng(0).integers(0, 360, 600)
    dates = pd.Timestamp("2023-01-01") + pd.to_timedelta(days, "D")
    JULY[:1].assign(day="01/12/2023").to_csv(tmp_path / "new.csv", index=False)
    for form, days_on in (("%m/%d/%Y", 11), ("%d/%m/%Y", 334)):
        frame = JUNE.assign(day=dates.strftime(form), harvest=JUNE.harvest + days)
        published, _ = built(tmp_path, frame, predict=tmp_path / "new.csv")
        for file in (published.files[-1], *predicted(tmp_path / "out" / "s")):
            assert pd.read_csv(file).prediction[0] == approx(JULY.harvest.iloc[0] + days_on, abs=25)
    assert not published.is_new


def test_the_index_counts_any_month_that_was_worse(folder, study):
    built(folder, GROWN)
    JULY[:50].assign(harvest=JULY.harvest + 100).to_csv(folder / "bad.csv", index=False)
    scored(study, "june", rows="bad.csv")
    assert "Of 1 version tried on later rows, 1 clearly fell short" in index(study)


def test_a_file_of_the_users_beside_a_copied_archive_is_not_replaced(folder, study):
    for name in (".written", "results.json", "predictions.csv"):
        (study / name).unlink()
    (study / "report.pdf").write_text("mine")
    with pytest.raises(InputError, match=r"changed since: report\.pdf\."):
        built(folder, GROWN)
