"""Faults at every step of writing. The files are stand-ins, so that hundreds of builds take seconds."""

import errno
import json
import os
import signal
import subprocess
import sys
from functools import partial
from itertools import count
from pathlib import Path

import pytest
from filelock import FileLock

from reporter.archive.disk import write_folder
from reporter.archive.entries import FILES, read_entries
from reporter.archive.folder import LATEST, LEDGER, check_folder
from reporter.archive.publish import publish
from reporter.archive.swap import Swap
from reporter.errors import InputError, SetupError
from tests.support import ROOT

STEPS = ("fsync", "replace", "rename", "symlink", "unlink", "mkdir", "rmdir")
RESULTS = json.loads(next((ROOT / "tests" / "archive" / "format-1").glob("*/results.json")).read_text())


def files_of(build, extra=()):
    results = RESULTS | {"data": RESULTS["data"] | {"version": build}}
    return dict.fromkeys([*FILES, *extra], build.encode()) | {"results.json": json.dumps(results).encode()}


OLD, NEW = files_of("old", ["predictions.csv"]), files_of("new")


def latest(files):
    return {name: files[name] for name in LATEST if name in files}


def visible(folder):
    return {name: (folder / name).read_bytes() for name in LATEST if (folder / name).exists()}


def archived(folder):
    entries = read_entries(folder / "archive")
    assert [entry.damage for entry in entries] == [None] * len(entries)
    assert {path.name for path in (folder / "archive").iterdir()} == {
        "index.html",
        *(one.folder.name for one in entries),
    }
    return [entry.manifest.version for entry in entries]


def plant(fault, at, patch, steps=STEPS):
    """Calls `fault` just before the `at`-th step that touches the disk."""
    calls = count(1)

    def step(real, *arguments, **options):
        if next(calls) == at:
            fault()
        return real(*arguments, **options)

    for name in steps:
        patch(os, name, partial(step, getattr(os, name)))


def kill_at_each_step(root):
    """Runs in a process of its own, without threads, so that it may fork."""
    for at in count(1):
        publish(root / str(at), OLD)
        if not (child := os.fork()):
            plant(lambda: os.kill(os.getpid(), signal.SIGKILL), at, setattr)
            publish(root / str(at), NEW)
            os._exit(0)
        if not os.waitpid(child, 0)[1]:
            return


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
def test_a_build_killed_at_any_step(tmp_path):
    subprocess.run([sys.executable, "-m", "tests.archive.test_nothing_is_lost", tmp_path], cwd=ROOT, check=True)
    outcomes = set()
    for folder in tmp_path.iterdir():
        assert visible(folder) in (latest(OLD), latest(NEW))
        assert archived(folder) in (["old"], ["old", "new"])
        outcomes.add((visible(folder) == latest(NEW), len(archived(folder))))
        publish(folder, NEW)
        assert (visible(folder), archived(folder)) == (latest(NEW), ["old", "new"])
        assert [path for path in folder.rglob("*") if path.is_symlink() or path.name == ".staging"] == []
    assert outcomes == {(False, 1), (False, 2), (True, 2)}


