"""The right to write to a study's folder, which one command has at a time."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from reporter.archive.folder import INDEX, LATEST, unwritable
from reporter.archive.swap import Swap
from reporter.errors import SetupError
from reporter.progress import Progress


@contextmanager
def writing_to(folder: Path, progress: Progress) -> Iterator[Swap]:
    """Gives an empty stage. What a killed command left there is settled first, and what this one leaves, afterwards."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error.strerror or str(error)) from error
    swap = Swap(folder, LATEST)
    try:
        with _locked(folder, progress):
            swap.settle()
            try:
                yield swap
            finally:
                swap.settle()
    except OSError as error:
        raise _failure(error, folder) from error


@contextmanager
def _locked(folder: Path, progress: Progress) -> Iterator[None]:
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        progress.note(f"Waiting for another command to finish writing to {folder}")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _failure(error: OSError, folder: Path) -> SetupError:
    is_about_a_known_file = error.filename in [str(folder / name) for name in (*LATEST, INDEX)]
    place = error.filename if is_about_a_known_file else folder
    may_be_open = is_about_a_known_file and error.errno != errno.ENOSPC
    advice = " If another program has it open, close it and try again." if may_be_open else ""
    return SetupError(f"Writing to {place} failed: {error.strerror or error}.{advice} No earlier version was harmed.")
