"""The `build` command: runs the pipeline, renders its report, and publishes the files."""

import ctypes
import gc
import io
import platform
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from reporter import __version__
from reporter.analysis.results.root import Previous
from reporter.archive.entries import ARCHIVE, FORECAST, MODEL_FILE, ArchiveEntry, identity_of, safe_name
from reporter.archive.folder import LATEST_PREDICTIONS, check_folder
from reporter.archive.previous import newest_whole_entry, read_previous, stored_files, stored_results
from reporter.archive.publish import Published, publish
from reporter.pipeline import run_pipeline
from reporter.predict.model import ReportModel
from reporter.predict.new_rows import new_rows_in_pieces
from reporter.predict.saving.file import ModelFile, model_file
from reporter.predicting import write_predictions
from reporter.progress import Progress
from reporter.render.pages import verdict_text
from reporter.render.pdf import PdfTrouble, add_pdf, report_pdf
from reporter.render.spreadsheet import as_typed, predictions_csv
from reporter.report import Report
from reporter.request import Request, files_among
from reporter.study.resolve import Resolved
from reporter.table.types import Spelling
from reporter.workers import start_workers

Files = dict[str, bytes]


@dataclass(frozen=True, kw_only=True)
class BuildOptions:
    out: Path
    name: str | None = None
    pdf: bool = True
    predict: Path | None = None
    jobs: int | None = None
    scheduler: str | None = None


@dataclass(frozen=True)
class Built:
    verdict: str
    published: Published
    was_fitted: bool
    pdf_trouble: PdfTrouble


class _AlreadyArchived(Exception):
    """Ends the pipeline before any model is fitted."""

    def __init__(self, entry: ArchiveEntry, spellings: Mapping[str, Spelling]) -> None:
        self.entry = entry
        self.spellings = spellings


class _Destination:
    """Where a build goes, which depends on the table as it was read."""

    folder: Path

    def __init__(self, request: Request, options: BuildOptions, progress: Progress) -> None:
        self.request = request
        self.options = options
        self.progress = progress

    def prepare(self, resolved: Resolved) -> Previous | None:
        """Refuses a hopeless folder or file before any model is fitted, and finds the version to compare with."""
        options, study = self.options, resolved.study
        name = options.name or study.name or study.target.name
        self.folder = options.out / (safe_name(name) or "study")
        check_folder(self.folder, inputs=files_among([*self.request.tables, self.request.test, options.predict]))
        if options.predict:
            next(new_rows_in_pieces(options.predict, study, resolved.table.spellings, resolved.series_columns))
        identity = identity_of(resolved.table.version, resolved.disclosure.shared_study(), __version__)
        entry = newest_whole_entry(self.folder / ARCHIVE, identity)
        if entry and (entry.file(MODEL_FILE) or not options.predict):
            raise _AlreadyArchived(entry, resolved.table.spellings)
        return read_previous(self.folder / ARCHIVE)

    def publish(self, files: Files) -> Published:
        """Without rows to predict, a series' next horizon takes their place."""
        if FORECAST in files:
            files = {LATEST_PREDICTIONS: files[FORECAST]} | files
        predicted = self.options.predict.stem if self.options.predict else Path(FORECAST).stem
        return publish(self.folder, files, self.progress, label=self.request.label, predicted=predicted)


def build(request: Request, options: BuildOptions, progress: Progress) -> Built:
    destination = _Destination(request, options, progress)
    with start_workers(options.jobs, options.scheduler, progress) as workers:
        progress.stage(f"Reading {', '.join(path.name for path in files_among([*request.tables, request.test]))}")
        try:
            report = run_pipeline(request, workers, find_previous=destination.prepare)
        except _AlreadyArchived as archived:
            return _restored(archived, destination)

    # After the workers, whose limit of one thread per job would hold back this single fit.
    progress.stage("Refitting on all rows")
    files = _files_of_the_model(report, options, progress)

    progress.stage("Drawing the report")
    _return_freed_memory()
    files |= report.files()
    verdict = report.verdict
    date = report.reproduction.date
    del report  # it holds the table, and the layout needs the room

    trouble = PdfTrouble()
    if options.pdf:
        progress.stage("Laying out the PDF")
        _return_freed_memory()
        trouble = add_pdf(files, "report.pdf", lambda: report_pdf(files, date))
    return Built(verdict, destination.publish(files), was_fitted=True, pdf_trouble=trouble)


def _files_of_the_model(report: Report, options: BuildOptions, progress: Progress) -> Files:
    files = {}
    if not report.reproduction.unsaved:
        files[MODEL_FILE] = model_file(report.model, report.record)
    if report.coming:
        files[FORECAST] = predictions_csv(
            as_typed(report.coming.labels), report.model.task.rounded(report.coming.predictions)
        )
    if options.predict:
        files[LATEST_PREDICTIONS] = _predictions(report.model, options.predict, progress)
    return files


def _restored(archived: _AlreadyArchived, destination: _Destination) -> Built:
    """The entry's files become the latest ones again."""
    options, entry = destination.options, archived.entry
    files = stored_files(entry)
    if not options.pdf:
        del files["report.pdf"]
    if path := entry.file(MODEL_FILE):
        saved = ModelFile(path)
        model = saved.model()
        # The same table may now come with the day first, say, and new rows will be written as it is.
        if model.spellings != archived.spellings:
            files[MODEL_FILE] = model_file(model.set_params(spellings=archived.spellings), saved.record())
        if options.predict:
            files[LATEST_PREDICTIONS] = _predictions(model, options.predict, destination.progress)
    verdict = verdict_text(stored_results(entry))
    return Built(verdict, destination.publish(files), was_fitted=False, pdf_trouble=PdfTrouble())


def _predictions(model: ReportModel, path: Path, progress: Progress) -> bytes:
    content = io.BytesIO()
    counts = write_predictions(model, path, content)
    progress.note(f"Predicted {counts.rows:,} new rows. {counts.warning}".strip())
    return content.getvalue()


def _return_freed_memory() -> None:
    """glibc keeps what the fitting threads freed, where drawing and layout cannot reuse it."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
