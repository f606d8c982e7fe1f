"""Figures as a designer reads them, for the terminal and the HTML report alike."""

from collections.abc import Sequence

from ..analysis.evaluation import Evaluation, Immersion
from ..analysis.resistance.powering import PARTS, Resistance
from ..analysis.stability import Stability
from ..analysis.water import KNOT

Table = list[list[str]]  # a header, then rows
COLUMNS = {
    **{
        "draft": "draft m",
        "volume": "volume m³",
        "displacement": "mass t",
        "wetted_area": "wetted m²",
    },
    **{"lwl": "lwl m", "bwl": "bwl m", "lcb": "LCB m", "lcf": "LCF m", "kb": "KB m", "km": "KM m"},
    **{"kml": "KML m", "tpc": "t/cm", "mct": "t·m/cm", "block_coefficient": "CB"},
    **{"prismatic_coefficient": "CP", "midship_coefficient": "CM", "waterplane_coefficient": "CWP"},
}


def figure(value: float | None, digits: int = 4) -> str:
    """So many significant digits, without an exponent or more than six decimals."""
    if value is None:
        return "-"
    decimals = digits - 1 - int(f"{value:.{digits - 1}e}".partition("e")[2])
    return f"{value:,.{min(max(decimals, 0), 6)}f}" if abs(value) >= 5e-7 else "0"


def particulars(e: Evaluation) -> list[dict[str, str]]:
    """Groups of figures, by name."""
    groups = (
        dict.fromkeys(("length", "beam", "depth", "draft", "lwl", "bwl"), "m"),
        {"volume": "m³", "displacement": "t", "wetted_area": "m²", "waterplane_area": "m²"},
        dict.fromkeys(("lcb", "lcf", "kb", "km", "kg", "gm"), "m") | {"lcb_percent": "%"},
        {f"{name}_coefficient": "" for name in ("block", "prismatic", "midship", "waterplane")},
        {"ixx": "m⁴", "iyy": "m⁴"},
    )
    found = [
        {name: f"{figure(getattr(e, name))} {unit}".strip() for name, unit in g.items()}
        for g in groups
    ]
    if e.canoe_draft != e.draft:
        found[0]["canoe_draft"] = f"{figure(e.canoe_draft)} m"
    found[-1]["cargo box"] = (
        f"{' x '.join(map(figure, (e.box.length, e.box.breadth, e.box.height)))} m"
    )
    return found


def resistance_table(points: Sequence[Resistance]) -> Table:
    names = [*PARTS, "total"]
    others = [name for name in ("holtrop", "savitsky") if any(getattr(p, name) for p in points)]
    rows = [
        [
            "knots",
            "Fn",
            *(f"{name} N" for name in names),
            "power kW",
            *(f"{n.title()} N" for n in others),
        ]
    ]
    for p in points:
        values = [p.speed / KNOT, p.froude, *(getattr(p, name) for name in names), p.power / 1000]
        rows.append([*map(figure, values), *(figure(getattr(p, name)) for name in others)])
    return rows


def hydrostatic_table(rows: Sequence[Immersion]) -> Table:
    return [
        list(COLUMNS.values()),
        *([figure(getattr(row, name)) for name in COLUMNS] for row in rows),
    ]


def gz_table(stability: Stability) -> Table:
    """Every 10°, or every 5° of a curve that flooding cuts short."""
    every = slice(2, None, 2) if len(stability.heel) > 10 else slice(None)
    return [
        ["heel °", *(f"{heel:g}" for heel in stability.heel[every])],
        ["GZ m", *(figure(gz, 3) for gz in stability.gz[every])],
    ]


def criteria_table(stability: Stability) -> Table:
    verdicts = {True: "yes", False: "NO", None: "-"}
    rows = [
        [f"{c.name}, {c.unit}", figure(c.value, 3), f"{c.least:g}", verdicts[c.met]]
        for c in stability.criteria
    ]
    return [["IMO intact criterion", "value", "least", "met"], *rows]


def floating(stability: Stability) -> str:
    """How it lies, and how high its centre of gravity may be."""
    f = stability.floating
    if f.heel is None:
        attitude = "With this load it capsizes or floods."
    else:
        ends = f"{figure(f.draft_aft)} m aft and {figure(f.draft_forward)} m forward"
        angles = f"{f.trim:z.2f}° of trim by the bow and {f.heel:z.1f}° of heel to starboard"
        attitude = f"It floats at {ends}, with {angles}."
    if stability.limiting_kg is None:
        limit = "No KG meets all the criteria."
    else:
        limit = f"Its limiting KG, by the criteria, is {figure(stability.limiting_kg)} m."
    assumed = " Its KG is only assumed, so there is no verdict." * (
        stability.criteria[0].met is None
    )
    return f"{attitude}{assumed} {limit}"
