"""Faults at every step of writing. The files are stand-ins, so that hundreds of builds take seconds."""

import errno
import io
import json
import os
import shutil
import signal
import subprocess
import sys
from functools import partial
from itertools import count
from pathlib import Path

import pytest
from filelock import FileLock

from reporter.archive import index
from reporter.archive.disk import write_folder
from reporter.archive.entries import FILES, read_entries
from reporter.archive.folder import LATEST, LEDGER, check_folder
from reporter.archive.handover import hand_over
from reporter.archive.listing import Listing
from reporter.archive.publish import publish
from reporter.archive.scores import publish_score
from reporter.archive.swap import Swap
from reporter.errors import InputError, SetupError
from reporter.progress import Log, silent
from tests.support import ROOT

STEPS = ("fsync", "replace", "rename", "symlink", "unlink", "mkdir", "rmdir")
RESULTS = json.loads(next((ROOT / "tests" / "archive" / "format-1").glob("*/results.json")).read_text())
SCORE = json.loads(next((ROOT / "tests" / "archive" / "format-2").glob("study/scores/*/score.json")).read_text())


def files_of(build, predicts=True):
    results = RESULTS | {"data": RESULTS["data"] | {"version": build}}
    names = [*FILES, "predictions.csv"] if predicts else FILES
    return dict.fromkeys(names, build.encode()) | {"results.json": json.dumps(results).encode()}


def score_of(data):
    return {"score.html": b"page", "score.pdf": b"pdf", "score.json": json.dumps(SCORE | {"version": data}).encode()}


OLD, NEW = files_of("old"), files_of("new")
COMMANDS = {
    "build": lambda folder: publish(folder, NEW),
    "build without predictions": lambda folder: publish(folder, files_of("new", predicts=False)),
    "label": lambda folder: publish(folder, OLD, label="final"),
    "predict": lambda folder: hand_over(folder, "model--rows", io.BytesIO(b"new"), folder / "sent.csv", silent),
    "score": lambda folder: publish_score(folder, score_of("new"), silent),
}


def start(folder):
    """With predictions that have no copy yet, as an earlier release left them."""
    publish(folder, OLD)
    shutil.rmtree(folder / "predictions")


def stored(folder):
    """Every file but the hidden ones."""
    files = {str(path.relative_to(folder)): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if not name.startswith(".")}


def latest(files):
    return {name: files[name] for name in LATEST if name in files}


def visible(folder):
    return {name: (folder / name).read_bytes() for name in LATEST if (folder / name).exists()}


def archived(folder):
    entries = read_entries(folder / "archive")
    assert [entry.damage for entry in entries] == [None] * len(entries)
    assert {path.name for path in (folder / "archive").iterdir()} - {"labels"} == {
        "index.html",
        *(one.folder.name for one in entries),
    }
    return [entry.manifest.version for entry in entries]


def plant(fault, at, patch, steps=STEPS, module=os):
    """Calls `fault` just before the `at`-th step that touches the disk."""
    calls = count(1)

    def step(real, *arguments, **options):
        if next(calls) == at:
            fault()
        return real(*arguments, **options)

    for name in steps:
        patch(module, name, partial(step, getattr(module, name)))


def kill_at_each_step(root, command):
    """Runs in a process of its own, without threads, so that it may fork."""
    start(root / "start")
    for at in count(1):
        shutil.copytree(root / "start", root / str(at))
        if not (child := os.fork()):
            plant(lambda: os.kill(os.getpid(), signal.SIGKILL), at, setattr)
            COMMANDS[command](root / str(at))
            os._exit(0)
        if not os.waitpid(child, 0)[1]:
            return


def killed(root, command, *options):
    subprocess.run(
        [sys.executable, "-m", "tests.archive.test_nothing_is_lost", root, command, *options], cwd=ROOT, check=True
    )
    return sorted(root.glob("[0-9]*"), key=lambda folder: int(folder.name))


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    leave_out_what_is_slow(monkeypatch.setattr)


