"""Evaluations, written down as they finish, so that none is ever repeated."""

import json
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from ...batches import Workers, spread
from ...jobs import Job, Progress

Outcomes = dict[int, dict[str, Any]]


def _is_final(record: dict[str, Any], time_limit: float) -> bool:
    """Not if the design now has more time, or if version 0.2.0 blamed it for a missing OpenFOAM."""
    if "OpenFOAM was not found" in record.get("error", ""):
        return False
    return record.get("time_limit", time_limit) >= time_limit


def evaluated(
    journal: Path,
    evaluate: Callable[[Any], dict[str, Any]],
    designs: Mapping[int, Any],
    workers: Workers,
    time_limit: float,
) -> Job[Outcomes]:
    """The outcome of each numbered design. The journal has a line of JSON for each."""
    outcomes: Outcomes = {}
    with journal.open("a+b", buffering=0) as stream:
        stream.seek(0)
        lines = stream.read().split(b"\n")
        stream.truncate(stream.tell() - len(lines.pop()))  # a line that a crash cut short
        for line in lines:
            with suppress(ValueError):
                record = json.loads(line)
                if _is_final(record, time_limit):
                    outcomes[record["design"]] = record
        numbers = [number for number in designs if number not in outcomes]
        with closing(spread(evaluate, [designs[n] for n in numbers], workers)) as finished:
            for place, outcome in finished:
                outcomes[numbers[place]] = record = {"design": numbers[place]} | outcome
                stream.write(json.dumps(record).encode() + b"\n")
                yield Progress("Evaluating", len(outcomes), len(designs))
    return {number: outcomes[number] for number in designs}
