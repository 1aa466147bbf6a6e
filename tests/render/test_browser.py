import io
import shutil

import numpy as np
import pdfplumber
import pytest
from markupsafe import Markup
from playwright.sync_api import sync_playwright

from tests.render.conftest import AWKWARD_NAMES
from tests.support import analysed, birds, classified, customers, orchard, walks

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PHONE, LAPTOP = {"width": 390, "height": 800}, {"width": 1366, "height": 657}
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])


def opened(browser, report, tmp_path, scripts=True, screen=PHONE):
    """The page, and every request, message or dialog that opening it caused."""
    page, events = browser.new_page(viewport=screen, java_script_enabled=scripts), []
    address = report.write_html(tmp_path / "report.html").as_uri()
    page.route(lambda url: not url.startswith(address), lambda route: (events.append(route.request.url), route.abort()))
    for kind in ("console", "pageerror", "dialog"):
        page.on(kind, events.append)
    page.goto(address)
    return page, events


def test_it_is_self_contained_and_fits_a_phone(browser, report, tmp_path):
    page, events = opened(browser, report, tmp_path)
    assert events == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0 && image.alt)")
    assert page.evaluate("document.images.length") > 10


def test_every_contents_link_leads_to_its_section(browser, report, tmp_path):
    page, _ = opened(browser, report, tmp_path)
    links = page.locator("nav a").all()
    assert len(links) == 16
    for link in links[1:]:
        link.click()
        assert page.locator(":target").inner_text() == link.inner_text()
        assert 0 <= round(page.locator(":target").bounding_box()["y"]) < 800


def test_all_content_is_there_without_javascript(browser, report, tmp_path):
    """What the browser shows is all the text that the file holds, once the passed checks are unfolded."""
    page, _ = opened(browser, report, tmp_path, scripts=False)
    page.click("details summary")
    written = Markup(report.html.split("<body>")[1]).striptags()
    assert "".join(page.inner_text("body").lower().split()) == "".join(written.lower().split())


def test_users_text_stays_text(browser, awkward_report, tmp_path):
    page, _ = opened(browser, awkward_report, tmp_path)
    text = page.inner_text("body")
    assert [name for name in AWKWARD_NAMES if name.isprintable() and name not in text] == []
    assert "</td><td>" in text
    assert page.locator("script").count() == 0
    assert all(model.status == "fitted" for model in awkward_report.models.values())
    assert "\x1b" not in awkward_report.html + awkward_report.verdict


# The figures that run over two lines, past the screen's edge, or out of their own cell.
CUT_FIGURES = """() => {
  const cut = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (walker.nextNode()) {
    const text = walker.currentNode, cell = text.parentElement.closest("td.n");
    for (const figure of cell ? text.data.matchAll(/\\d[\\d,.]*/g) : []) {
      range.setStart(text, figure.index), range.setEnd(text, figure.index + figure[0].length);
      const boxes = range.getClientRects(), edge = Math.min(innerWidth, cell.getBoundingClientRect().right + 1);
      if (boxes.length != 1 || boxes[0].right > edge) cut.push(figure[0]);
    }
  }
  return cut;
}"""
OTHER_REPORTS = {
    "millions": lambda: analysed(
        orchard().assign(harvest=lambda rows: rows.harvest * 987_654), about_target={"unit": "$"}
    ),
    "forecast": lambda: analysed(
        walks().assign(sales=lambda rows: rows.sales * 1000), "sales", models={"names": ["ridge"]}
    ),
    "churn": lambda: classified(customers()),
    "twelve classes": lambda: classified(birds(kinds=12), "kind"),
}


def assert_no_figure_is_cut(page):
    assert page.locator("td.n").count() > 100
    assert page.evaluate(CUT_FIGURES) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_no_figure_is_cut_on_a_phone(browser, report, tmp_path):
    assert_no_figure_is_cut(opened(browser, report, tmp_path)[0])


