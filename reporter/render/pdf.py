"""The report as PDF/A-3, with its numbers and its study attached."""

import contextlib
import hashlib
import io
import shutil
import sys
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from reporter.errors import SetupError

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


def _weasyprint() -> Any:
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # without Pango, the import prints a banner
            import weasyprint
    except OSError as error:
        fallback = (
            "pacman -S mingw-w64-x86_64-pango (in MSYS2)"
            if sys.platform == "win32"
            else _INSTALL_PANGO["brew" if sys.platform == "darwin" else "apt-get"]
        )
        command = next((command for manager, command in _INSTALL_PANGO.items() if shutil.which(manager)), fallback)
        raise PangoMissing(
            f"No PDF was written, because the Pango library is missing. Install it with: {command}"
        ) from error
    return weasyprint


def report_pdf(files: Mapping[str, bytes], date: str) -> bytes:
    """From report.html and the files to attach. With explicit dates and identifier, equal input gives equal bytes."""
    weasyprint, html, created = _weasyprint(), files["report.html"].decode(), datetime.fromisoformat(date)
    fetcher = weasyprint.URLFetcher(allowed_protocols={"data"}, fail_on_errors=True)
    attachments = [
        weasyprint.Attachment(
            string=files[name], name=name, description=name, created=created, modified=created, relationship="Data"
        )
        for name in ATTACHED
    ]
    identifier = hashlib.sha256(html.encode()).hexdigest()[:32].encode()
    pdf: bytes = weasyprint.HTML(string=html, url_fetcher=fetcher).write_pdf(
        pdf_variant="pdf/a-3a", attachments=attachments, pdf_identifier=identifier
    )
    return pdf
