"""A text file's content, unpacked and as UTF-8."""

import gzip
import zlib
from pathlib import Path

import charset_normalizer

from reporter.errors import InputError
from reporter.table import limits

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
NOT_A_TABLE = "The file is not a table. Save it as CSV, TSV, Parquet, .xlsx, .xls or .ods."


def _load(path: Path) -> bytes:
    size = path.stat().st_size
    limits.check_size(size, size)
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    try:
        with gzip.open(path) as packed:
            # Measured before it is kept, so that a refusal costs no memory.
            while packed.read(2**22):
                limits.check_size(packed.tell(), size)
            packed.seek(0)
            return packed.read()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"The .gz file is damaged ({error}). Pack or copy it again.") from error


def _decode(raw: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding:
        try:
            return raw.decode(encoding), encoding
        except (UnicodeError, LookupError) as error:
            raise InputError(
                f"The file cannot be read as {encoding} ({error}). Correct `encoding` in the study."
            ) from error
    match = charset_normalizer.from_bytes(raw, cp_isolation=list(ENCODINGS), preemptive_behaviour=False).best()
    if match is None:
        raise InputError(f"{NOT_A_TABLE} If it is text in another encoding, name that as `encoding` in a study.")
    return str(match), ENCODINGS.get(match.encoding, match.encoding)


def load_text(path: Path, stated_encoding: str | None) -> tuple[bytes, str]:
    """The content, and the name of the encoding that it had."""
    text, encoding = _decode(_load(path), stated_encoding)
    return text.removeprefix("\ufeff").encode(), encoding
