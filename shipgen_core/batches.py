"""Batches of independent work, on local processes or a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, ProcessPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import islice
from typing import TypeVar

from .errors import ShipGenError
from .options import check_options, option

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
_PATIENCE = 10  # s, for a scheduler to answer and to have a worker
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
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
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
            raise ShipGenError("a worker was killed, perhaps for lack of memory") from error
        finally:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    if not find_spec("distributed"):
        raise ShipGenError('a cluster needs Dask: in the ShipGen folder, pip install ".[cluster]"')
    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ShipGenError(f"no Dask scheduler answers at {address}") from error
    with client:
        try:
            client.wait_for_workers(1, _PATIENCE)
            yield client.get_executor(pure=False)
        except TimeoutError as error:
            raise ShipGenError(f"the cluster at {address} has no workers") from error
        except KilledWorker as error:
            raise ShipGenError("one job killed every worker that tried it") from error


def spread(
    function: Callable[[Item], Outcome], items: Sequence[Item], workers: Workers = LOCAL
) -> Generator[tuple[int, Outcome], None, None]:
    """Each item's number and outcome, as they finish. Closing this stops the work."""
    count = min(workers.processes, len(items))
    if not items or (count == 1 and not workers.cluster):
        yield from enumerate(map(function, items))
        return
    work, waiting = _work if workers.cluster else _work_locally, enumerate(items)
    with _cluster(workers.cluster) if workers.cluster else _processes(count) as executor:
        running: dict = {}
        while True:
            for number, item in islice(waiting, max(_QUEUED, 2 * count) - len(running)):
                running[executor.submit(work, function, item)] = number
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
