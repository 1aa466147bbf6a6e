"""A study's output folder: whether it can be written, and whether the files that a build replaces are our own."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from reporter.archive.entries import ARCHIVE, CHECKSUMS, MODEL_FILE, checksum_line
from reporter.archive.predictions import PREDICTIONS, has_a_copy
from reporter.errors import InputError
from reporter.predict.saving.file import ModelFile

LATEST_PREDICTIONS = "predictions.csv"
LATEST = ("report.html", "report.pdf", "results.json", MODEL_FILE, LATEST_PREDICTIONS)
INDEX = "archive/index.html"
SCORES = "scores"
# The checksums of the files that were written here.
LEDGER = ".written"


def check_folder(folder: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuses a folder in which a build would fail or destroy something. It creates nothing."""
    check_writable(folder)
    outputs = [folder / name for name in LATEST if (folder / name).exists()]
    for path in inputs:
        if any(path.samefile(output) for output in outputs):
            raise InputError(
                f"{path} is read by this build, which would replace it. Copy it elsewhere, and use the copy."
            )
    if foreign := foreign_files(folder):
        listed = ", ".join(foreign)
        raise InputError(
            f"{folder} holds files that reporter did not write, or that were changed since: {listed}. "
            "A build would replace or remove them. Move them, or choose another folder with --out or --name."
        )


def ledger(folder: Path, new_files: Mapping[str, bytes]) -> bytes:
    """With the files that are there now, since a build can die before it has replaced them."""
    foreign = foreign_files(folder)
    own_lines = [line for name, line in _present_lines(folder).items() if name not in foreign]
    lines = [*own_lines, *(checksum_line(name, content) for name, content in new_files.items())]
    return b"".join(line + b"\n" for line in dict.fromkeys(lines))


def unwritable(folder: Path, cause: str) -> InputError:
    return InputError(f"The output folder {folder} cannot be written: {cause}. Choose another with --out.")


def check_writable(folder: Path) -> None:
    for name in (ARCHIVE, PREDICTIONS, SCORES):
        if obstacle := _obstacle_to_writing(folder / name):
            raise unwritable(folder, obstacle)
    if blocked := [name for name in (*LATEST, INDEX) if (folder / name).is_dir()]:
        raise unwritable(folder, f"{blocked[0]} is a folder")


def can_write_to(folder: Path) -> bool:
    """Or create it."""
    return _obstacle_to_writing(folder) is None


def foreign_files(folder: Path) -> list[str]:
    present = _present_lines(folder)
    if LATEST_PREDICTIONS in present and has_a_copy(folder, folder / LATEST_PREDICTIONS):
        del present[LATEST_PREDICTIONS]
    if (folder / LEDGER).exists():
        written = (folder / LEDGER).read_bytes().splitlines()
        return [name for name, line in present.items() if line not in written]
    if not _has_our_results(folder):
        return [name for name, line in present.items() if not _came_with_the_archive(folder, name, line)]
    return [MODEL_FILE] if MODEL_FILE in present and not _is_a_saved_model(folder / MODEL_FILE) else []


def _obstacle_to_writing(folder: Path) -> str | None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        return f"{nearest} is not a folder"
    return None if os.access(nearest, os.W_OK | os.X_OK) else f"there is no permission to write in {nearest}"


def _is_a_saved_model(path: Path) -> bool:
    try:
        ModelFile(path)
    except InputError:
        return False
    return True


def _present_lines(folder: Path) -> dict[str, bytes]:
    lines = {}
    for name in (*LATEST, INDEX):
        try:
            lines[name] = checksum_line(name, (folder / name).read_bytes())
        except FileNotFoundError:
            continue
        except OSError as error:
            raise unwritable(folder, f"{name} cannot be read ({error.strerror}), and may be open elsewhere") from error
    return lines


def _has_our_results(folder: Path) -> bool:
    """As a folder does that a release before 0.3 built, or that was copied without its hidden files."""
    try:
        return "release" in json.loads((folder / "results.json").read_bytes())["reproduction"]
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return False


def _came_with_the_archive(folder: Path, name: str, line: bytes) -> bool:
    checksums = [path.read_bytes().splitlines() for path in folder.glob(f"{ARCHIVE}/*/{CHECKSUMS}")]
    return bool(checksums) if name == INDEX else any(line in lines for lines in checksums)