def leave_out_what_is_slow(patch):
    """Drawing the index, and waiting for the disk, which only a power cut would show."""

    def plain_index(_, variables):
        return repr([[one.labels for one in variables["versions"]], len(variables["unarchived"])])

    patch(index, "fill_page", plain_index)
    patch(os, "fsync", lambda descriptor: None)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_killed_at_any_step(tmp_path, command):
    *folders, finished = killed(tmp_path, command)
    before, after = stored(tmp_path / "start"), stored(finished)
    outcomes = set()
    for folder in folders:
        files = stored(folder)
        # No file is half written, no folder is half filled, and the old predictions are somewhere.
        assert all(content in (before.get(name), after.get(name)) for name, content in files.items())
        for place in {Path(name).parent for name in files if name.count("/") == 2}:
            assert {name for name in after if Path(name).parent == place} <= files.keys()
        assert b"old" in [content for name, content in files.items() if name.startswith("predictions")]
        assert visible(folder) in (latest(before), latest(after))
        outcomes.add(tuple(sorted(files.items())))
        COMMANDS[command](folder)
        assert stored(folder) == after
        assert [path for path in folder.rglob("*") if path.is_symlink() or path.name == ".staging"] == []
    assert len(outcomes) >= 3


@pytest.mark.parametrize("command", COMMANDS)
def test_a_full_disk_changes_nothing_or_leaves_whole_files(tmp_path, monkeypatch, command):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    start(tmp_path)
    before = stored(tmp_path)
    for at in count(1):
        with monkeypatch.context() as patch:
            plant(full, at, patch.setattr, ["copyfileobj"], shutil)
            try:
                COMMANDS[command](tmp_path)
                break
            except SetupError as error:
                assert "No space left" in str(error)
        # `predict` keeps its copy before it writes the file that was asked for.
        assert {name: content for name, content in stored(tmp_path).items() if "model--rows" not in name} == before
        assert [path.name for path in tmp_path.glob(".*") if path.name not in (".lock", LEDGER)] == []
    assert at > 2
    assert stored(tmp_path) != before


def refuse_links(*_, **__):
    raise OSError(errno.EPERM, "Operation not permitted")


def test_a_file_system_without_links(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "symlink", refuse_links)
    publish(tmp_path, OLD)
    publish(tmp_path, NEW)
    assert (visible(tmp_path), archived(tmp_path)) == (latest(NEW), ["old", "new"])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
def test_without_links_the_next_build_completes_what_a_killed_one_left(tmp_path):
    for folder in killed(tmp_path, "build", "without links"):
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
    publish(tmp_path, OLD, progress=Log(release))
    assert said == [f"Waiting for another command to finish writing to {tmp_path}"]


def routine(folder, name):
    for number in range(8):
        version = f"{name}{number}"
        publish(folder, files_of(version))
        publish(folder, OLD, label=version)
        hand_over(folder, "model--rows", io.BytesIO(version.upper().encode()), None, silent)
        publish_score(folder, score_of(version), silent)


def test_two_routines_at_once(tmp_path):
    command = [sys.executable, "-m", "tests.archive.test_nothing_is_lost", tmp_path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    publish(tmp_path, OLD)
    routines = [subprocess.Popen([*command, name], cwd=ROOT, **pipes) for name in "ab"]
    for process in routines:
        process.stdout.readline()
    for process in routines:
        os.write(process.stdin.fileno(), b"\n")
    assert [process.wait() for process in routines] == [0, 0]
    versions, listing = [f"{name}{number}" for name in "ab" for number in range(8)], Listing(tmp_path)
    assert sorted(archived(tmp_path)) == [*versions, "old"]
    assert sorted(listing.labels[listing.entries[0].folder.name]) == [*versions, "first"]
    assert sorted(score.version for score in listing.scores.values()) == versions
    predictions = sorted(path.read_text() for path in (tmp_path / "predictions").iterdir())
    assert predictions == [*map(str.upper, versions), *versions, "old"]
    assert visible(tmp_path) == latest(OLD)
    assert (tmp_path / "archive" / "index.html").read_text() == index.index_html(listing)


if __name__ == "__main__":
    leave_out_what_is_slow(setattr)
    root, what = Path(sys.argv[1]), sys.argv[2]
    if "without links" in sys.argv:
        os.symlink = refuse_links
    if what in COMMANDS:
        kill_at_each_step(root, what)
    else:
        print(flush=True)
        input()
        routine(root, what)
