"""Replaces a set of files so that, wherever the process dies, all that are visible come from one build.

No system call replaces several files at once, but one can repoint a link. So each visible file first becomes a link
through `current` to its own content, `current` is turned to the new files, and the links become plain files again.
"""

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

STAGE = ".staging"


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir(parents=True)
    for name, content in files.items():
        with (folder / name).open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())


def _link(path: Path, target: Path, stage: Path) -> None:
    (stage / "link").symlink_to(target)
    (stage / "link").replace(path)


def prepare(folder: Path, names: Sequence[str]) -> bool:
    """Turns the visible files into links without changing what they hold. False where links cannot be made."""
    stage = folder / STAGE
    (stage / "old").mkdir()
    try:
        (stage / "current").symlink_to("old", target_is_directory=True)
    except OSError:
        return False
    for name in names:
        if (folder / name).is_file():
            shutil.copy2(folder / name, stage / "old" / name)
        if (folder / name).is_file() or (stage / "new" / name).exists():
            _link(folder / name, Path(STAGE, "current", name), stage)
    return True


def commit(folder: Path, names: Sequence[str], linked: bool) -> None:
    stage = folder / STAGE
    if linked:
        _link(stage / "current", Path("new"), stage)
        return
    # Without links, the set can be caught incomplete, but never mixed.
    for name in names:
        (folder / name).unlink(missing_ok=True)
    for path in list((stage / "new").iterdir()):
        path.replace(folder / path.name)


def settle(folder: Path, names: Sequence[str]) -> None:
    """Makes plain files of whichever set is current, and clears the stage. It also mends what a killed build left."""
    stage = folder / STAGE
    for name in names:
        if (folder / name).is_symlink() and (folder / name).readlink().parts[:1] == (STAGE,):
            if (folder / name).exists():
                (stage / "current" / name).replace(folder / name)
            else:
                (folder / name).unlink()
    if stage.exists():
        shutil.rmtree(stage)
