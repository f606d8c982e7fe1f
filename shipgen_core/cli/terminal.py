"""Progress bars, tables and per-row results."""

import json
import sys
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..jobs import Job, Progress, Result, finish

_BAR = "{desc:<24}{percentage:3.0f}% |{bar:30}| {elapsed}, {remaining} left"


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
) -> int:
    """Print a record for each row as it comes, and return 1 if any holds an "error"."""
    status = 0
    for row, record in enumerate(records):
        record = {"row": row, **record}
        if "error" in record:
            name = f"{file}, row {row}" if file else record["name"]
            print(f"shipgen: {name}: {record['error']}", file=sys.stderr)
            status = 1
        if as_json:
            print(",\n" if row else "[", json.dumps(record, default=vars), sep="", end="")
        elif "error" not in record:
            print(describe(record))
    if as_json:
        print("]")
    return status
