"""The HTML report of a fleet: one file, with nothing to fetch."""

from base64 import b64encode
from html import escape
from pathlib import Path

import numpy as np

from ..design.search import Fleet, Hull
from ..jobs import Job, Progress
from ..surface.mesh import mesh_of
from ..surface.slices import Resolution, slice_hulls
from .body_plan import body_plan
from .drag_curve import drag_curve
from .picture import png, render
from .summary import figure, provenance, ranking

_PICTURE = Resolution(segments=24, bands=4, sweep=0.15)
_PLAN = Resolution(segments=48, bands=16, sweep=0.05)


def _picture(hull: Hull) -> str:
    """The profile, over a view from below the bow."""
    mesh = mesh_of(next(slice_hulls(hull.parameters[None], resolution=_PICTURE)))
    draft, slenderness = hull.evaluation.draft, hull.evaluation.depth / hull.evaluation.length
    height = min(round(800 * slenderness) + 16, 220)
    views = [render(mesh, draft, 0, 0, (800, height)), render(mesh, draft, 42, -14, (800, 300))]
    data = b64encode(png(np.vstack(views))).decode()
    return f'<img alt="Profile and bow view" src="data:image/png;base64,{data}">'


def _particulars(hull: Hull) -> str:
    e = hull.evaluation
    entries = {
        "length overall": (e.length, "m"),
        "waterline": (e.lwl, "m"),
        "beam": (e.beam, "m"),
        "depth": (e.depth, "m"),
        "draft": (e.draft, "m"),
        "displacement": (e.displacement, "t"),
        "wetted area": (e.wetted_area, "m²"),
        "block coefficient": (e.block_coefficient, ""),
        "LCB from aft": (e.lcb, "m"),
        "KG": (e.kg, "m"),
        "GM": (e.gm, "m"),
        "MaxBox": (e.box.volume, "m³"),
    }
    items = (
        f"<div><dt>{k}</dt><dd>{figure(v)} {unit}</dd></div>" for k, (v, unit) in entries.items()
    )
    return f"<dl>{''.join(items)}</dl>"


def _section(row: int, hull: Hull) -> str:
    e = hull.evaluation
    plan = body_plan(next(slice_hulls(hull.parameters[None], resolution=_PLAN)), e.draft)
    views = _picture(hull) + plan + drag_curve(e.resistance, e.resistance[0])
    notes = "".join(f'<p class="warning">Note: {escape(warning)}.</p>' for warning in e.warnings)
    return (
        f'<section id="hull-{row}"><h2>Hull {row}</h2>{_particulars(hull)}'
        f'<div class="views">{views}</div>{notes}</section>'
    )


def _table(fleet: Fleet, drawn: int) -> str:
    header, *rows = ([escape(cell) for cell in row] for row in ranking(fleet))
    for row in rows[:drawn]:
        row[0] = f'<a href="#hull-{row[0]}">{row[0]}</a>'
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return f"<table><tr><th>{'</th><th>'.join(header)}</th></tr>{body}</table>"


def report(fleet: Fleet, drawn: int) -> Job[str]:
    """The ranked table, and a picture, body plan and drag curve of the best `drawn` hulls."""
    style = Path(__file__).with_name("style.css").read_text(encoding="utf-8")
    parts = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8"><title>ShipGen hulls</title>',
        f'<meta name="viewport" content="width=device-width"><style>{style}</style></head><body>',
        f"<h1>ShipGen hulls</h1><p>{'<br>'.join(map(escape, provenance(fleet)))}</p>",
        f'<p class="warning">{escape(fleet.shortfall)}</p>' if fleet.shortfall else "",
        _table(fleet, drawn),
    ]
    shown = fleet.hulls[:drawn]
    for row, hull in enumerate(shown):
        parts.append(_section(row, hull))
        yield Progress("Drawing", row + 1, len(shown))
    return "\n".join([*parts, "</body></html>"])
