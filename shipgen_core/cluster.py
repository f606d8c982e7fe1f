"""A Dask cluster as an executor, whose faults end a command with one message and never hang it."""

import logging
import pickle
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from .errors import MachineFault, ShipGenError

PATIENCE = 10  # s, for a scheduler to answer and to have a worker
_RESTART = 60  # s, for a cluster that has lost all its workers to get one back


def _runner() -> Callable[[bytes], Any]:
    """What a worker is sent. Dask waits for ever on a task that a worker cannot load, so this is
    a nested function, which travels by value, and it loads the real task itself."""
    package = str(__package__)
    ours = import_module(package).__version__

    def run(task: bytes) -> Any:
        theirs = import_module(package).__version__
        if theirs != ours:
            raise ImportError(f"it has ShipGen {theirs}, and this is {ours}")
        try:
            call = pickle.loads(task)
        except AttributeError as error:
            raise ImportError(f"it has another build of ShipGen {ours}") from error
        return call()

    return run


class Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._address = address
        self._executor = client.get_executor(pure=False)
        self._last_worker = time.monotonic()

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future:
        try:
            return self._executor.submit(_runner(), pickle.dumps(partial(function, *arguments)))
        except Exception:  # Dask's releases differ in what a closed client raises
            self.check()
            raise

    def _has_workers(self) -> bool:
        scheduler = self._client.scheduler
        try:
            if scheduler is not None:
                return bool(self._client.sync(scheduler.ncores, callback_timeout=PATIENCE))
        except (OSError, RuntimeError) as error:
            raise _lost(self._address) from error
        raise _lost(self._address)

    def check(self) -> None:
        """Raises unless waiting longer can bring a result."""
        if self._has_workers():
            self._last_worker = time.monotonic()
        elif time.monotonic() - self._last_worker > _RESTART:
            raise MachineFault(f"the cluster at {self._address} has lost all its workers")


def _lost(address: str) -> MachineFault:
    return MachineFault(f"the Dask scheduler at {address} was lost")


@contextmanager
def _silenced(logger: logging.Logger) -> Iterator[None]:
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        logger.setLevel(level)


@contextmanager
def dask_cluster(address: str) -> Iterator[Cluster]:
    if not find_spec("distributed"):
        raise ShipGenError('a cluster needs Dask: in the ShipGen folder, pip install ".[cluster]"')
    from distributed import Client, KilledWorker
    from distributed.comm import CommClosedError

    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MachineFault(f"no Dask scheduler answers at {address}") from error
    with _silenced(logging.getLogger("distributed.client")), client:
        try:
            client.wait_for_workers(1, PATIENCE)
            yield Cluster(client, address)
        except TimeoutError as error:
            raise MachineFault(f"the cluster at {address} has no workers") from error
        except KilledWorker as error:
            raise MachineFault("one job killed every worker that tried it") from error
        except ImportError as error:
            cause = f"a worker of the cluster cannot run the job ({error})"
            raise MachineFault(cause, "install the same ShipGen on each") from error
        except (CancelledError, CommClosedError) as error:
            raise _lost(address) from error
