"""Writes one build: the latest files and, if it has a PDF and is new, an archive entry."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from filelock import FileLock

from reporter.archive import swap
from reporter.archive.entries import Entry, entry_files, folder_name, make_manifest, read_entries
from reporter.errors import InputError, SetupError
from reporter.render.pages import index_html

LATEST = ("report.html", "report.pdf", "results.json", "predictions.csv")


@dataclass(frozen=True)
class Published:
    files: list[Path]
    entry: Path | None
    is_new: bool
    damaged: list[Entry]


def _unwritable(folder: Path, cause: str) -> InputError:
    return InputError(f"The output folder {folder} cannot be written: {cause}. Choose another with --out.")


def check_writable(folder: Path) -> None:
    """Refuses a hopeless folder before the work starts, and creates nothing."""
    archive = folder / "archive"
    nearest = next(path for path in (archive, *archive.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise _unwritable(folder, f"{nearest} is not a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise _unwritable(folder, f"there is no permission to write in {nearest}")
    if blocked := [name for name in LATEST if (folder / name).is_dir()]:
        raise _unwritable(folder, f"{blocked[0]} is a folder")


def _publish(folder: Path, files: Mapping[str, bytes]) -> Published:
    stage, archive = folder / swap.STAGE, folder / "archive"
    latest = {name: files[name] for name in LATEST if name in files}
    entries = read_entries(archive)
    entry, is_new = None, False
    # Everything that needs space is written before anything visible changes.
    swap.write_folder(stage / "new", latest)
    if "report.pdf" in files:
        last = max((one.manifest.sequence for one in entries if one.manifest), default=0)
        manifest = make_manifest(json.loads(files["results.json"]), max(last, len(entries)) + 1)
        same = (
            one.folder
            for one in entries
            if one.manifest and not one.damage and one.manifest.identity == manifest.identity
        )
        if not (entry := next(same, None)):
            names = (folder_name(manifest) + (f"-{number}" if number > 1 else "") for number in count(1))
            entry, is_new = next(archive / name for name in names if not (archive / name).exists()), True
            swap.write_folder(stage / "entry", entry_files(files, manifest))
            entries.append(Entry(entry, manifest, None))
        swap.write_folder(stage / "index", {"index.html": index_html(folder.name, entries).encode()})
    linked = swap.prepare(folder, LATEST)
    if entry:
        archive.mkdir(exist_ok=True)
        if is_new:
            (stage / "entry").rename(entry)
        (stage / "index" / "index.html").replace(archive / "index.html")
    swap.commit(folder, LATEST, linked)
    return Published([folder / name for name in latest], entry, is_new, [one for one in entries if one.damage])


def publish(folder: Path, files: Mapping[str, bytes]) -> Published:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(folder, error.strerror or str(error)) from error
    try:
        with FileLock(folder / ".lock"):
            swap.settle(folder, LATEST)
            try:
                return _publish(folder, files)
            finally:
                swap.settle(folder, LATEST)
    except OSError as error:
        raise SetupError(
            f"Writing to {folder} failed: {error.strerror or error}. No earlier version was harmed."
        ) from error
