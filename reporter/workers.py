"""Runs jobs on this machine's threads or on a Dask cluster, and reports progress."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import joblib
import pandas as pd
from threadpoolctl import threadpool_limits

from reporter.errors import InputError, SetupError
from reporter.progress import Progress, silent

Data = TypeVar("Data")
Job = TypeVar("Job")
Answer = TypeVar("Answer")
CONNECT_SECONDS = 5
# How often a cluster may lose the shared data, and how long it then has to come up with a worker.
MOST_LOSSES, RESTART_SECONDS = 3, 60


@dataclass
class Shared(Generic[Data]):
    """Data that many jobs read."""

    data: Data
    future: Any = None
    """What stands for it on a cluster, once it has been sent."""


class Workers:
    """Threads. XGBoost, scikit-learn's trees and numpy release the interpreter lock, and threads share the table."""

    def __init__(self, threads: int, progress: Progress = silent) -> None:
        self.threads = threads
        self.progress = progress

    def share(self, data: Data) -> Shared[Data]:
        return Shared(data)

    def map(
        self,
        function: Callable[[Data, Job], Answer],
        shared: Shared[Data],
        jobs: Sequence[Job],
    ) -> list[Answer]:
        """`function(data, job)` for each job, in the jobs' order."""
        answers: dict[int, Answer] = {}
        self.progress.expect(len(jobs))
        for place, answer in self._as_finished(function, shared, jobs):
            answers[place] = answer
            self.progress.finish_one()
        return [answers[place] for place in range(len(jobs))]

    def _as_finished(
        self, function: Callable[[Data, Job], Answer], shared: Shared[Data], jobs: Sequence[Job]
    ) -> Iterator[tuple[int, Answer]]:
        pool = futures.ThreadPoolExecutor(self.threads)
        try:
            places = {pool.submit(function, shared.data, job): place for place, job in enumerate(jobs)}
            for future in futures.as_completed(places):
                yield places[future], future.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


class Cluster(Workers):
    """Each worker gets the shared data once. A lost worker's jobs run again on another."""

    def __init__(self, threads: int, progress: Progress, client: Any) -> None:
        super().__init__(threads, progress)
        self.client = client

    def _as_finished(
        self, function: Callable[[Data, Job], Answer], shared: Shared[Data], jobs: Sequence[Job]
    ) -> Iterator[tuple[int, Answer]]:
        """Dask soon keeps only one copy of scattered data. If that worker is lost, it cancels the jobs that need it."""
        waiting = dict(enumerate(jobs))
        with _explaining_cluster_errors():
            for _ in range(MOST_LOSSES):
                try:
                    yield from self._attempt(function, shared, waiting)
                    return
                except futures.CancelledError:
                    self.progress.note("A worker was lost, so the rows are sent again")
                    shared.future = None
            yield from self._attempt(function, shared, waiting)

    def _attempt(
        self, function: Callable[[Data, Job], Answer], shared: Shared[Data], waiting: dict[int, Job]
    ) -> Iterator[tuple[int, Answer]]:
        """Takes each job out of `waiting` once it is done."""
        from distributed import as_completed

        if shared.future is None:
            (shared.future,) = self.client.scatter([shared.data], broadcast=True, hash=False, timeout=RESTART_SECONDS)
        places = {
            self.client.submit(_run_on_worker, function, shared.future, job, pure=False): place
            for place, job in waiting.items()
        }
        for future in as_completed(list(places), loop=self.client.loop):
            answer = future.result()
            del waiting[places[future]]
            yield places[future], answer


@contextmanager
def start_workers(jobs: int | None, scheduler: str | None, progress: Progress = silent) -> Iterator[Workers]:
    """Linear algebra gets one thread per job: `jobs` then bounds all threads, and changes no last digit."""
    if jobs is not None and jobs < 1:
        raise InputError("`jobs` must be 1 or more.")
    threads = jobs or joblib.cpu_count()  # which knows a container's quota
    # Libraries change the warning filters from their threads, so the caller's are put back afterwards.
    with threadpool_limits(1), pd.option_context("mode.max_threads", threads), warnings.catch_warnings():
        if scheduler is None:
            yield Workers(threads, progress)
        else:
            with _connect(scheduler) as client:
                yield Cluster(threads, progress, client)


def _run_on_worker(function: Callable[[Data, Job], Answer], data: Data, job: Job) -> Answer:
    # Not undone afterwards: the limit is process-wide, and another job may be running beside this one.
    threadpool_limits(1, user_api="blas")
    return function(data, job)


@contextmanager
def _explaining_cluster_errors() -> Iterator[None]:
    from distributed import KilledWorker

    try:
        yield
    except (futures.CancelledError, KilledWorker, OSError, ImportError) as error:
        raise SetupError(
            f"The Dask cluster could not finish the work ({error}). "
            "Check that its workers are running, and have this release of reporter installed."
        ) from error


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("--scheduler needs the `dask` extra. Run `pip install distributed`.") from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and pass the address that it "
            "prints, such as tcp://127.0.0.1:8786."
        ) from error
    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError as error:
        client.close()
        raise InputError(
            f"The Dask scheduler at {address} has no workers. Start one with `dask worker {address}`."
        ) from error
    return client
