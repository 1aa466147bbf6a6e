"""The `export` command: a brief, the charts and the tables, from stored results alone."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from reporter.analysis.results.root import Results
from reporter.archive.entries import safe_name
from reporter.archive.exports import CHARTS, check_export_folder, write_export
from reporter.archive.finding import find_results
from reporter.errors import InputError
from reporter.render.charts import SlideGallery
from reporter.render.pages import report_html
from reporter.render.pdf import PdfTrouble, add_pdf, as_pdf
from reporter.render.workbook import workbook


@dataclass(frozen=True, kw_only=True)
class Exported:
    files: list[Path]
    """Without the charts."""
    charts: int
    charts_folder: Path
    pdf_trouble: PdfTrouble


def export_files(folder: Path, entry: str | None, to: Path) -> Exported:
    results = _read(find_results(folder, entry))
    check_export_folder(to, folder)

    brief = report_html(results, is_brief=True)
    files = {"brief.html": brief.encode(), "tables.xlsx": workbook(results)}
    trouble = add_pdf(files, "brief.pdf", lambda: as_pdf(brief, {}, results.reproduction.date))

    gallery = SlideGallery()
    report_html(results, gallery=gallery)
    charts: dict[str, bytes] = {}
    for number, slide in enumerate(gallery.slides, start=1):
        stem = f"{CHARTS}/{number:02}-{safe_name(slide.title.lower())}"
        charts |= {f"{stem}.png": slide.png, f"{stem}.svg": slide.svg}

    write_export(to, files | charts)
    return Exported(
        files=[to / name for name in sorted(files)],
        charts=len(gallery.slides),
        charts_folder=to / CHARTS,
        pdf_trouble=trouble,
    )


def _read(path: Path) -> Results:
    try:
        return Results.model_validate_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Check its permissions.") from error
    except ValidationError as error:
        raise InputError(
            f"{path} is damaged, or was written by a later release. Upgrade reporter, or choose a version with --entry."
        ) from error
