"""Runs the named benchmarks, or all but the slowest, and prints each figure beside its goal."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pandas as pd

from reporter.table.read import read_table
from tests.benchmarks.measure import in_turn, run
from tests.benchmarks.tables import generated, panel, with_classes
from tests.support import ROOT, SHARED

HERE = Path(__file__).parent
HOUSES = SHARED / "data" / "kaggle-house-prices" / "train.csv"
PEERS = ROOT / ".peers"
IN_PROCESS = """
import sys, time, reporter
reporter.analyze
start = time.perf_counter()
reporter.analyze(sys.argv[1], **eval(sys.argv[2]))
print(time.perf_counter() - start)
"""
CAPPED = """
import resource, reporter.cli
resource.setrlimit(resource.RLIMIT_DATA, (16 * 2**30,) * 2)
reporter.cli.main()
"""


def build(*arguments):
    return run("-m", "reporter", "build", *arguments, "--quiet")


def saved(frame, path):
    frame.to_csv(path, index=False)
    return path


def notebook(folder):
    study = ROOT / "data" / "examples" / "house-prices.toml"
    script, analysis, command, with_pdf = in_turn(
        lambda: run(SHARED / "reference" / "notebook.py", HOUSES),
        lambda: run("-c", IN_PROCESS, HOUSES, repr({"study": str(study)})),
        lambda: build(study, "--data", HOUSES, "--no-pdf"),
        lambda: build(study, "--data", HOUSES),
        rounds=2,
    )
    theirs, ours = float(re.search(r"analysis: (\S+)", script.stderr)[1]), float(analysis.stdout)
    yield f"analysis in process: {ours:.2f} s against {theirs:.1f} s, {theirs / ours:.0f} times faster (goal 20)"
    yield f"--no-pdf: {command} against {script}, {script.seconds / command.seconds:.1f} times faster (goal 4)"
    yield f"with the PDF: {with_pdf} (goal under 400 MB)"


def explain_mode(table, target):
    if not (PEERS / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", PEERS], check=True)
        subprocess.run([PEERS / "bin" / "pip", "install", "--quiet", "mljar-supervised==1.3.2"], check=True)
        (PEERS / "ready").touch()
    return run(HERE / "peer_mljar.py", table, target, "results", python=PEERS / "bin" / "python")


def mljar(folder):
    peer, whole, without_pdf = in_turn(
        lambda: explain_mode(HOUSES, "SalePrice"),
        lambda: build(HOUSES, "--target", "SalePrice"),
        lambda: build(HOUSES, "--target", "SalePrice", "--no-pdf"),
    )
    yield f"Explain mode: {peer}"
    yield f"with the PDF: {whole}, {peer.seconds / whole.seconds:.1f} times faster (goal 3, under 400 MB)"
    yield f"--no-pdf: {without_pdf}, {peer.seconds / without_pdf.seconds:.1f} times faster (goal 4)"


def million(folder):
    table = saved(generated(1_000_000), folder / "million.csv")
    bare, ours = in_turn(
        lambda: run(HERE / "bare_xgboost.py", table), lambda: build(table, "--target", "y", "--out", folder), rounds=1
    )
    r2 = json.loads((folder / "y" / "results.json").read_text())["selected"]["test"]["r2"]
    yield f"{ours} against {bare}, {ours.seconds / bare.seconds:.2f} of its time (goal 1, under 2 GB)"
    yield f"test R² {r2:.4f} against {float(bare.stdout):.4f}"
    yield f"the HTML has {(folder / 'y' / 'report.html').stat().st_size / 1000:.0f} kB"


def classes(folder):
    for rows, count in ((500, 2), (5000, 2), (5000, 4), (5000, 20)):
        table = saved(with_classes(generated(rows), count), folder / "t.csv")
        peer, ours, in_python = in_turn(
            partial(explain_mode, table, "y"),
            partial(build, table, "--target", "y"),
            partial(run, "-c", IN_PROCESS, table, repr({"target": "y"})),
            rounds=1,
        )
        ratio = f"{peer.seconds / ours.seconds:.1f} times faster"
        yield f"{rows:,} rows, {count} classes: {ours} against {peer}, {ratio}"
        yield f"the same by `analyze`: {float(in_python.stdout):.1f} s"
    table = saved(with_classes(generated(1_000_000)), folder / "million.csv")
    bare, ours = run(HERE / "bare_xgboost.py", table), build(table, "--target", "y", "--out", folder)
    loss = json.loads((folder / "y" / "results.json").read_text())["selected"]["test"]["log_loss"]
    yield f"a million rows: {ours} against {bare}, {ours.seconds / bare.seconds:.2f} of its time"
    yield f"test log loss {loss:.4f} against {float(bare.stdout):.4f}"
    yield f"predicting them: {run('-m', 'reporter', 'predict', table, '--out', folder)}"


def growth(folder):
    for what, small, large in (
        ("rows from 500", {"rows": 500}, {"rows": 5000}),
        ("rows from 5,000", {"rows": 5000}, {"rows": 50_000}),
        ("rows from 100,000", {"rows": 100_000}, {"rows": 1_000_000}),
        ("columns from 30", {"rows": 5000}, {"rows": 5000, "numeric": 220, "categorical": 80}),
        ("levels from 200", {"rows": 20_000, "levels": 200}, {"rows": 20_000, "levels": 2000}),
    ):
        first, second = (build(saved(generated(**size), folder / "t.csv"), "--target", "y") for size in (small, large))
        ratios = f"{second.seconds / first.seconds:.1f} and {second.megabytes / first.megabytes:.1f} times"
        yield f"ten times the {what}: {first} to {second}, {ratios} (goal 12)"


def series(folder):
    table = saved(panel(entities=1000, periods=200), folder / "panel.csv")
    plain = saved(generated(200_000, numeric=4, categorical=1, levels=1000), folder / "plain.csv")
    ours, base = in_turn(lambda: build(table, "--target", "y"), lambda: build(plain, "--target", "y"))
    yield f"1,000 entities by 200 months: {ours} against {base}, {ours.seconds / base.seconds:.1f} times (goal 3)"
    larger = build(saved(panel(entities=5000, periods=200), table), "--target", "y")
    yield f"five times the entities: {larger}, {larger.seconds / ours.seconds:.1f} times (goal 6)"


def reading(folder):
    for rows in (10_000, 1_000_000):
        table, seconds = saved(generated(rows), folder / "t.csv"), {}
        for read in (pd.read_csv, read_table) * 3:
            start = time.perf_counter()
            read(table)
            seconds[read] = min(seconds.get(read, 1e9), time.perf_counter() - start)
        ours, theirs = seconds[read_table], seconds[pd.read_csv]
        yield f"{rows:,} rows: {ours:.2f} s, {ours / theirs:.1f} times pandas.read_csv (goal 3)"


def commands(folder):
    frame = generated(5000)
    table = saved(frame, folder / "t.csv")
    frame.to_excel(folder / "t.xlsx", index=False)
    frame.to_parquet(folder / "t.parquet")
    base = build(table, "--target", "y", "--out", folder)
    entry = next(folder.glob("y/archive/*/"))
    for number in range(199):
        shutil.copytree(entry, entry.with_name(f"{entry.name}-{number}"))
    yield f"build of 5,000 rows from CSV: {base}"
    for what, cost in {
        "from Excel": build(folder / "t.xlsx", "--target", "y"),
        "from Parquet": build(folder / "t.parquet", "--target", "y"),
        "with --predict of as many rows": build(table, "--target", "y", "--predict", table),
        "reporter.analyze": run("-c", IN_PROCESS, table, repr({"target": "y"})),
        "init": run("-m", "reporter", "init", table, "--target", "y"),
        "export": run("-m", "reporter", "export", "--out", folder, "--to", folder / "slides"),
        "predict --explain": run("-m", "reporter", "predict", table, "--out", folder, "--explain"),
        "predict": run("-m", "reporter", "predict", table, "--out", folder),
        "history of 200 entries": run("-m", "reporter", "history", "--out", folder),
    }.items():
        yield f"{what}: {cost}, {cost.seconds / base.seconds:.2f} of that"


def routine(folder):
    """Against what any program must pay: importing XGBoost, and reading the file."""
    frame = generated(1_005_000)
    build(saved(frame[:5000], folder / "t.csv"), "--target", "y", "--out", folder)
    bare = "import sys, pandas, xgboost; pandas.read_csv(sys.argv[1])"
    for rows in (1000, 100_000, 1_000_000):
        table = saved(frame[5000 : 5000 + rows], folder / "new.csv")
        base, *costs = in_turn(
            partial(run, "-c", bare, table),
            partial(run, "-m", "reporter", "predict", table, "--out", folder),
            partial(run, "-c", "import sys, reporter; reporter.load(sys.argv[1]).predict(sys.argv[2])", folder, table),
            partial(run, "-m", "reporter", "score", table, "--out", folder),
            rounds=3 if rows == 1000 else 1,
        )
        for what, cost in zip(("predict", "load and predict in Python", "score"), costs, strict=True):
            yield f"{what}, {rows:,} rows: {cost} against {base}, {cost.seconds / base.seconds:.1f} times"
    yield f"a build that is archived already: {build(folder / 't.csv', '--target', 'y', '--out', folder)}"


def ten_million(folder):
    table = saved(generated(10_000_000), folder / "t.csv")
    yield f"under a cap of 16 GB: {run('-c', CAPPED, 'build', table, '--target', 'y', '--quiet')}"


BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (notebook, mljar, million, classes, growth, series, reading, commands, routine, ten_million)
}

for name in sys.argv[1:] or list(BENCHMARKS)[:-1]:
    if name not in BENCHMARKS:
        raise SystemExit(f"Choose from {', '.join(BENCHMARKS)}.")
    if name in ("notebook", "mljar") and not HOUSES.exists():
        print(f"{name}: skipped, since {HOUSES} is absent")
        continue
    with tempfile.TemporaryDirectory() as scratch:
        for line in BENCHMARKS[name](Path(scratch)):
            print(f"{name}: {line}", flush=True)
