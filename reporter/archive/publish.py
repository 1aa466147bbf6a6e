"""Writes one build: the latest files and, if it has a PDF and is new, an archive entry."""

import errno
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from filelock import FileLock, Timeout

from reporter.analysis.results.root import Results
from reporter.archive.disk import sync_folder, write_folder
from reporter.archive.entries import FORMAT, ArchiveEntry, Manifest, entry_files, folder_name, identity_of, read_entries
from reporter.archive.folder import INDEX, LATEST, LEDGER, check_folder, ledger, unwritable
from reporter.archive.index import index_html
from reporter.archive.swap import Swap, naming
from reporter.errors import SetupError
from reporter.study.file import settings_of
from reporter.workers import Progress, silent


@dataclass(frozen=True)
class Published:
    files: list[Path]
    entry: Path | None
    is_new: bool
    damaged: list[ArchiveEntry]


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


def _publish(swap: Swap, files: Mapping[str, bytes]) -> Published:
    folder, stage = swap.folder, swap.stage
    archive = folder / "archive"
    latest = {name: files[name] for name in LATEST if name in files}
    entries = read_entries(archive)
    entry = None
    is_new = False
    index: dict[str, bytes] = {}

    # Everything that needs space is written before anything visible changes.
    write_folder(swap.new, latest)
    if "report.pdf" in files:
        manifest = _make_manifest(Results.model_validate_json(files["results.json"]), entries)
        entry = _whole_entry_like(manifest, entries)
        if entry is None:
            entry = _free_folder(archive, folder_name(manifest))
            is_new = True
            write_folder(stage / "entry", entry_files(files, manifest))
            entries.append(ArchiveEntry(entry, manifest, damage=None))
        index[INDEX] = index_html(folder.name, entries).encode()
        write_folder(stage / "archive", {"index.html": index[INDEX]})
    write_folder(stage / "ledger", {LEDGER: ledger(folder, latest | index)})
    (stage / "ledger" / LEDGER).replace(folder / LEDGER)
    swap.prepare()

    if entry:
        archive.mkdir(exist_ok=True)
        if is_new:
            (stage / "entry").rename(entry)
        with naming(folder / INDEX):
            (stage / INDEX).replace(folder / INDEX)
        sync_folder(archive)
    swap.commit()
    damaged = [one for one in entries if one.damage]
    return Published(files=[folder / name for name in latest], entry=entry, is_new=is_new, damaged=damaged)


@contextmanager
def _locked(folder: Path, progress: Progress) -> Iterator[None]:
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        progress(f"Waiting for another build to finish writing to {folder}")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _failure(error: OSError, folder: Path) -> SetupError:
    is_about_a_known_file = error.filename in [str(folder / name) for name in (*LATEST, INDEX)]
    place = error.filename if is_about_a_known_file else folder
    may_be_open = is_about_a_known_file and error.errno != errno.ENOSPC
    advice = " If another program has it open, close it and build again." if may_be_open else ""
    return SetupError(f"Writing to {place} failed: {error.strerror or error}.{advice} No earlier version was harmed.")


def publish(folder: Path, files: Mapping[str, bytes], progress: Progress = silent) -> Published:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error.strerror or str(error)) from error
    swap = Swap(folder, LATEST)
    try:
        with _locked(folder, progress):
            swap.settle()
            check_folder(folder)  # again, since the models took their time
            try:
                return _publish(swap, files)
            finally:
                swap.settle()
    except OSError as error:
        raise _failure(error, folder) from error
