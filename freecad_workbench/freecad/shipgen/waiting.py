"""How long computations are waited for: plainly in a script, and with a live window in a command.

What is handed over here must not touch FreeCAD, since it may run on another thread.
"""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from shipgen_core.jobs import Job, Progress, Result, finish

waiter: ContextVar[Callable[[Job[Any]], Any]] = ContextVar("waiter", default=finish)


def run(job: Job[Result]) -> Result:
    return waiter.get()(job)


def compute(function: Callable[..., Result], *arguments: Any) -> Result:
    def job() -> Job[Result]:
        yield Progress("Working", 0, 1)
        return function(*arguments)

    return run(job())
