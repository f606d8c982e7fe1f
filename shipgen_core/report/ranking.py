"""A fleet's hulls in order, and how they were found, for the terminal and the HTML report."""

import numpy as np

from ..analysis.water import KNOT
from ..design.fleet import Fleet
from .summary import Table, figure


def ranking(fleet: Fleet) -> Table:
    request = fleet.request
    favoured = request.favour if request.favour not in (None, "random") else ()
    named = list(dict.fromkeys([*(favoured or ()), *request.limit]))
    scored = bool(request.favour) or not request.shaped
    header = [
        "row",
        "L m",
        "B m",
        "T m",
        "volume m³",
        "GM m",
        "MaxBox m³",
        "drag N",
        "Holtrop N",
        "power kW",
        "drag N/t",
    ]
    rows = [[*header, *named, *["score"] * scored]]
    for row, hull in enumerate(fleet.hulls):
        e, drag = hull.evaluation, hull.evaluation.resistance[0]
        values = [e.length, e.beam, e.draft, e.volume, e.gm, e.box.volume, drag.total, drag.holtrop]
        values += [
            drag.power / 1000,
            drag.total / e.displacement,
            *(hull.objectives[n] for n in named),
        ]
        rows.append([str(row), *map(figure, values), *[f"{hull.score:.2f}"] * scored])
    return rows


def provenance(fleet: Fleet) -> list[str]:
    """Sentences on what the figures mean, and how the hulls were found."""
    request = fleet.request
    order = "The lowest score is best."
    if request.shaped and not request.favour:
        knots = " to ".join(
            f"{speed / KNOT:.3g}" for speed in np.sort(np.ravel(request.speed or 0))
        )
        measure = f"mean drag from {knots} knots" if " to " in knots else "drag"
        order = f"Hulls are ranked by {measure}."
    grade = "fair" if request.space == "fair" else "sound"
    origin = f"{fleet.passed} were {grade} as drawn and {fleet.repaired} after repair"
    if request.shaped:
        origin = f"{fleet.repaired} were shaped to the brief"
    return [
        f"Drag and power are for the bare hull at {fleet.speed / KNOT:.3g} knots in calm "
        f"{request.water} water, at its design draft. {order}",
        f"Seed {request.seed}: of {fleet.proposed} proposals, {origin}; "
        f"{fleet.accepted} met every demand.",
    ]
