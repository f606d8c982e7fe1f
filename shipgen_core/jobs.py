"""Long jobs are generators that yield their progress. To cancel one, stop stepping it."""

from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from importlib.util import find_spec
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


def one_blas_thread() -> AbstractContextManager:
    """BLAS rounds by how it splits a product among threads, and an optimiser magnifies that.

    On one thread a seed gives one result on any number of cores. Our products are too small to
    gain from more. The limit starts at once, and ends with the context if that is entered.
    """
    if not find_spec("threadpoolctl"):  # inside Blender and FreeCAD
        return nullcontext()
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, "blas")


def finish(job: Job[Result], show: Callable[[Progress], object] = lambda _: None) -> Result:
    """Run a job to its end, showing each step."""
    with one_blas_thread():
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
