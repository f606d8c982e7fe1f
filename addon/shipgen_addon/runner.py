"""Long jobs in short slices, for a host's timer to drive."""

import time
from typing import Generic

from shipgen_core.jobs import Job, Progress, Result

SLICE = 0.02  # s; no further step starts after this


class Runner(Generic[Result]):
    def __init__(self, job: Job[Result]) -> None:
        self._job, self.progress = job, Progress("Starting", 0, 1)
        self.preview: object = None  # the latest that the job has offered
        self.result: Result

    @property
    def share(self) -> float:
        return self.progress.done / self.progress.total

    def step(self) -> bool:
        """Work for a moment, and say whether the job has ended and left its `result`."""
        stop = time.perf_counter() + SLICE
        try:
            while time.perf_counter() < stop:
                self.progress = next(self._job)
                if self.progress.preview is not None:
                    self.preview = self.progress.preview
        except StopIteration as end:
            self.result = end.value
            return True
        return False

    def cancel(self) -> None:
        self._job.close()
