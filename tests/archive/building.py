"""Quick builds into folder/out/s."""

import json

import pytest

from reporter.build import BuildOptions, build
from reporter.progress import silent
from reporter.render.pdf import Pdf
from reporter.request import make_request
from tests.support import ROOT, orchard, write_study

GROWN = orchard(1000).assign(tree_id=range(1000))
FIXTURES = ROOT / "tests" / "archive"


def built(folder, frame, extra="", target="harvest", label=None, **options):
    """The layout takes most of a build's time, and the archive treats the PDF as any other bytes."""
    request = make_request(stated=write_study(folder, frame, target, extra), label=label)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("reporter.build.report_pdf", lambda files, date: Pdf(b"%PDF " + date.encode(), font_advice=None))
        done = build(request, BuildOptions(out=folder / "out", name="s", **options), silent)
    return done.published, json.loads((folder / "out" / "s" / "results.json").read_text())
