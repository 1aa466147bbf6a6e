import logging

import numpy as np
import pytest

from reporter.render.pdf import report_pdf
from tests.support import analysed, orchard

AWKWARD_NAMES = [
    "area [m2]",
    "speed (m/s)",
    "a__b",
    "_x",
    "W" * 90,
    "площадь",
    "<script>alert(1)</script>",
    "{{ 7*7 }}",
    "$a$ and $b$",
    "=1+1",
    "<img src=http://localhost/x>",
    "bell\x07\x1b[2J",
    "مساحة",
]


@pytest.fixture(scope="session")
def awkward_report():
    """Users' text at its worst, and enough of it to crowd page one."""
    random, frame = np.random.default_rng(0), orchard(160)
    for name in AWKWARD_NAMES:
        frame[name] = random.normal(size=160).round(3)
        frame["harvest"] += 30 * frame[name] * (1 + (len(name) > 20))
    frame["age"] = random.choice(["<5 years", "$$", "</td><td>", "M" * 80], 160)
    frame["harvest"] = (frame.harvest + 600 + 200 * (frame.age == "M" * 80)).round(2)
    frame["harvest"] = frame.harvest.clip(upper=frame.harvest.quantile(0.9))
    frame["L" * 90], frame["N" * 90], frame["empty"], frame["same"] = (
        frame.harvest * 2,
        frame.harvest + random.normal(0, 50, 160),
        None,
        1,
    )
    target = "<b>" + "Y" * 87
    return analysed(
        frame.rename(columns={"harvest": target}),
        target,
        about_target={"unit": "</style>kg", "acceptable_error": 3},
        models={},
        title='"</title><script>alert(2)</script> ' + "long title " * 20,
        author="{% raw %}" + "A" * 100,
        setting="A setting at length. " * 30,
        note="A note at length. " * 100,
    )


@pytest.fixture(scope="session", params=["default_report", "awkward_report"])
def report(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def pdf(report, tmp_path_factory):
    """WeasyPrint only logs a broken image or rule, so any log line fails the test."""
    lines, handler = [], logging.Handler(logging.WARNING)
    handler.emit = lambda record: lines.append(record.getMessage())
    logging.getLogger("weasyprint").addHandler(handler)
    path = tmp_path_factory.mktemp("pdf") / "report.pdf"
    path.write_bytes(report_pdf(report.files(), report.reproduction.date).content)
    logging.getLogger("weasyprint").removeHandler(handler)
    assert lines == []
    return path
