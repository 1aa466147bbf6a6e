"""The brief, the charts and the workbook; and the house style that they share with the report."""

import base64
import io
import json
import logging
import shutil
import tomllib
import warnings

import matplotlib
import openpyxl
import pandas as pd
import pypdf
import pytest
from matplotlib.colors import to_rgb
from PIL import Image

import reporter
from reporter.analysis.results.root import Results
from reporter.errors import InputError
from reporter.exporting import export_files
from reporter.render.charts.canvas import new_axes
from reporter.render.charts.gallery import SlideGallery
from reporter.render.pages import report_html
from reporter.render.pdf import as_pdf
from reporter.render.workbook import workbook
from reporter.study.file import parse_study, study_text
from tests.archive.building import FIXTURES, built
from tests.render.conftest import AWKWARD_NAMES, awkward_report  # noqa: F401
from tests.support import analysed, birds, classified, customers, decisions, orchard, walks

DRAWING = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 30 10">{}</svg>'
OTHER_KINDS = {
    "forecast": lambda: analysed(
        walks().assign(promo=lambda rows: rows.index % 7 % 2), "sales", models={"names": ["ridge"]}
    ),
    "churn": lambda: classified(customers(), models={"cost_over": 1, "cost_under": 4}),
    "classes": lambda: classified(birds(), "kind"),
    "no signal": lambda: analysed(orchard(noise=1e4)),
}


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """From the archive alone, in the colours of the study."""
    folder = tmp_path_factory.mktemp("export")
    Image.new("RGB", (3000, 1000), "red").save(folder / "logo.jpg")
    _, results = built(folder, orchard(), extra='[report]\nlogo = "logo.jpg"\naccent = "#702"\npaper = "letter"')
    for path in (folder / "table.csv", folder / "logo.jpg", *(folder / "out" / "s").glob("*.*")):
        path.unlink()
    export_files(folder / "out" / "s", None, folder / "slides")
    return folder, results


def brief_pages(results, caplog):
    with caplog.at_level(logging.WARNING, "weasyprint"):
        pdf = as_pdf(report_html(results, is_brief=True), {}, results.reproduction.date)
    assert [record.getMessage() for record in caplog.records if record.name.startswith("weasyprint")] == []
    return pypdf.PdfReader(io.BytesIO(pdf.content)).pages


def test_the_brief_is_two_pages_in_the_house_style(exported):
    folder, results = exported
    first, second = pypdf.PdfReader(folder / "slides" / "brief.pdf").pages
    assert (first.mediabox.width, first.mediabox.height) == (612, 792)
    assert f"off by {results['selected']['headline']['scores']['mae']:.2f}" in first.extract_text()
    assert (450, 150) in [picture.image.size for picture in first.images]
    assert "How much for each input" in second.extract_text()
    page = (folder / "slides" / "brief.html").read_text()
    assert "#770022" in page and "#0b5d8f" not in page


def test_each_chart_has_its_title_and_the_accent(exported):
    charts = exported[0] / "slides" / "charts"
    assert [path.stem for path in sorted(charts.glob("*.png"))] == [path.stem for path in sorted(charts.glob("*.svg"))]
    (bars,) = charts.glob("02-*.svg")
    assert all(part in bars.read_text() for part in ("How much it relies on each input", "water", "#770022"))
    assert all(Image.open(path).width > 1000 for path in charts.glob("*.png"))


def test_the_workbook_has_the_numbers_of_the_results(exported):
    folder, results = exported
    sheets = pd.read_excel(folder / "slides" / "tables.xlsx", sheet_name=None, engine="calamine")
    assert sheets["Effects"].Difference.tolist() == pytest.approx(
        [one["size"] * one["step"] for one in results["effects"]]
    )
    assert sheets["Metrics"].set_index("Metric").Test["MAE"] == pytest.approx(results["selected"]["test"]["mae"])
    *parts, estimate = sheets["Worked example"].Estimate
    assert sum(parts) == pytest.approx(estimate)


def test_a_crowded_brief_is_still_two_pages_and_users_text_stays_text(awkward_report, caplog):  # noqa: F811
    study = awkward_report.study.replacing(report=awkward_report.study.report.replacing(paper="Letter"))
    on_letter = awkward_report.reproduction.model_copy(update={"study": study})
    assert len(brief_pages(awkward_report.results.model_copy(update={"reproduction": on_letter}), caplog)) == 2
    book = openpyxl.load_workbook(io.BytesIO(workbook(awkward_report.results)))
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert [name for name in AWKWARD_NAMES if name.isprintable() and name not in {cell.value for cell in cells}] == []


