import shutil
import subprocess
import tomllib

import pdfplumber
import pypdf
import pytest
from markupsafe import Markup

from reporter.study.file import parse_study
from tests.support import analysed, orchard

MARGIN = 19 / 25.4 * 72


def test_all_text_lies_inside_the_margins(pdf):
    with pdfplumber.open(pdf) as document:
        for page in document.pages:
            letters = [letter for letter in page.chars if letter["text"].strip()]
            outside = [one["text"] for one in letters if one["x0"] < MARGIN - 3 or one["x1"] > page.width - MARGIN + 3]
            assert letters
            assert "".join(outside) == "", f"page {page.page_number}"
            assert all(one["top"] > 0 and one["bottom"] < page.height for one in letters)


def test_page_one_is_one_page_and_every_section_has_a_bookmark(pdf, report):
    reader = pypdf.PdfReader(pdf)
    pages = {
        mark.title: reader.get_destination_page_number(mark) for mark in reader.outline if not isinstance(mark, list)
    }
    assert reader.pages[1].extract_text().startswith("Contents")
    assert pages.keys() >= {"Checks", "Alpha curve", "Target transform", "Reproduction"}
    assert all(report.data.version[:12] in page.extract_text() for page in reader.pages)


def test_the_headline_figure_is_the_same_in_pdf_html_and_json(pdf, report):
    figure = f"off by {report.selected.headline.scores['mae']:#.3g}".rstrip(".")
    assert figure in " ".join(pypdf.PdfReader(pdf).pages[0].extract_text().split())
    assert figure in Markup(report.html).striptags()


def test_it_is_pdf_a3_and_carries_the_results_and_the_study_only(pdf, report):
    reader = pypdf.PdfReader(pdf)
    assert b'pdfaid:part="3"' in reader.xmp_metadata.stream.get_data()
    assert set(reader.attachments) == {"results.json", "study.toml"}
    assert reader.attachments["results.json"] == [report.json.encode()]
    assert parse_study(tomllib.loads(reader.attachments["study.toml"][0].decode())) == report.study


def test_odd_scripts_give_a_valid_pdf_a_and_a_missing_font_is_named(tmp_path):
    """No usual font has Toto, a script of 2021. The charts' dots are pictures, which have rules of their own."""
    names = {"water": "平均湿度 مساحة 😀", "sun": "\U0001e290\U0001e291"}
    report = analysed(orchard(100).rename(columns=names), models={"names": ["ridge"]})
    with pytest.warns(UserWarning, match="Install .*Noto Sans Toto"):
        path = report.write_pdf(tmp_path / "report.pdf")
    assert names["sun"].encode() in pypdf.PdfReader(path).attachments["results.json"][0]
    if not shutil.which("verapdf"):
        pytest.skip("the validator veraPDF is not installed")
    command = ["verapdf", "--format", "text", "--verbose", "--flavour", "3a", path]
    verdict = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    assert verdict.startswith("PASS"), verdict
