"""A real Dask scheduler and two workers, on loopback."""

import socket

import pytest
from distributed import Client, LocalCluster

import reporter
from reporter.pipeline import run_pipeline
from reporter.progress import Progress, silent
from reporter.request import Request
from reporter.study.file import parse_study
from reporter.workers import start_workers
from tests.support import birds, orchard

STUDY = parse_study({"target": {"name": "harvest"}})


@pytest.fixture
def cluster():
    with LocalCluster(host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address=None) as started:
        yield started


def numbers(scheduler, progress=silent):
    with start_workers(1, scheduler, progress) as workers:
        report = run_pipeline(Request(study=STUDY, tables=[orchard(300)]), workers)
    return report.results.model_dump(exclude={"reproduction"})


def test_the_numbers_equal_the_local_ones_even_if_every_copy_of_the_rows_is_lost(cluster, monkeypatch):
    sent, scatter = [], Client.scatter
    monkeypatch.setattr(
        Client, "scatter", lambda *arguments, **options: sent.append(1) or scatter(*arguments, **options)
    )
    local = numbers(None)
    assert numbers(cluster.scheduler_address) == local
    assert sent == [1]

    study = {"models": {"names": ["ridge", "xgboost", "blend"]}}
    on_the_cluster, here = (
        reporter.analyze(birds(150), "kind", study=study, jobs=1, scheduler=address)
        for address in (cluster.scheduler_address, None)
    )
    assert (on_the_cluster.models, on_the_cluster.classes) == (here.models, here.classes)

    lost = []

    class LosingBothWorkers(Progress):
        finished = 0

        def finish_one(self):
            self.finished += 1
            if self.finished == 3:
                lost.extend(worker.process.process._process for worker in cluster.workers.values())
                for process in lost:
                    process.kill()

    assert numbers(cluster.scheduler_address, LosingBothWorkers()) == local
    assert len(lost) == 2


def test_the_default_number_of_threads_respects_a_quota(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # which joblib treats as it does a container's
    with start_workers(None, None) as workers:
        assert workers.threads == 1


def test_an_unreachable_scheduler_gets_a_clear_message():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(reporter.InputError, match="No Dask scheduler answers"):
            reporter.analyze(orchard(), "harvest", scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}")
