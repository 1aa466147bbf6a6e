import shutil

import pytest
from markupsafe import Markup
from playwright.sync_api import sync_playwright

from tests.render.conftest import AWKWARD_NAMES

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])


def opened(browser, report, tmp_path, scripts=True):
    """The page at a phone's width, and every request, message or dialog that opening it caused."""
    page, events = browser.new_page(viewport={"width": 390, "height": 800}, java_script_enabled=scripts), []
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
    assert len(links) == 14
    for link in links:
        link.click()
        assert page.locator(":target").inner_text() == link.inner_text()
        assert 0 <= round(page.locator(":target").bounding_box()["y"]) < 800


def test_all_content_is_there_without_javascript(browser, report, tmp_path):
    """What the browser shows is all the text that the file holds, so nothing waits for a script or is hidden."""
    page, _ = opened(browser, report, tmp_path, scripts=False)
    written = Markup(report.html.split("<body>")[1]).striptags()
    assert "".join(page.inner_text("body").split()) == "".join(written.split())


def test_users_text_stays_text(browser, awkward_report, tmp_path):
    page, _ = opened(browser, awkward_report, tmp_path)
    text = page.inner_text("body")
    assert [name for name in AWKWARD_NAMES if name.isprintable() and name not in text] == []
    assert "</td><td>" in text
    assert page.locator("script").count() == 0
    assert all(model.status == "fitted" for model in awkward_report.models.values())
    assert "\x1b" not in awkward_report.html + awkward_report.verdict
