"""Writing that outlasts a power cut."""

import errno
import io
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path


@dataclass(frozen=True)
class Arrival:
    """A file or a folder that is whole on the stage, and that one rename makes visible."""

    staged: Path
    place: Path

    def arrive(self) -> None:
        folder = self.place.parent
        with naming(self.place):
            if not folder.is_dir():
                folder.mkdir()
                sync_folder(folder.parent)
            self.staged.replace(self.place)
        sync_folder(folder)


def write_file(path: Path, content: io.BufferedIOBase) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        shutil.copyfileobj(content, file)
        file.flush()
        os.fsync(file.fileno())


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir(parents=True)
    for name, content in files.items():
        write_file(folder / name, io.BytesIO(content))
    sync_folder(folder)


def free_path(path: Path) -> Path:
    """This one, or else the first with a number that nothing has yet."""
    stem, suffix = (path.stem, path.suffix) if path.is_file() else (path.name, "")
    paths = chain([path], (path.with_name(f"{stem}-{number}{suffix}") for number in count(2)))
    return next(one for one in paths if not os.path.lexists(one))


def sync_folder(folder: Path) -> None:
    """A new or renamed file is only safe once its folder's listing is on the disk too."""
    if sys.platform == "win32":  # which cannot open a folder as a file
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # as some network drives answer
            raise
    finally:
        os.close(descriptor)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Lets an error name the file that the user knows, and not its stand-in on the stage."""
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        raise
