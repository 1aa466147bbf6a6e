"""Times whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from statistics import median

# The kernel hands a parent's peak memory on to its child, so a small process in between does the measuring.
LAUNCHER = """
import os, resource, subprocess, sys
code = subprocess.call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
sys.exit(code)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    stdout: str
    stderr: str

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


def run(*command, python=sys.executable):
    """In an empty folder, so that no run finds another's output."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        arguments = [sys.executable, "-c", LAUNCHER, python, *map(os.fspath, command)]
        done = subprocess.run(arguments, cwd=folder, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - start
    if done.returncode:
        raise SystemExit(done.stderr)
    peak = int(done.stderr.split()[-1]) * (1 if sys.platform == "darwin" else 1024)
    return Cost(seconds, peak / 2**20, done.stdout, done.stderr)


def in_turn(*sides, rounds=3):
    """Each side's median time and largest memory, over rounds in which every side runs once."""
    costs = zip(*([side() for side in sides] for _ in range(rounds)), strict=True)
    return [
        Cost(median(one.seconds for one in side), max(one.megabytes for one in side), side[-1].stdout, side[-1].stderr)
        for side in costs
    ]
