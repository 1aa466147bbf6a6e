"""Replaces a set of files so that, wherever the process dies, all that are visible come from one build.

No system call replaces several files at once, but one can repoint a link. So each visible file first becomes a link
through `current` to its own content, `current` is turned to the new files, and the links become plain files again.

Without links, the old files are moved aside before any new one comes in. The set can then be caught incomplete, but
never mixed, and `settle` completes it.
"""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from reporter.archive.disk import naming, sync_folder


class Swap:
    """The new files are written to `new`. Then come `prepare`, `commit`, and in any case `settle`."""

    def __init__(self, folder: Path, names: Sequence[str]) -> None:
        self.folder = folder
        self.names = names
        self.stage = folder / ".staging"
        self.new = self.stage / "new"
        self._current = self.stage / "current"
        # The old files, without links: while they can still come back, and once they cannot.
        self._leaving = self.stage / "leaving"
        self._left = self.stage / "left"

    def prepare(self) -> None:
        """Takes hold of each visible file, so that one that is in use stops the swap while it can be undone."""
        has_links = self._start_links()
        if not has_links:
            self._leaving.mkdir()
        for name in self.names:
            with naming(self.folder / name):
                if has_links:
                    self._turn_into_link(name)
                elif (self.folder / name).exists():
                    (self.folder / name).replace(self._leaving / name)
        sync_folder(self.folder)

    def commit(self) -> None:
        if self._leaving.exists():
            self._leaving.rename(self._left)
        else:
            self._link(self._current, Path(self.new.name))
        sync_folder(self.stage)

    def settle(self) -> None:
        """Makes plain files of whichever set counts, and clears the stage. It also mends what a killed build left."""
        if not self.stage.exists():
            return
        for name in self.names:
            with naming(self.folder / name):
                self._settle(name)
        sync_folder(self.folder)
        shutil.rmtree(self.stage)

    def _start_links(self) -> bool:
        # Windows cannot replace a link to a folder, which the swap depends on.
        if sys.platform == "win32":
            return False
        (self.stage / "old").mkdir()
        try:
            self._current.symlink_to("old", target_is_directory=True)
        except OSError:
            return False
        return True

    def _turn_into_link(self, name: str) -> None:
        """Without changing what it holds."""
        visible = self.folder / name
        if visible.is_file():
            shutil.copy2(visible, self._current / name)
        if visible.is_file() or (self.new / name).exists():
            self._link(visible, self._current.relative_to(self.folder) / name)

    def _link(self, path: Path, target: Path) -> None:
        (self.stage / "link").symlink_to(target)
        (self.stage / "link").replace(path)

    def _settle(self, name: str) -> None:
        visible = self.folder / name
        if visible.is_symlink() and visible.readlink().parts[:1] == (self.stage.name,):
            if visible.exists():
                (self._current / name).replace(visible)
            else:
                visible.unlink()
            return
        waiting = (self.new if self._left.exists() else self._leaving) / name
        if waiting.exists() and not visible.exists():
            waiting.replace(visible)
