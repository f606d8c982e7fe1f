"""Batches of independent work, on local processes or a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, ProcessPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from .cluster import Cluster, dask_cluster
from .errors import MachineFault
from .jobs import one_blas_thread
from .options import check_options, option

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
_POLL = 2  # s without a result, before a cluster is asked whether it still works
_QUEUED = 256  # items that are handed out at a time


@dataclass(frozen=True)
class Workers:
    workers: int | None = option(
        None, "local processes (default: one for each core)", range=(1, 1024), whole=True
    )
    cluster: str | None = option(None, "instead, a Dask scheduler's address, as tcp://HOST:8786")

    def __post_init__(self) -> None:
        check_options(self)

    @property
    def processes(self) -> int:
        allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
        return self.workers or len(allowed) or os.cpu_count() or 1


LOCAL = Workers()


def _start_worker() -> None:
    """A worker ends with its parent, however that ends, and tidies up on its way out."""

    def outlive_nobody() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=outlive_nobody, daemon=True).start()


def _work(function: Callable[[Item], Outcome], item: Item) -> Outcome:
    one_blas_thread()  # never lifted, since a Dask worker runs several items at once
    return function(item)


def _work_locally(function: Callable[[Item], Outcome], item: Item) -> Outcome:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that `finally` clauses run
    try:
        return _work(function, item)
    except KeyboardInterrupt:
        os._exit(1)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


@contextmanager
def _processes(count: int) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker) as pool:
        try:
            yield pool
        except BrokenExecutor as error:
            raise MachineFault("a worker was killed, perhaps for lack of memory") from error
        finally:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()


def spread(
    function: Callable[[Item], Outcome], items: Sequence[Item], workers: Workers = LOCAL
) -> Generator[tuple[int, Outcome], None, None]:
    """Each item's number and outcome, as they finish. Closing this stops the work."""
    count = min(workers.processes, len(items))
    if not items or (count == 1 and not workers.cluster):
        with one_blas_thread():
            yield from enumerate(map(function, items))
        return
    work = _work if workers.cluster else _work_locally
    waiting = enumerate(items)
    with dask_cluster(workers.cluster) if workers.cluster else _processes(count) as executor:
        running: dict = {}
        while True:
            for number, item in islice(waiting, max(_QUEUED, 2 * count) - len(running)):
                running[executor.submit(work, function, item)] = number
            if not running:
                return
            done = wait(running, _POLL, FIRST_COMPLETED).done
            if not done and isinstance(executor, Cluster):
                executor.check()
            for future in done:
                yield running.pop(future), future.result()