def test_a_full_disk_changes_nothing(tmp_path, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    publish(tmp_path, OLD)
    for at in range(1, 12):
        with monkeypatch.context() as patch:
            plant(full, at, patch.setattr, ["fsync"])
            with pytest.raises(SetupError, match="No space left"):
                publish(tmp_path, NEW)
        assert (visible(tmp_path), archived(tmp_path)) == (latest(OLD), ["old"])
        assert not (tmp_path / ".staging").exists()


def refuse_links(*_, **__):
    raise OSError(errno.EPERM, "Operation not permitted")


def test_a_file_system_without_links(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "symlink", refuse_links)
    publish(tmp_path, OLD)
    publish(tmp_path, NEW)
    assert (visible(tmp_path), archived(tmp_path)) == (latest(NEW), ["old", "new"])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
def test_without_links_the_next_build_completes_what_a_killed_one_left(tmp_path):
    command = [sys.executable, "-m", "tests.archive.test_nothing_is_lost", tmp_path, "without links"]
    subprocess.run(command, cwd=ROOT, check=True)
    for folder in tmp_path.iterdir():
        assert any(visible(folder).items() <= latest(files).items() for files in (OLD, NEW))
        Swap(folder, LATEST).settle()
        assert visible(folder) in (latest(OLD), latest(NEW))


@pytest.mark.parametrize("has_links", [True, False])
@pytest.mark.parametrize("name", LATEST)
def test_a_file_that_is_open_elsewhere_is_named_and_nothing_changes(tmp_path, monkeypatch, name, has_links):
    def unless_open(real, *paths, **options):
        if tmp_path / name in map(Path, paths):
            raise PermissionError(errno.EACCES, "The file is being used by another process")
        return real(*paths, **options)

    publish(tmp_path, OLD)
    for step in ("replace", "rename", "unlink"):
        monkeypatch.setattr(os, step, partial(unless_open, getattr(os, step)))
    if not has_links:
        monkeypatch.setattr(os, "symlink", refuse_links)
    with pytest.raises(SetupError, match=f"{name} failed.*close it"):
        publish(tmp_path, NEW)
    assert (visible(tmp_path), archived(tmp_path)) == (latest(OLD), ["old"])


def test_windows_makes_no_links(tmp_path, monkeypatch):
    swap = Swap(tmp_path, ["report.html"])
    write_folder(swap.new, {"report.html": b"new"})
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(os, "symlink", lambda *_, **__: pytest.fail("a link was made"))
        swap.prepare()
        swap.commit()
        swap.settle()
    assert visible(tmp_path) == {"report.html": b"new"}


def test_the_folders_are_synced(tmp_path, monkeypatch):
    synced = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.add(os.fstat(descriptor).st_ino))
    entry = publish(tmp_path, OLD).entry
    assert synced >= {path.stat().st_ino for path in (tmp_path, entry.parent, entry)}


@pytest.mark.parametrize("was_built", [False, True])
@pytest.mark.parametrize("name", [*LATEST, "archive/index.html"])
def test_a_file_of_the_users_is_never_replaced(tmp_path, name, was_built):
    if was_built:
        publish(tmp_path, OLD)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"changed since: {name}[.]"):
        publish(tmp_path, NEW)
    assert (tmp_path / name).read_text() == "mine"


def test_a_folder_from_an_earlier_release_counts_as_our_own(tmp_path):
    publish(tmp_path, OLD)
    (tmp_path / LEDGER).unlink()
    with pytest.raises(InputError, match=r"changed since: model\.zip"):  # which no earlier release wrote
        publish(tmp_path, NEW)
    (tmp_path / "model.zip").unlink()
    publish(tmp_path, NEW)
    assert visible(tmp_path) == latest(NEW)


def test_a_build_does_not_replace_its_own_input(tmp_path):
    publish(tmp_path, OLD)
    with pytest.raises(InputError, match="is read by this build"):
        check_folder(tmp_path, inputs=[tmp_path / "archive" / ".." / "predictions.csv"])


def test_waiting_for_the_lock_is_announced(tmp_path):
    lock, said = FileLock(tmp_path / ".lock", thread_local=False), []

    def release(message):
        said.append(message)
        lock.release()

    lock.acquire()
    publish(tmp_path, OLD, progress=release)
    assert said == [f"Waiting for another command to finish writing to {tmp_path}"]


def test_two_builds_at_once(tmp_path):
    script = (
        "import sys, pathlib; from tests.archive.test_nothing_is_lost import *; print(flush=True); input()\n"
        "for number in range(8): publish(pathlib.Path(sys.argv[1]), files_of(sys.argv[2] + str(number)))"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    builds = [subprocess.Popen([sys.executable, "-c", script, tmp_path, name], cwd=ROOT, **pipes) for name in "ab"]
    for process in builds:
        process.stdout.readline()
    for process in builds:
        os.write(process.stdin.fileno(), b"\n")
    assert [process.wait() for process in builds] == [0, 0]
    assert sorted(archived(tmp_path)) == [f"{name}{number}" for name in "ab" for number in range(8)]
    assert visible(tmp_path) == latest(files_of(archived(tmp_path)[-1]))


if __name__ == "__main__":
    if "without links" in sys.argv:
        os.symlink = refuse_links
    kill_at_each_step(Path(sys.argv[1]))
