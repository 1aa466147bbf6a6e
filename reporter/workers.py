"""Runs fold tasks on this machine's threads or on a Dask cluster, and reports progress."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from contextlib import contextmanager
from typing import Any, TypeVar

import pandas as pd
from threadpoolctl import threadpool_limits

from reporter.errors import InputError, SetupError

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
Progress = Callable[[str], None]
CONNECT_SECONDS = 5


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Threads. XGBoost, scikit-learn's trees and numpy release the interpreter lock, and threads share the table."""

    def __init__(self, jobs: int, progress: Progress = lambda message: None) -> None:
        self.jobs, self.progress = jobs, progress

    def _finished(self, function: Callable[..., Any], shared: Any, tasks: Sequence[Any]) -> Iterator[tuple[int, Any]]:
        pool = futures.ThreadPoolExecutor(self.jobs)
        try:
            places = {pool.submit(function, shared, task): place for place, task in enumerate(tasks)}
            yield from ((places[future], future.result()) for future in futures.as_completed(places))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def map(
        self,
        function: Callable[[Shared, Task], Outcome],
        shared: Shared,
        tasks: Sequence[Task],
        describe: Callable[[Task], str],
    ) -> list[Outcome]:
        """`function(shared, task)` for each task, in the tasks' order."""
        outcomes: dict[int, Outcome] = {}
        for place, outcome in self._finished(function, shared, tasks):
            outcomes[place] = outcome
            self.progress(f"  {describe(tasks[place])} ({len(outcomes)} of {len(tasks)})")
        return [outcomes[place] for place in range(len(tasks))]


def _run_on_worker(function: Callable[..., Any], shared: Any, task: Any) -> Any:
    # Not undone afterwards: the limit is process-wide, and another task may be running beside this one.
    threadpool_limits(1, user_api="blas")
    return function(shared, task)


class Cluster(Workers):
    """Each worker gets the rows once. A lost worker's tasks run again on another."""

    def __init__(self, jobs: int, progress: Progress, client: Any) -> None:
        super().__init__(jobs, progress)
        self.client = client
        self.sent: tuple[object, Any] = (None, None)

    def _finished(self, function: Callable[..., Any], shared: Any, tasks: Sequence[Any]) -> Iterator[tuple[int, Any]]:
        from distributed import KilledWorker, as_completed

        try:
            if self.sent[0] is not shared:
                self.sent = (shared, self.client.scatter([shared], broadcast=True, hash=False)[0])
            places = {
                self.client.submit(_run_on_worker, function, self.sent[1], task, pure=False): place
                for place, task in enumerate(tasks)
            }
            yield from ((places[future], future.result()) for future in as_completed(places, loop=self.client.loop))
        except (futures.CancelledError, KilledWorker, OSError, ImportError) as error:
            raise SetupError(
                f"The Dask cluster could not finish the work ({error}). "
                "Check that its workers are running, and have this release of reporter installed."
            ) from error


@contextmanager
def start_workers(jobs: int | None, scheduler: str | None, progress: Progress) -> Iterator[Workers]:
    """Linear algebra gets one thread per task: `jobs` then bounds all threads, and changes no last digit."""
    if jobs is not None and jobs < 1:
        raise InputError("`jobs` must be 1 or more.")
    jobs = jobs or available_cores()
    # Libraries change the warning filters from their threads, so the caller's are put back afterwards.
    with threadpool_limits(1), pd.option_context("mode.max_threads", jobs), warnings.catch_warnings():
        if scheduler is None:
            yield Workers(jobs, progress)
        else:
            with _connect(scheduler) as client:
                yield Cluster(jobs, progress, client)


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
