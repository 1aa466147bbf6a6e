"""The `score` command: holds a saved model against rows whose true values are now known."""

from dataclasses import dataclass
from pathlib import Path

from reporter.analysis.holding_up.comparison import hold_up
from reporter.analysis.holding_up.reading import about_later_files
from reporter.archive.finding import find_model
from reporter.archive.folder import check_writable
from reporter.archive.listing import SCORE_JSON
from reporter.archive.scores import PublishedScore, publish_score
from reporter.predict.saving.file import ModelFile
from reporter.progress import Progress
from reporter.render.pdf import PdfTrouble, add_pdf, as_pdf
from reporter.render.score import score_html, score_text
from reporter.study.resolve import read_options
from reporter.table.several import read_tables


@dataclass(frozen=True)
class ScoreWritten:
    verdict: str
    published: PublishedScore
    files: list[Path]
    pdf_trouble: PdfTrouble


def score_files(paths: list[Path], folder: Path, entry: str | None, pdf: bool, progress: Progress) -> ScoreWritten:
    model_path = find_model(folder, entry)
    check_writable(folder)
    saved = ModelFile(model_path)
    model, record = saved.model(), saved.record()
    options = read_options(model.study.replacing(table=about_later_files(model.study)))
    score = hold_up(model, record, read_tables(paths, test=None, options=options))

    page, numbers = score_html(score, model.study.report), score.model_dump_json(indent=1).encode()
    files = {"score.html": page.encode(), SCORE_JSON: numbers}
    trouble = PdfTrouble()
    if pdf:
        trouble = add_pdf(files, "score.pdf", lambda: as_pdf(page, {SCORE_JSON: numbers}, score.date))
    published = publish_score(folder, files, progress)
    written = [published.folder / name for name in files]
    return ScoreWritten(score_text(score), published, written, trouble)
