"""A page as PDF/A-3, with its numbers attached."""

import contextlib
import hashlib
import io
import shutil
import sys
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from reporter.errors import SetupError
from reporter.render.fonts import font_advice, noting_missing_letters, without_letters

ATTACHED = ("results.json", "study.toml")
_INSTALL_PANGO = {
    "apt-get": "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
    "dnf": "sudo dnf install pango",
    "pacman": "sudo pacman -S pango",
    "apk": "sudo apk add pango font-dejavu",
    "brew": "brew install weasyprint",
}


class PangoMissing(SetupError):
    pass


class Pdf(NamedTuple):
    content: bytes
    font_advice: str | None
    """What to install, if some letters could not be drawn."""


class PdfTrouble(NamedTuple):
    font_advice: str | None = None
    no_pango: PangoMissing | None = None


def add_pdf(files: dict[str, bytes], name: str, lay_out: Callable[[], Pdf]) -> PdfTrouble:
    """A command writes its other files even without Pango, and tells the user afterwards."""
    try:
        files[name], advice = lay_out()
    except PangoMissing as error:
        return PdfTrouble(no_pango=error)
    return PdfTrouble(font_advice=advice)


def report_pdf(files: Mapping[str, bytes], date: str) -> Pdf:
    return as_pdf(files["report.html"].decode(), {name: files[name] for name in ATTACHED}, date)


def as_pdf(page: str, files: Mapping[str, bytes], date: str) -> Pdf:
    """With the files attached. With explicit dates and identifier, equal input gives equal bytes."""
    created = datetime.fromisoformat(date)
    with noting_missing_letters() as missing:
        content = _lay_out(page, files, created)
    if not missing:
        return Pdf(content, font_advice=None)
    return Pdf(_lay_out(without_letters(page, missing), files, created), font_advice(missing))


def _lay_out(page: str, files: Mapping[str, bytes], created: datetime) -> bytes:
    weasyprint = _import_weasyprint()
    attachments = [
        weasyprint.Attachment(
            string=content, name=name, description=name, created=created, modified=created, relationship="Data"
        )
        for name, content in files.items()
    ]
    identifier = hashlib.sha256(page.encode()).hexdigest()[:32].encode()
    fetcher = weasyprint.URLFetcher(allowed_protocols={"data"}, fail_on_errors=True)
    document = weasyprint.HTML(string=page, url_fetcher=fetcher)
    content: bytes = document.write_pdf(
        pdf_variant="pdf/a-3a", attachments=attachments, pdf_identifier=identifier, finisher=_turn_off_smoothing
    )
    return content


def _turn_off_smoothing(_document: Any, pdf: Any) -> None:
    """WeasyPrint marks pictures for smoothing, a chart's dots and coloured emoji among them. PDF/A forbids that."""
    for part in pdf.objects:
        if "Interpolate" in getattr(part, "extra", {}):
            part.extra["Interpolate"] = "false"


def _import_weasyprint() -> Any:
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # without Pango, the import prints a banner
            import weasyprint
    except OSError as error:
        raise PangoMissing(
            f"No PDF was written, because the Pango library is missing. Install it with: {_pango_command()}"
        ) from error
    return weasyprint


def _pango_command() -> str:
    for manager, command in _INSTALL_PANGO.items():
        if shutil.which(manager):
            return command
    if sys.platform == "win32":
        return "pacman -S mingw-w64-x86_64-pango (in MSYS2)"
    return _INSTALL_PANGO["brew" if sys.platform == "darwin" else "apt-get"]
