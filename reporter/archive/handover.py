"""Writes the predictions of the `predict` command: the copy that is kept, and the file that the user asked for."""

import os
from io import BufferedIOBase
from pathlib import Path

from reporter.archive.disk import sync_folder, write_file
from reporter.archive.folder import LATEST, LATEST_PREDICTIONS, can_write_to, check_writable
from reporter.archive.predictions import has_a_copy, stage_copy
from reporter.archive.writing import writing_to
from reporter.errors import InputError, SetupError
from reporter.progress import Progress

TEXT_SUFFIXES = (".csv", ".txt", "")


def check_destination(folder: Path, to: Path | None, rows_file: Path) -> None:
    """Refuses early what would fail or destroy something. With `to`, an archive that is read-only will do."""
    if to is None:
        check_writable(folder)
        return
    if to.is_dir() or to.suffix.lower() not in TEXT_SUFFIXES:
        raise InputError(f"Predictions are written as CSV, so --to needs the name of a .csv file, and {to} is none.")
    if not can_write_to(to.parent):
        raise InputError(f"{to} cannot be written. Choose another folder.")
    if _is_kept_by_the_study(to.resolve(), folder.resolve()):
        raise InputError(f"{to} lies among the files that reporter keeps. Choose a place outside {folder}.")
    if to.exists() and to.samefile(rows_file):
        raise InputError(f"{to} holds the rows to predict, and would be replaced. Choose another name.")


def hand_over(folder: Path, name: str, content: BufferedIOBase, to: Path | None, progress: Progress) -> list[Path]:
    """The files that hold the predictions. The kept copy comes first, so that a refusal of `to` loses nothing."""
    written = []
    if can_write_to(folder):
        with writing_to(folder, progress) as swap:
            kept = stage_copy(folder, swap.stage, name, content)
            if kept.arrival:
                kept.arrival.arrive()
        written.append(kept.path)
    else:
        progress.note(f"{folder} cannot be written, so it keeps no copy of these predictions.")
    if to is None:
        return written
    if os.path.lexists(to) and not (to.is_file() and has_a_copy(folder, to)):
        elsewhere = f" The predictions are in {written[0]}." if written else ""
        raise InputError(f"{to} exists, and is no file of which reporter has a copy, so it is left alone.{elsewhere}")
    replace_file(to, content)
    return [to, *written]


def _is_kept_by_the_study(path: Path, folder: Path) -> bool:
    if path.parent == folder:
        return path.name in LATEST and path.name != LATEST_PREDICTIONS
    return path.is_relative_to(folder)


def replace_file(path: Path, content: BufferedIOBase) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    content.seek(0)
    try:
        try:
            write_file(partial, content)
            partial.replace(path)
            sync_folder(path.parent)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise SetupError(
            f"Writing to {path} failed: {error.strerror or error}. If another program has it open, close it."
        ) from error
