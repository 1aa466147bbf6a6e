"""Writes one build: the latest files and, if it has a PDF and is new, an archive entry."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from filelock import FileLock

from reporter.analysis.results.root import Results
from reporter.archive import swap
from reporter.archive.entries import FORMAT, ArchiveEntry, Manifest, entry_files, folder_name, identity_of, read_entries
from reporter.archive.index import index_html
from reporter.errors import InputError, SetupError
from reporter.study.file import settings_of

LATEST = ("report.html", "report.pdf", "results.json", "predictions.csv")


@dataclass(frozen=True)
class Published:
    files: list[Path]
    entry: Path | None
    is_new: bool
    damaged: list[ArchiveEntry]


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


def _make_manifest(results: Results, entries: list[ArchiveEntry]) -> Manifest:
    headline, reproduction = results.selected.headline, results.reproduction
    # A damaged entry may have lost its number, which must not be given again.
    last = max((entry.manifest.sequence for entry in entries if entry.manifest), default=0)
    return Manifest(
        format=FORMAT,
        sequence=max(last, len(entries)) + 1,
        identity=identity_of(results.data.version, settings_of(reproduction.study), reproduction.release),
        version=results.data.version,
        date=reproduction.date,
        label=reproduction.label,
        target=results.target.name,
        unit=results.target.unit,
        rows=results.data.rows,
        model=results.chosen.label,
        mae=headline.scores["mae"],
        scored_on=headline.source,
    )


def _whole_entry_like(manifest: Manifest, entries: list[ArchiveEntry]) -> Path | None:
    for entry in entries:
        if entry.manifest and not entry.damage and entry.manifest.identity == manifest.identity:
            return entry.folder
    return None


def _free_folder(archive: Path, name: str) -> Path:
    names = chain([name], (f"{name}-{number}" for number in count(2)))
    return next(archive / one for one in names if not (archive / one).exists())


def _publish(folder: Path, files: Mapping[str, bytes]) -> Published:
    stage, archive = folder / swap.STAGE, folder / "archive"
    latest = {name: files[name] for name in LATEST if name in files}
    entries = read_entries(archive)
    entry = None
    is_new = False

    # Everything that needs space is written before anything visible changes.
    swap.write_folder(stage / "new", latest)
    if "report.pdf" in files:
        manifest = _make_manifest(Results.model_validate_json(files["results.json"]), entries)
        entry = _whole_entry_like(manifest, entries)
        if entry is None:
            entry = _free_folder(archive, folder_name(manifest))
            is_new = True
            swap.write_folder(stage / "entry", entry_files(files, manifest))
            entries.append(ArchiveEntry(entry, manifest, damage=None))
        swap.write_folder(stage / "index", {"index.html": index_html(folder.name, entries).encode()})
    linked = swap.prepare(folder, LATEST)

    if entry:
        archive.mkdir(exist_ok=True)
        if is_new:
            (stage / "entry").rename(entry)
        (stage / "index" / "index.html").replace(archive / "index.html")
    swap.commit(folder, LATEST, linked)
    damaged = [one for one in entries if one.damage]
    return Published(files=[folder / name for name in latest], entry=entry, is_new=is_new, damaged=damaged)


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
