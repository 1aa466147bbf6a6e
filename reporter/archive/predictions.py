"""Every set of predictions has a copy under predictions/, which nothing replaces or removes."""

import hashlib
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path

from reporter.archive.disk import Arrival, free_path, write_file
from reporter.archive.entries import checksum_of, safe_name

PREDICTIONS = "predictions"
HASH_DIGITS = 8


@dataclass(frozen=True)
class Kept:
    path: Path
    arrival: Arrival | None
    """`None` if it is there already."""


def predictions_name(model: str, made_from: str) -> str:
    return f"{model}--{safe_name(made_from, 40) or 'rows'}"


def stage_copy(folder: Path, stage: Path, name: str, content: BufferedIOBase) -> Kept:
    """Its file's name ends in a hash of the content, so other predictions get another."""
    content.seek(0)
    checksum = hashlib.file_digest(content, "sha256").hexdigest()
    path = folder / PREDICTIONS / f"{name}-{checksum[:HASH_DIGITS]}.csv"
    if path.is_file() and checksum_of(path) == checksum:
        return Kept(path, arrival=None)
    path = free_path(path)  # someone may have edited the one that has this name
    content.seek(0)
    write_file(stage / PREDICTIONS / path.name, content)
    return Kept(path, Arrival(stage / PREDICTIONS / path.name, path))


def has_a_copy(folder: Path, file: Path) -> bool:
    checksum = checksum_of(file)
    alike = (folder / PREDICTIONS).glob(f"*-{checksum[:HASH_DIGITS]}*.csv")
    return any(not copy.samefile(file) and checksum_of(copy) == checksum for copy in alike)
