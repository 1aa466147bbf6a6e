"""Tells how far a command has come: one bar in a terminal, and a line for each stage in a log."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

REFRESHES_PER_SECOND = 5


class Progress:
    """Tells nothing."""

    def stage(self, name: str) -> None:
        pass

    def expect(self, jobs: int) -> None:
        """So many more jobs belong to this stage."""

    def finish_one(self) -> None:
        pass

    def note(self, text: str) -> None:
        """What the user must still see once the command is done."""


silent = Progress()


class Log(Progress):
    def __init__(self, write: Callable[[str], None]) -> None:
        self.write = write

    def stage(self, name: str) -> None:
        self.write(name)

    def note(self, text: str) -> None:
        self.write(text)


class _Bar(Progress):
    """It fills as a stage's jobs finish, and pulses through a stage that has none."""

    def __init__(self, display: Any, clean: Callable[[str], str]) -> None:
        self.display = display
        self.clean = clean
        self.task = display.add_task("", total=None)
        self.jobs = 0

    def stage(self, name: str) -> None:
        self.display.remove_task(self.task)
        self.task = self.display.add_task(self.clean(name), total=None)
        self.jobs = 0

    def expect(self, jobs: int) -> None:
        self.jobs += jobs
        self.display.update(self.task, total=self.jobs)

    def finish_one(self) -> None:
        self.display.advance(self.task)

    def note(self, text: str) -> None:
        self.display.console.print(self.clean(text), markup=False, highlight=False, emoji=False, soft_wrap=True)


@contextmanager
def showing_progress(clean: Callable[[str], str]) -> Iterator[Progress]:
    """On the standard error stream. `clean` makes a user's text safe to print."""
    if not sys.stderr.isatty():
        yield Log(lambda text: print(clean(text), file=sys.stderr, flush=True))
        return
    from rich import console, progress

    display = progress.Progress(
        progress.BarColumn(bar_width=24),
        progress.TextColumn("{task.description}", markup=False),
        console=console.Console(stderr=True),
        refresh_per_second=REFRESHES_PER_SECOND,
        transient=True,
        redirect_stdout=False,
    )
    with display:
        yield _Bar(display, clean)