@pytest.mark.parametrize("kind", OTHER_KINDS)
def test_any_kind_of_report_has_a_brief_and_a_workbook(kind, caplog):
    results = OTHER_KINDS[kind]().results
    assert len(brief_pages(results, caplog)) <= 2
    assert len(openpyxl.load_workbook(io.BytesIO(workbook(results))).sheetnames) >= 8


def test_an_entry_of_format_1_exports_and_replaces_only_what_an_export_wrote(exported, tmp_path):
    shutil.copytree(FIXTURES / "format-1", tmp_path / "s" / "archive")
    slides = shutil.copytree(exported[0] / "slides", tmp_path / "slides")
    (slides / "charts" / "mine.png").write_text("mine")
    done = export_files(tmp_path / "s", "first", slides)
    assert len(list((slides / "charts").iterdir())) == 2 * done.charts + 1

    (slides / "tables.xlsx").write_text("edited")
    before = {path: path.read_bytes() for path in slides.rglob("*.*")}
    with pytest.raises(InputError, match=r"changed since: tables\.xlsx"):
        export_files(exported[0] / "out" / "s", None, slides)
    assert {path: path.read_bytes() for path in slides.rglob("*.*")} == before
    with pytest.raises(InputError, match="lies in the archive"):
        export_files(tmp_path / "s", None, tmp_path / "s" / "archive" / "slides")


def test_a_pale_accent_is_darkened_for_text_and_the_logo_travels_in_the_study(tmp_path):
    (tmp_path / "logo.svg").write_text(DRAWING.format('<rect id="a" width="30" height="10"/><use href="#a"/>'))
    report = analysed(orchard(), report={"accent": "#FFD700", "logo": str(tmp_path / "logo.svg")})
    text_colour = report.html.split(".answer { font-size")[1].split("color: ")[1][:7]
    red, green, blue = (((channel + 0.055) / 1.055) ** 2.4 for channel in to_rgb(text_colour))
    assert 4.5 < 1.05 / (0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05) < 6 and red > green > blue
    assert "solid #ffd700" in report.html
    assert base64.b64encode((tmp_path / "logo.svg").read_bytes()).decode() in report.html
    assert str(tmp_path) not in report.json
    (tmp_path / "logo.svg").unlink()
    assert reporter.analyze(orchard(), study=tomllib.loads(study_text(report.study))).study == report.study


@pytest.mark.parametrize(
    ("settings", "logo", "message"),
    [
        ({"accent": "red; } body { display: none"}, "", "hexadecimal digits"),
        ({"paper": "A3"}, "", "'A4' or 'Letter'"),
        ({"logo": "logo.png"}, "no picture", "no PNG, JPEG"),
        ({"logo": "logo.png"}, DRAWING.format("<script>1</script>"), "with a script"),
        ({"logo": "logo.png"}, DRAWING.format('<image href="other.png"/>'), "part from another file"),
        ({"logo": "logo.png"}, "<html></html>", "no SVG"),
    ],
)
def test_a_bad_house_style_is_refused(tmp_path, monkeypatch, settings, logo, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "logo.png").write_text(logo)
    with pytest.raises(InputError, match=message):
        decisions(orchard(), report=settings)


def test_a_slide_has_letters_that_the_usual_font_lacks():
    def drawn(title):
        gallery = SlideGallery()
        with matplotlib.rc_context({"font.family": "STIXGeneral"}), warnings.catch_warnings(action="ignore"):
            gallery.hang(new_axes(2, 1), title, hint="")
        return gallery.slides[0].png

    assert drawn("ფასი") != drawn("სახლ")  # as boxes, they would be alike


def test_a_stored_study_with_every_kind_of_decision_opens_whole_and_explains_as_it_did(tmp_path):
    stored = FIXTURES / "format-2" / "decided"
    text = (stored / "results.json").read_text()
    results = Results.model_validate_json(text)
    assert json.loads(results.model_dump_json(exclude_unset=True)) == json.loads(text)
    assert "Rich loam" in report_html(results) and workbook(results)
    assert parse_study(tomllib.loads((stored / "study.toml").read_text())) == results.reproduction.study
    explained = reporter.load(stored / "model.zip").explain(stored.parent / "new.csv")
    expected = pd.read_csv(stored / "explained.csv", keep_default_na=False)
    pd.testing.assert_frame_equal(explained.reset_index(drop=True), expected, check_dtype=False)