@pytest.mark.parametrize("kind", OTHER_REPORTS)
def test_no_figure_of_another_kind_of_report_is_cut_on_a_phone(browser, kind, tmp_path):
    page, _ = opened(browser, OTHER_REPORTS[kind](), tmp_path)
    assert_no_figure_is_cut(page)
    assert page.evaluate(
        "[...document.querySelectorAll('.cards td.n')].every(cell => cell.dataset.h || cell.colSpan > 1)"
    )


def test_three_cautions_are_on_a_laptops_first_screen(browser, tmp_path):
    frame = orchard(90).assign(harvest=lambda rows: rows.harvest.clip(upper=230), copy=lambda rows: 2 * rows.harvest)
    report = analysed(frame, title="Harvests", setting="Estimated in May, for the buyers.", note="A note. " * 60)
    page, _ = opened(browser, report, tmp_path, screen=LAPTOP)
    box = page.locator(".care").bounding_box()
    assert page.locator(".care li").count() >= 3
    assert box["y"] + box["height"] <= LAPTOP["height"]


@pytest.mark.parametrize(
    ("screen", "links"), [(LAPTOP, ["#summary", "#drivers", "#glossary"]), (PHONE, ["#summary", "#contents"])]
)
def test_the_contents_and_the_summary_are_within_reach_from_deep_in_the_page(
    browser, default_report, tmp_path, screen, links
):
    page, _ = opened(browser, default_report, tmp_path, scripts=False, screen=screen)
    page.locator("#reproduction").scroll_into_view_if_needed()
    assert page.locator("h1").bounding_box()["y"] < -5000
    for address in links:
        boxes = [link.bounding_box() for link in page.locator(f'a[href="{address}"]').all()]
        assert any(box and 0 <= box["y"] < screen["height"] - box["height"] for box in boxes), address


def test_terms_link_to_their_line_of_the_glossary(browser, default_report, tmp_path):
    page, _ = opened(browser, default_report, tmp_path, screen=LAPTOP)
    links = page.evaluate("[...document.links].map(link => [link.textContent, !!document.querySelector(link.hash)])")
    assert [text for text, has_a_target in links if not has_a_target] == []
    assert {"trials", "90% range", "RMSE", "alpha", "95% interval", "coefficients"} <= {text for text, _ in links}
    page.locator("#summary a.term", has_text="trials").click()
    assert page.locator(":target").inner_text().startswith("Cross-validation, fold")


def test_printing_keeps_the_bars(browser, default_report, tmp_path):
    """A browser prints no backgrounds unless it is told to."""
    page, _ = opened(browser, default_report, tmp_path)
    with pdfplumber.open(io.BytesIO(page.pdf(page_ranges="1"))) as printed:
        accent = np.array([0x0B, 0x5D, 0x8F]) / 255
        filled = [box for box in printed.pages[0].rects if np.allclose(box["non_stroking_color"], accent, atol=0.01)]
    assert sum(box["height"] > 5 for box in filled) == page.locator("#summary .bar").count() > 2


def test_printing_unfolds_the_passed_checks(browser, default_report, tmp_path):
    page, _ = opened(browser, default_report, tmp_path)
    detail = page.locator(".other-checks")
    assert not detail.evaluate("list => list.checkVisibility()")
    page.emulate_media(media="print")
    assert detail.evaluate("list => list.checkVisibility()")


def test_each_meaning_stands_beside_its_own_column_and_a_treatment_once_above(browser, tmp_path):
    frame = orchard().assign(**{f"x{number}": np.random.default_rng(number).normal(size=400) for number in range(36)})
    meanings = {f"x{number}": {"meaning": f"Sensor {number}"} for number in range(0, 36, 3)}
    page, _ = opened(browser, analysed(frame, columns=meanings), tmp_path, screen=LAPTOP)
    lines = [line.split("\t") for line in page.locator(".decisions tbody tr:not(.group)").all_inner_texts()]
    assert all([name, words["meaning"]] in lines for name, words in meanings.items())
    assert {cell for line in lines for cell in line} >= set(frame.columns) - {"harvest"}
    assert page.inner_text(".decisions").count("Standard scaling") == 1
