import contextlib
import json
import os
import pty
import shutil
import signal
import subprocess
import sys
import time

import pandas as pd
import psutil
import pypdf
import pytest

from tests.support import ROOT, orchard, run_cli, write_study

NO_PANGO = """
import sys
class NoPango:
    def find_spec(self, name, *_):
        if name == "weasyprint":
            print("a banner")
            raise OSError("cannot load library 'libpango-1.0-0'")
sys.meta_path.insert(0, NoPango())
"""


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["build", "--help"],
        ["build", "typo.csv", "--target", "y"],
        ["build", "bad.toml"],
        ["history"],
        ["predict", "bad.toml"],
        ["score", "typo.csv"],
        ["export", "--to", "slides"],
    ],
)
def test_quick_answers_import_no_scientific_library(tmp_path, arguments):
    (tmp_path / "bad.toml").write_text("nmae = 1")
    done = run_cli(*arguments, cwd=tmp_path, before="import atexit, sys; atexit.register(lambda: print(*sys.modules))")
    assert "typer" in done.stdout.split()
    assert not {"numpy", "pandas", "sklearn", "matplotlib"} & set(done.stdout.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["build", "tabel.csv", "--target", "harvest"], "Did you mean “table.csv”"),
        (["build", "table.csv"], "--target"),
        (["build", "table.csv", "--target", "\x1b[2Jharvets"], "Did you mean “harvest”"),
        (["build", "--metric", "rmsd"], "Did you mean “rmse”"),
        (["build", "--out", "table.csv/out"], "cannot be written"),
        (["build", "--predict", "short.csv"], "lack “water”"),
        (["build", "--out", "..", "--name", "mine"], "reporter did not write"),
        (["build", "--test", "short.csv"], "lacks “water”"),
        (["predict", "table.csv"], "holds no build"),
        (["init", "table.csv", "--target", "harvest"], "never overwritten"),
    ],
)
def test_bad_input_gets_one_message_and_nothing_is_written(tmp_path, arguments, message):
    tmp_path = tmp_path / "mine"
    tmp_path.mkdir()
    (tmp_path / "report.pdf").write_text("mine")
    write_study(tmp_path, orchard())
    orchard().drop(columns="water").to_csv(tmp_path / "short.csv", index=False)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = run_cli(*arguments, *["--quiet"] * (arguments[0] == "build"), cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr
    assert "\x1b" not in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_init_build_predict_score_and_history(tmp_path):
    frame = orchard(200).assign(tree_id=[f"{number:05}" for number in range(200)])
    frame.to_excel(tmp_path / "trees.xlsx", index=False)
    frame[::-7].drop(columns="harvest").to_csv(tmp_path / "new.csv", index=False)
    assert run_cli("init", "trees.xlsx", "--target", "Harvest", cwd=tmp_path).returncode == 0
    done = run_cli("build", "--predict", "new.csv", "--label", "spring", cwd=tmp_path)
    assert done.stdout.startswith("Estimates of “harvest” are off by")
    stages = ["Reading", "Comparing", "Analysing", "Refitting", "Predicted", "Drawing", "Laying"]
    assert [line.split()[0] for line in done.stderr.splitlines()] == stages
    predictions = pd.read_csv(tmp_path / "output" / "harvest" / "predictions.csv", dtype={"tree_id": str})
    assert list(predictions) == ["tree_id", "prediction", "lower", "upper", "flag"]
    assert predictions.tree_id.tolist() == frame.tree_id[::-7].tolist()
    assert abs(predictions.prediction.to_numpy() - frame.harvest[::-7]).mean() < 6
    assert str(tmp_path) not in (tmp_path / "output" / "harvest" / "results.json").read_text()
    again = run_cli("predict", "new.csv", "--entry", "spring", "--to", "again.csv", cwd=tmp_path)
    assert again.stdout.startswith("Predicted 29 rows with the model ")
    assert pd.read_csv(tmp_path / "again.csv", dtype={"tree_id": str}).equals(predictions)
    orchard(60, seed=1).to_csv(tmp_path / "later.csv", index=False)
    assert "(spring) held up: on 60 new rows" in run_cli("score", "later.csv", cwd=tmp_path).stdout
    (page,) = pypdf.PdfReader(next(tmp_path.glob("output/*/scores/*/score.pdf"))).pages
    assert "Nothing here calls for building the model again" in page.extract_text()
    listed = run_cli("history", cwd=tmp_path)
    assert (listed.returncode, "spring" in listed.stdout) == (0, True)
    next(tmp_path.glob("output/*/archive/*/report.pdf")).unlink()
    assert run_cli("history", cwd=tmp_path).returncode == 1


def test_a_fixed_date_gives_identical_bytes_whatever_the_jobs(tmp_path):
    orchard(300).to_csv(tmp_path / "t.csv", index=False)
    for jobs in (1, 3):
        run_cli(
            "build",
            "t.csv",
            "--target",
            "harvest",
            "--jobs",
            jobs,
            "--out",
            jobs,
            cwd=tmp_path,
            env={"SOURCE_DATE_EPOCH": "1700000000"},
        )
    first, second = (
        {path.relative_to(tmp_path / out): path.read_bytes() for path in (tmp_path / out).rglob("*") if path.is_file()}
        for out in "13"
    )
    assert [path for path in first if first[path] != second[path]] == []
    assert any(path.parent.name.startswith("2023-11-14") and path.suffix == ".pdf" for path in first)


def test_without_pango_the_html_is_written_and_no_stale_pdf_stays(tmp_path):
    write_study(tmp_path, orchard())
    folder = tmp_path / "output" / "harvest"
    shutil.copytree(next(ROOT.glob("tests/archive/format-1/*/")), folder, ignore=shutil.ignore_patterns("[!r]*"))
    done = run_cli("build", cwd=tmp_path, before=NO_PANGO)
    assert (done.returncode, "banner" in done.stdout) == (1, False)
    assert "Pango library is missing. Install it with: " in done.stderr
    assert {path.name for path in folder.glob("[!.]*")} == {"report.html", "results.json", "model.zip"}


def test_the_bare_command_builds_the_ames_example(tmp_path):
    done = run_cli("build", "--no-pdf", cwd=tmp_path)
    results = json.loads((tmp_path / "output" / "ames" / "results.json").read_text())
    assert "bundled Ames example" in done.stderr
    assert (results["data"]["rows"], results["data"]["columns"]) == (2930, 82)
    assert results["selected"]["test"]["r2"] > 0.9
    assert (tmp_path / "output" / "ames" / "report.html").stat().st_size < 500_000


def test_one_job_uses_one_core_and_ctrl_c_leaves_nothing(tmp_path):
    orchard(40_000).to_csv(tmp_path / "t.csv", index=False)
    command = [sys.executable, "-m", "reporter", "build", "t.csv", "--target", "harvest", "--jobs", "1"]
    with psutil.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "Comparing models" in line)
        while not any(thread.user_time > 0.3 and thread.id != process.pid for thread in process.threads()):
            time.sleep(0.05)
        busy = [thread for thread in process.threads() if thread.user_time > 0.1 and thread.id != process.pid]
        children = process.children(recursive=True)
        process.send_signal(signal.SIGINT)
        rest = process.stderr.read()
    assert (len(busy), children, process.returncode) == (1, [], 130)
    assert rest.endswith("Interrupted.\n")
    assert "Analysing" not in rest
    assert not (tmp_path / "output").exists()


def test_a_terminal_gets_one_bar_that_leaves_no_line_behind(tmp_path):
    orchard().to_csv(tmp_path / "[red]t.csv", index=False)
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "reporter", "build", "[red]t.csv", "--target", "harvest", "--no-pdf"]
    settings = {"TERM": "xterm", "COLUMNS": "100"}
    shown = b""
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | settings, stdout=subprocess.DEVNULL, stderr=terminal):
        os.close(terminal)
        with contextlib.suppress(OSError):  # Linux ends a terminal's output with one
            while piece := os.read(screen, 10_000):
                shown += piece
    os.close(screen)
    assert all(part in shown.decode() for part in ("━", "Reading [red]t.csv", "Comparing models"))
    lines_up = shown.count(b"\x1b[1A")
    assert shown.count(b"\n") == lines_up
