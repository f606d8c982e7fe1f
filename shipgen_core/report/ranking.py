"""A fleet's hulls in order, and how they were found, for the terminal and the HTML report."""

from collections.abc import Mapping

import numpy as np

from ..analysis.condition import DEFAULT_KG
from ..analysis.water import KNOT
from ..design.fleet import Fleet
from ..design.problem import objective_weights
from ..design.request import Request
from .summary import Table, figure


def _favoured(request: Request) -> list[str]:
    return list(request.favour) if isinstance(request.favour, Mapping) else []


def _by_drag_alone(request: Request) -> bool:
    return request.shaped and not objective_weights(request)


def ranking(fleet: Fleet) -> Table:
    request = fleet.request
    named = list(dict.fromkeys([*_favoured(request), *request.limit]))
    scored = not _by_drag_alone(request)
    header = [
        "row",
        "L m",
        "B m",
        "T m",
        "volume m³",
        "GM m",
        "box m³",
        "drag N",
        "Holtrop N",
        "power kW",
        "drag N/t",
    ]
    rows = [[*header, *named, *["score"] * scored]]
    for row, hull in enumerate(fleet.hulls):
        e = hull.evaluation
        drag = e.resistance[0]
        values = [e.length, e.beam, e.draft, e.volume, e.gm, e.box.volume, drag.total, drag.holtrop]
        values += [
            drag.power / 1000,
            drag.total / e.displacement,
            *(hull.objectives[n] for n in named),
        ]
        score = figure(hull.score) if request.shaped else f"{hull.score:.2f}"
        rows.append([str(row), *map(figure, values), *[score] * scored])
    return rows


def provenance(fleet: Fleet) -> list[str]:
    """Sentences on what the figures mean, and how the hulls were found."""
    request = fleet.request
    order = "The lowest score is best."
    if _by_drag_alone(request):
        knots = " to ".join(
            f"{speed / KNOT:.3g}" for speed in np.sort(np.ravel(request.speed or 0))
        )
        measure = f"mean drag from {knots} knots" if " to " in knots else "drag"
        order = f"Hulls are ranked by {measure}."
    elif request.shaped:
        order = (
            "The lowest score is best: it is the drag in N, adjusted for the favoured objectives."
        )
    grade = request.form.grade
    origin = f"{fleet.passed} were {grade} as drawn and {fleet.repaired} after repair"
    if request.shaped:
        origin = f"{fleet.repaired} were shaped to the brief"
    kg = f"{DEFAULT_KG} of the depth" if request.kg is None else f"{request.kg:g} m"
    stability = f"Each hull meets the IMO's general intact criteria with a KG of {kg}."
    return [
        f"Drag and power are for the bare hull at {fleet.speed / KNOT:.3g} knots in calm "
        f"{request.water} water, at its design draft. {order}",
        f"Seed {request.seed}: of {fleet.proposed} proposals, {origin}; "
        f"{fleet.accepted} were accepted.",
        *[stability] * fleet.intact,
    ]
