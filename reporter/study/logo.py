"""A logo, taken into the study itself, so that an archived study and `results.json` need no other file."""

import base64
import binascii
import io
import re
from pathlib import Path
from xml.etree import ElementTree

from reporter.errors import InputError
from reporter.study.schema import EMBEDDED, Study

LARGEST_FILE, LARGEST_DRAWING = 20 * 10**6, 100_000
# Three times the size at which it is shown.
LARGEST_PIXELS = (600, 150)
_PICTURES = ("PNG", "JPEG", "GIF", "WEBP")
# A drawing that runs a script, or takes a part from anywhere but itself.
_REACHES_OUT = re.compile(r"""<script|<!entity|@import|(?:href\s*=|url\()\s*["']?\s*(?![\s"']|#|data:image/)""", re.I)
_MEND = "Save it as a PNG."


def with_logo_inside(study: Study) -> Study:
    logo = study.report.logo
    if logo is None:
        return study
    content = _content_of(logo)
    is_a_drawing = content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
    kind, content = ("svg+xml", _checked_drawing(content)) if is_a_drawing else ("png", _small_picture(content))
    embedded = f"{EMBEDDED}{kind};base64,{base64.b64encode(content).decode()}"
    return study.replacing(report=study.report.replacing(logo=embedded))


def _content_of(logo: str) -> bytes:
    try:
        if logo.startswith(EMBEDDED):
            return base64.b64decode(logo.partition(",")[2])
        if Path(logo).stat().st_size > LARGEST_FILE:
            raise InputError(f"The logo is larger than {LARGEST_FILE // 10**6} MB. Use a smaller picture.")
        return Path(logo).read_bytes()
    except (OSError, binascii.Error) as error:
        raise InputError(f"The logo cannot be read ({error}). Correct `logo` under [report].") from error


def _small_picture(content: bytes) -> bytes:
    """Upright, and without the notes that a camera or an editor left in it."""
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(content), formats=_PICTURES) as opened:
            picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"The logo is no PNG, JPEG, GIF, WebP or SVG picture that can be read. {_MEND}") from error
    picture.thumbnail(LARGEST_PIXELS)
    picture.info.clear()
    stream = io.BytesIO()
    picture.save(stream, format="PNG")
    return stream.getvalue()


def _checked_drawing(content: bytes) -> bytes:
    if len(content) > LARGEST_DRAWING:
        raise InputError(f"The logo is an SVG of over {LARGEST_DRAWING // 1000} kB. {_MEND}")
    if _REACHES_OUT.search(content.decode(errors="replace")):
        raise InputError(f"The logo is an SVG with a script, or with a part from another file. {_MEND}")
    try:
        root = ElementTree.fromstring(content)
    except ElementTree.ParseError as error:
        raise InputError(f"The logo is no SVG that can be read ({error}). {_MEND}") from error
    if root.tag != "{http://www.w3.org/2000/svg}svg":
        raise InputError(f"The logo is XML, but no SVG. {_MEND}")
    return content
