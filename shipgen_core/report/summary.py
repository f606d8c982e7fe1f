"""Figures as a designer reads them, for the terminal and the HTML report alike."""

from ..design.search import Fleet
from ..measure.resistance import KNOT


def figure(value: float, digits: int = 4) -> str:
    """So many significant digits, without an exponent or more than six decimals."""
    decimals = digits - 1 - int(f"{value:.{digits - 1}e}".partition("e")[2])
    return f"{value:,.{min(max(decimals, 0), 6)}f}"


def ranking(fleet: Fleet) -> list[list[str]]:
    """A header, then a row of text for each hull."""
    request = fleet.request
    favoured = request.favour if request.favour not in (None, "random") else ()
    named = list(dict.fromkeys([*(favoured or ()), *request.limit]))
    header = ["row", "L m", "B m", "T m", "volume m³", "GM m", "drag N", "power kW", "drag N/t"]
    rows = [[*header, *named, "score"]]
    for row, hull in enumerate(fleet.hulls):
        e, drag = hull.evaluation, hull.evaluation.resistance[0]
        values = [e.length, e.beam, e.draft, e.volume, e.gm, drag.total, drag.power / 1000]
        values += [drag.total / e.displacement, *(hull.objectives[name] for name in named)]
        rows.append([str(row), *map(figure, values), f"{hull.score:.2f}"])
    return rows


def provenance(fleet: Fleet) -> list[str]:
    """Sentences on what the figures mean, and how the hulls were found."""
    grade = "fair" if fleet.request.space == "fair" else "sound"
    return [
        f"Drag and power are for the bare hull at {fleet.speed / KNOT:.3g} knots in calm sea "
        "water, at its design draft. The lowest score is best.",
        f"Seed {fleet.request.seed}: of {fleet.proposed} proposals, {fleet.passed} were {grade} "
        f"as drawn and {fleet.repaired} after repair; {fleet.accepted} met every demand.",
    ]
