"""The `build` command: runs the pipeline, renders its report, and publishes the files."""

import ctypes
import gc
import platform
from dataclasses import dataclass
from pathlib import Path

from reporter.analysis.results.root import Previous
from reporter.archive.entries import safe_name
from reporter.archive.folder import check_folder
from reporter.archive.previous import read_previous
from reporter.archive.publish import Published, publish
from reporter.pipeline import run_pipeline
from reporter.predict.model import ReportModel
from reporter.predict.new_rows import NewRows, read_new_rows
from reporter.render.pdf import PangoMissing, report_pdf
from reporter.render.spreadsheet import as_typed, predictions_csv
from reporter.request import Request
from reporter.split.hashes import row_identifier
from reporter.study.resolve import Resolved
from reporter.table.sources import Source
from reporter.workers import Progress, start_workers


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
    no_pango: PangoMissing | None
    font_advice: str | None


class _Destination:
    """Where a build goes, and which rows it predicts. Both depend on the table as it was read."""

    folder: Path
    new_rows: NewRows | None = None

    def __init__(self, options: BuildOptions, table: Source) -> None:
        self.options = options
        self.table = table

    def prepare(self, resolved: Resolved) -> Previous | None:
        """Refuses a hopeless folder or file before any model is fitted, and finds the version to compare with."""
        options, study = self.options, resolved.study
        name = options.name or study.name or study.target.name
        self.folder = options.out / (safe_name(name) or "study")
        check_folder(self.folder, inputs=[path for path in (self.table, options.predict) if isinstance(path, Path)])
        if options.predict:
            self.new_rows = read_new_rows(options.predict, study, resolved.table.spellings, resolved.series_columns)
        return read_previous(self.folder / "archive", resolved.table.version, resolved.disclosure.shared_study())


def build(request: Request, options: BuildOptions, progress: Progress) -> Built:
    destination = _Destination(options, request.table)
    files: dict[str, bytes] = {}
    with start_workers(options.jobs, options.scheduler, progress) as workers:
        progress(f"Reading {Path(request.study.table.path or 'the table').name}")
        report = run_pipeline(request, workers, find_previous=destination.prepare)
        if destination.new_rows is not None:
            progress(f"Refitting on all rows, and predicting {len(destination.new_rows.cells):,} new ones")
            files["predictions.csv"] = _predictions(report.model, destination.new_rows, progress)
        elif report.coming:
            files["predictions.csv"] = predictions_csv(as_typed(report.coming.labels), report.coming.predictions)

    progress("Drawing the report")
    _return_freed_memory()
    files |= report.files()
    verdict = report.verdict
    date = report.reproduction.date
    folder = destination.folder
    del report, destination  # they hold the table and the new rows, and the layout needs the room

    no_pango = font_advice = None
    if options.pdf:
        progress("Laying out the PDF")
        _return_freed_memory()
        try:
            files["report.pdf"], font_advice = report_pdf(files, date)
        except PangoMissing as error:
            no_pango = error
    published = publish(folder, files, progress)
    return Built(verdict=verdict, published=published, no_pango=no_pango, font_advice=font_advice)


def _predictions(model: ReportModel, new_rows: NewRows, progress: Progress) -> bytes:
    predictions = model.predict_ranges(new_rows)
    flagged = int((predictions["flag"] != "").sum())
    if flagged:
        progress(f"  {flagged:,} of them are unlike the training rows: see the flag column")
    return predictions_csv(new_rows.labels(row_identifier(model.study)).to_frame(), predictions)


def _return_freed_memory() -> None:
    """glibc keeps what the fitting threads freed, where drawing and layout cannot reuse it."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
