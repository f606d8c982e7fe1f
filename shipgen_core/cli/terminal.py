"""Progress bars, tables and per-row results."""

import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TextIO

from tqdm import tqdm

from ..jobs import Job, Progress, Result, finish

_BAR = "{desc:<24}{percentage:3.0f}% |{bar:30}| {elapsed}, {remaining} left"


class Outlet:
    """A standard stream whose reader, such as `head`, may leave without stopping the work."""

    def __init__(self, stream: TextIO | None) -> None:
        self.stream = stream or io.StringIO()  # a process may start without one
        self.fault: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def write(self, text: str) -> int:
        with self._guarded():
            self.stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._guarded():
            self.stream.flush()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.fault = error
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), self.stream.fileno())


def reader_left() -> bool:
    return isinstance(sys.stdout, Outlet) and sys.stdout.fault is not None


def warn(message: object) -> None:
    print(f"shipgen: {message}", file=sys.stderr)


def watch(job: Job[Result]) -> Result:
    """Run a job behind a progress bar. In a log, only a long stage reports, and rarely."""
    pace = {"mininterval": 0.1} if sys.stderr.isatty() else {"mininterval": 30, "delay": 30}
    with (
        closing(job),
        tqdm(desc="Starting", total=1, bar_format=_BAR, leave=False, miniters=0, **pace) as bar,
    ):

        def show(progress: Progress) -> None:
            if progress.stage != bar.desc:
                bar.desc, bar.n = progress.stage, 0
                bar.last_print_n, bar.start_t = 0, bar.last_print_t
            bar.update(progress.done / progress.total - bar.n)

        return finish(job, show)


def table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)


def print_rows(
    file: Path | None,
    records: Iterable[dict[str, Any]],
    as_json: bool,
    describe: Callable[[dict[str, Any]], str],
    needed: Callable[[], bool] = lambda: False,
) -> int:
    """Print a record for each row as it comes, and return 1 if any holds an "error".

    Once nobody reads them, records are drawn only while they are `needed` for something else.
    """
    status = 0
    for row, record in enumerate(records):
        record = {"row": row, **record}
        if "error" in record:
            name = f"{file}, row {row}" if file else record["name"]
            warn(f"{name}: {record['error']}")
            status = 1
        if as_json:
            print(",\n" if row else "[", json.dumps(record, default=vars), sep="", end="")
        elif "error" not in record:
            print(describe(record))
        if reader_left() and not needed():
            break
    if as_json:
        print("]")
    return status
