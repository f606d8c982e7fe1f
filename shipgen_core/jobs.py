"""Long jobs are generators that yield their progress. To cancel one, stop stepping it."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True)
class Progress:
    """`done` of `total` in the named stage, perhaps with a glimpse of the result."""

    stage: str
    done: float
    total: float
    preview: object = None


Job = Generator[Progress, None, Result]


def finish(job: Job[Result], show: Callable[[Progress], object] = lambda _: None) -> Result:
    """Run a job to its end, showing each step."""
    try:
        while True:
            show(next(job))
    except StopIteration as end:
        return end.value


def staged(job: Job[Result], stage: str, start: float, size: float, total: float) -> Job[Result]:
    """A job whose progress counts as the part of `total` from `start` to `start + size`."""
    try:
        while True:
            inner = next(job)
            yield Progress(stage, start + size * inner.done / inner.total, total, inner.preview)
    except StopIteration as end:
        return end.value
