"""Writes the files of `export` into a folder of the user's. It replaces and removes only what an export wrote."""

import io
import os
from collections.abc import Mapping
from pathlib import Path

from reporter.archive.entries import ARCHIVE, checksum_line
from reporter.archive.folder import can_write_to
from reporter.archive.handover import replace_file
from reporter.errors import InputError, SetupError

CHARTS = "charts"
# The checksums of the files that were exported here.
LEDGER = ".exported"


def check_export_folder(to: Path, study_folder: Path) -> None:
    if not can_write_to(to / CHARTS):
        raise InputError(f"{to} is no folder that can be written. Choose another with --to.")
    if to.resolve().is_relative_to(study_folder.resolve() / ARCHIVE):
        raise InputError(f"{to} lies in the archive, which is never changed. Choose another folder with --to.")


def write_export(to: Path, files: Mapping[str, bytes]) -> None:
    """The files' names are relative to `to`."""
    try:
        own = _still_as_exported(to)
        if foreign := [name for name in files if os.path.lexists(to / name) and name not in own]:
            raise InputError(
                f"{to} holds files that reporter did not export, or that were changed since: {', '.join(foreign)}. "
                "Move them, or choose another folder with --to."
            )
        # The ledger comes first and lists both sets, since a command can die between two files.
        lines = dict.fromkeys([*own.values(), *(checksum_line(name, content) for name, content in files.items())])
        for name, content in {LEDGER: b"\n".join(lines), **files}.items():
            replace_file(to / name, io.BytesIO(content))
        for name in own.keys() - files.keys():
            (to / name).unlink()
    except OSError as error:
        raise SetupError(f"Writing to {error.filename or to} failed: {error.strerror or error}.") from error


def _still_as_exported(to: Path) -> dict[str, bytes]:
    """Each such file's line in the ledger, by its name."""
    if not (to / LEDGER).is_file():
        return {}
    written = (to / LEDGER).read_bytes().splitlines()
    paths = {path.relative_to(to).as_posix(): path for path in (*to.glob("*"), *to.glob(f"{CHARTS}/*"))}
    listed = {line.partition(b"  ")[2].decode(errors="replace") for line in written}
    lines = {
        name: checksum_line(name, path.read_bytes())
        for name, path in paths.items()
        if name in listed and path.is_file()
    }
    return {name: line for name, line in lines.items() if line in written}
