"""The code in the docs, run as it stands there."""

import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from markupsafe import Markup

import reporter
from tests.support import ROOT, orchard

BLOCK = re.compile(r"^```(?:python|jinja)\n(.*?)^```", re.DOTALL | re.MULTILINE)
# Each is analysed with the recipes applied. The report is pickled, as any must be able to.
SCRIPT = """
import pathlib, pickle, reporter
studies = {
    "ridge": {"models": {"names": ["ridge"], "metric": "bad_miss"}},
    "neighbours": {"models": {"names": ["neighbours"]}},
}
for name, study in studies.items():
    report = pickle.loads(pickle.dumps(reporter.analyze(name + ".csv", "harvest", study=study)))
    report.write_json(name + ".json"), report.write_html(name + ".html")
"""


def blocks(page):
    return BLOCK.findall((ROOT / "docs" / page).read_text())


def apply_recipe(block, project):
    """A block's first line names its file. It is a new file, or imports and then an item for the list that it names."""
    heading, body = block.split("\n", 1)
    path = project / re.search(r"[\w/]+\.(py|html)", heading)[0]
    if not path.exists():
        path.write_text(body)
        return
    imports, name, item = re.fullmatch(r"(.*?)# In (\w+)[^\n]*\n(.*)", body, re.DOTALL).groups()
    before, opening, after = re.split(rf"^({name}\b.* = \[\n)", path.read_text(), flags=re.MULTILINE)
    path.write_text(before + imports + opening + item + after)


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """By study, the results and the page from a copy of the project with every recipe applied."""
    project = tmp_path_factory.mktemp("project")
    for folder in ("reporter", "templates"):
        shutil.copytree(ROOT / folder, project / folder)
    for block in blocks("architecture.md"):
        apply_recipe(block, project)
    frame = orchard(noise=20)
    frame.to_csv(project / "neighbours.csv", index=False)
    # One plot in five gives far more, so most lie below the mean.
    frame.assign(harvest=frame.harvest + 150 * (frame.index % 5 == 0)).to_csv(project / "ridge.csv", index=False)
    subprocess.run([sys.executable, "-c", SCRIPT], cwd=project, check=True)
    return {
        path.stem: (json.loads(path.read_text()), Markup(path.with_suffix(".html").read_text()).striptags())
        for path in project.glob("*.json")
    }


def test_adding_a_check(extended):
    results, page = extended["ridge"]
    (finding,) = (finding for finding in results["findings"] if finding["code"] == "mostly_too_high")
    share = np.mean(np.greater(results["residuals"]["predicted"], results["residuals"]["observed"]))
    assert finding["facts"] == {"share": share}
    assert finding["message"] == f"{share:.0%} of the estimates of “harvest” are too high."
    assert page.count(f"{finding['message']} Expect most values") == 2  # on page one, and under Checks
    assert "Leaning: passed. No clear majority of the estimates is too high." in extended["neighbours"][1]


def test_adding_a_model_whose_grid_is_too_short(extended):
    results, page = extended["neighbours"]
    assert results["selected"]["members"][0]["parameters"] == {"n_neighbors": 4}
    assert "Nearest neighbours did best at the highest neighbour count tried, 4, and was still improving there." in page
    assert "Nearest neighbours does best at neighbour count 4" in page
    assert "Widen that grid in the study" not in page


def test_adding_a_metric(extended):
    results, page = extended["ridge"]
    misses = np.abs(np.subtract(results["residuals"]["predicted"], results["residuals"]["observed"]))
    assert results["selected"]["headline"]["scores"]["bad_miss"] == pytest.approx(np.quantile(misses, 0.9))
    assert "Bad miss chose the model because the study asks for it." in page


def test_the_python_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sales = orchard(100).rename(columns={"harvest": "price"})
    sales.to_excel("sales.xlsx", index=False)
    variables = {"new_rows": sales}
    for block in blocks("your-table.md"):
        exec(block, variables)
    assert "Estimates of “price” are off by" in (tmp_path / "report.html").read_text()
    assert variables["report"].models["forest"].cv["r2"].mean > 0.7


def test_the_study_of_the_first_report(tmp_path):
    files = dict(re.findall(r"^```(toml|text)\n(.*?)^```", (ROOT / "docs/first-report.md").read_text(), re.S | re.M))
    (tmp_path / "homes.toml").write_text(files["toml"] + '[models]\nnames = ["ridge"]')
    (tmp_path / "columns.txt").write_text(files["text"])
    shutil.copytree(ROOT / "data", tmp_path / "data")
    page = Markup(reporter.analyze(tmp_path / "homes.toml").html).striptags()
    assert "without 46 sales that the study leaves out" in page and "Northridge Heights" in page
