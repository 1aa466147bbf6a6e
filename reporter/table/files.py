"""A table's file, unpacked if it was packed."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from reporter.errors import InputError, quoted
from reporter.table import limits

_STREAMS: dict[str, Callable[[Path], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_DAMAGED = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
BLOCK_BYTES = 2**22
# What often lies beside the table in a .zip file.
_NO_TABLES = {"", ".md", ".pdf", ".htm", ".html", ".doc", ".docx", ".rtf", ".names", ".png", ".jpg"}


@dataclass(frozen=True)
class TableFile:
    name: str
    content: Path | bytes

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def size(self) -> int:
        return self.content.stat().st_size if isinstance(self.content, Path) else len(self.content)

    def open(self) -> IO[bytes]:
        return self.content.open("rb") if isinstance(self.content, Path) else io.BytesIO(self.content)

    def read(self) -> bytes:
        return self.content.read_bytes() if isinstance(self.content, Path) else self.content


def unpacked(path: Path) -> TableFile:
    file = TableFile(path.name, path)
    limits.check_size(file.size, file.size)
    if not file.size or file.suffix not in (".zip", *_STREAMS):
        return file
    try:
        return _from_zip(path) if file.suffix == ".zip" else _from_stream(path)
    except PermissionError:
        raise
    except _DAMAGED as error:
        raise InputError(f"The {file.suffix} file is damaged ({error}). Pack or copy it again.") from error


def _from_stream(path: Path) -> TableFile:
    size = path.stat().st_size
    with _STREAMS[path.suffix.lower()](path) as packed:
        # Measured before it is kept, so that a refusal costs no memory.
        while packed.read(BLOCK_BYTES):
            limits.check_size(packed.tell(), size)
        packed.seek(0)
        return TableFile(path.stem, packed.read())


def _from_zip(path: Path) -> TableFile:
    with zipfile.ZipFile(path) as packed:
        member = _only_table(packed.infolist())
        limits.check_size(member.file_size, path.stat().st_size)
        try:
            with packed.open(member) as content:
                return TableFile(member.filename, content.read(member.file_size))
        except (RuntimeError, NotImplementedError) as error:  # a password, or a rare kind of compression
            raise InputError("The .zip file needs a password or another program. Unpack it first.") from error


def _only_table(members: list[zipfile.ZipInfo]) -> zipfile.ZipInfo:
    paths = {member: PurePosixPath(member.filename.lower()) for member in members if not member.is_dir()}
    files = [member for member, path in paths.items() if not path.name.startswith(".")]
    tables = [member for member in files if paths[member].suffix not in _NO_TABLES] or files
    tables = [member for member in tables if paths[member].suffix != ".txt"] or tables
    if len(tables) != 1:
        held = quoted(member.filename for member in tables) or "no file"
        raise InputError(f"The .zip file holds {held}, where one table is needed. Unpack it, and name that table.")
    return tables[0]
