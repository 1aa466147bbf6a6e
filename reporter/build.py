"""The `build` command: analyse, render, publish."""

import ctypes
import gc
import platform
from dataclasses import dataclass
from pathlib import Path

from reporter.api import Report
from reporter.archive.entries import safe_name
from reporter.archive.publish import Published, check_writable, publish
from reporter.decide import decide
from reporter.models.new_rows import label_rows, read_new_rows
from reporter.models.selection import wanted_models
from reporter.pipeline import analyse, read_previous
from reporter.render.pdf import PangoMissing, report_pdf
from reporter.render.spreadsheet import predictions_csv
from reporter.request import Request
from reporter.split.hashes import row_identifier
from reporter.workers import Progress, start_workers


@dataclass(frozen=True)
class Options:
    out: Path
    name: str | None = None
    label: str | None = None
    pdf: bool = True
    predict: Path | None = None
    jobs: int | None = None
    scheduler: str | None = None


@dataclass(frozen=True)
class Built:
    verdict: str
    published: Published
    no_pango: PangoMissing | None


def _analyse(request: Request, options: Options, progress: Progress) -> tuple[Path, Report, dict[str, bytes]]:
    assert request.table is not None
    wanted_models(request.study)
    with start_workers(options.jobs, options.scheduler, progress) as workers:
        progress(f"Reading {request.table.name}")
        decisions = decide(request.study, request.table)
        study = decisions.resolved.study
        folder = options.out / (safe_name(options.name or study.name or study.target.name) or "study")
        check_writable(folder)
        new_rows = (
            read_new_rows(options.predict, study, decisions.resolved.table.spellings) if options.predict else None
        )
        report = Report(
            *analyse(decisions, workers, label=options.label, previous=read_previous(folder / "archive", decisions))
        )
        if new_rows is None:
            return folder, report, {}
        progress(f"Refitting on all rows, and predicting {len(new_rows):,} new ones")
        predictions = report.model.predict_ranges(new_rows)
        if flagged := int((predictions["flag"] != "").sum()):
            progress(f"  {flagged:,} of them are unlike the training rows: see the flag column")
        return (
            folder,
            report,
            {"predictions.csv": predictions_csv(label_rows(new_rows, row_identifier(study)), predictions)},
        )


def _return_freed_memory() -> None:
    """glibc keeps what the fitting threads freed, where drawing and layout cannot reuse it."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def build(request: Request, options: Options, progress: Progress) -> Built:
    folder, report, files = _analyse(request, options, progress)
    progress("Drawing the report")
    _return_freed_memory()
    files |= report.files()
    verdict, date, no_pango = report.verdict, report.results.reproduction.date, None
    del report
    if options.pdf:
        progress("Laying out the PDF")
        _return_freed_memory()
        try:
            files["report.pdf"] = report_pdf(files, date)
        except PangoMissing as error:
            no_pango = error
    return Built(verdict, publish(folder, files), no_pango)
