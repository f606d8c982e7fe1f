"""The folder that `generate` writes: `hulls.csv`, meshes and `report.html`."""

import re
from math import nan
from pathlib import Path

from ..design.fleet import Fleet, RankedHull
from ..jobs import Job, Progress, finish
from ..report.page import report
from .folders import SERIAL, ResultFolder, result_folder
from .geometry import MESH_FORMATS, export
from .tables import write_hulls

CSV_FORMAT = 2
DRAWN = 100  # by default, only this many of the best hulls get a mesh and drawings
OURS = re.compile(rf"hulls\.csv|report\.html|hull-{SERIAL}\.({'|'.join(MESH_FORMATS)})")


def measures(hull: RankedHull) -> dict[str, float]:
    """A hull's columns in `hulls.csv`, after its parameters."""
    figures = {k: v for k, v in vars(hull.evaluation).items() if isinstance(v, float | int)}
    first = vars(hull.evaluation.resistance[0])
    return {
        **hull.objectives,
        "score": hull.score,
        **figures,
        **{name: nan if value is None else value for name, value in first.items()},
    }


def saving(fleet: Fleet, folder: ResultFolder, kind: str, drawn: int) -> Job[None]:
    """Nothing in `folder` changes until every new file is complete."""
    rows = [measures(hull) | {"shipgen_format": CSV_FORMAT} for hull in fleet.hulls]
    shown = fleet.hulls[:drawn]
    with folder.new_files() as draft:
        columns = {name: [row[name] for row in rows] for name in rows[0]}
        write_hulls(draft / "hulls.csv", fleet.parameters, columns)
        for row, hull in enumerate(shown):
            export(draft / f"hull-{row:03d}.{kind}", hull.parameters)
            yield Progress("Meshing", row + 1, len(shown))
        page = yield from report(fleet, drawn)
        (draft / "report.html").write_bytes(page.encode())


def save(
    fleet: Fleet,
    folder: Path | str,
    format: str = "stl",
    drawn: int = DRAWN,
    overwrite: bool = False,
) -> None:
    """Write `hulls.csv`, `report.html`, and meshes of the best `drawn` hulls."""
    with result_folder(Path(folder), OURS, overwrite) as taken:
        finish(saving(fleet, taken, format, drawn))
