"""The `score` command: holds a saved model against rows whose true values are now known."""

from dataclasses import dataclass, replace
from pathlib import Path

from reporter.analysis.holding_up.comparison import hold_up
from reporter.archive.finding import find_model
from reporter.archive.folder import check_writable
from reporter.archive.listing import SCORE_JSON
from reporter.archive.scores import PublishedScore, publish_score
from reporter.predict.saving.file import ModelFile
from reporter.render.pdf import PangoMissing, as_pdf
from reporter.render.score import score_html, score_text
from reporter.study.resolve import read_options
from reporter.table.several import read_tables
from reporter.workers import Progress


@dataclass(frozen=True)
class Scored:
    verdict: str
    published: PublishedScore
    files: list[Path]
    no_pango: PangoMissing | None
    font_advice: str | None


def score_files(paths: list[Path], folder: Path, entry: str | None, pdf: bool, progress: Progress) -> Scored:
    model_path = find_model(folder, entry)
    check_writable(folder)
    saved = ModelFile(model_path)
    model, record = saved.model(), saved.record()
    # Each month's workbook may call its sheet something else.
    table = read_tables(paths, test=None, options=replace(read_options(model.study), sheet=None))
    score = hold_up(model, record, table, files=[path.name for path in paths])

    page, numbers = score_html(score), score.model_dump_json(indent=1).encode()
    files = {"score.html": page.encode(), SCORE_JSON: numbers}
    no_pango = font_advice = None
    if pdf:
        try:
            files["score.pdf"], font_advice = as_pdf(page, {SCORE_JSON: numbers}, score.date)
        except PangoMissing as error:
            no_pango = error
    published = publish_score(folder, files, progress)
    written = [published.folder / name for name in files]
    return Scored(score_text(score), published, written, no_pango, font_advice)
