"""HTML reports: each one file, with nothing to fetch."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..analysis.condition import Condition
from ..analysis.evaluation import Evaluation, with_curves
from ..design.fleet import Fleet
from ..geometry.hull import Hull
from ..geometry.mesh import Mesh
from ..jobs import Job, Progress
from . import plots, summary
from .lines import lines_plan
from .picture import png, render
from .ranking import provenance, ranking

_QUADS = 3500  # of the mesh that a hull is drawn from
_PLOTTED = 200  # hulls in the trade-off


def page(title: str, parts: Iterable[str]) -> str:
    style = Path(__file__).with_name("style.css").read_text(encoding="utf-8")
    head = f'<meta charset="utf-8"><title>{escape(title)}</title>'
    head += '<meta name="viewport" content="width=device-width">'
    start = f'<!doctype html><html lang="en"><head>{head}<style>{style}</style></head><body>'
    return "\n".join([f"{start}<h1>{escape(title)}</h1>", *parts, "</body></html>"])


def paragraph(words: str, style: str = "") -> str:
    return f'<p class="{style}">{escape(words)}</p>'


def html_table(table: summary.Table, linked: int = 0) -> str:
    header, *rows = ([escape(cell) for cell in row] for row in table)
    for row in rows[:linked]:
        row[0] = f'<a href="#hull-{row[0]}">{row[0]}</a>'
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return f"<table><tr><th>{'</th><th>'.join(header)}</th></tr>{body}</table>"


def image(rendered: NDArray[np.uint8]) -> str:
    return f'<img alt="Bow view" src="data:image/png;base64,{b64encode(png(rendered)).decode()}">'


def picture(mesh: Mesh, draft: float) -> str:
    """A view from below the bow."""
    return image(render(mesh, draft, 42, -14, (760, 300)))


def section(number: int, hull: Hull, e: Evaluation, marked: bool = False) -> str:
    """All about one hull. If `marked`, its first speed is the design speed."""
    mesh = hull.body.mesh(_QUADS)
    figures = {name: text for group in summary.particulars(e) for name, text in group.items()}
    items = (f"<div><dt>{k.replace('_', ' ')}</dt><dd>{v}</dd></div>" for k, v in figures.items())
    curves = [plots.drag_curve(e.resistance, e.resistance[0] if marked else None)]
    tables = [summary.resistance_table(e.resistance[::5] if marked else e.resistance)]
    notes = [paragraph(f"{str(e.source).capitalize()}.")] if e.source else []
    if e.stability and e.sections:
        curves += [plots.gz_curve(e.stability), plots.area_curve(e.sections)]
        tables += [summary.hydrostatic_table(e.table), summary.gz_table(e.stability)]
        tables.append(summary.criteria_table(e.stability))
        notes.append(paragraph(summary.floating(e.stability)))
    notes += [paragraph(f"Note: {warning}.", "warning") for warning in e.warnings]
    return (
        f'<section id="hull-{number}"><h2>Hull {number}</h2>'
        f'<div class="head">{picture(mesh, e.draft)}<dl>{"".join(items)}</dl></div>'
        f'<div class="lines">{lines_plan(hull, e.draft, mesh=mesh).svg()}</div>'
        f'<div class="plots">{"".join(curves)}</div>{"".join(notes)}'
        f"<details{' open' * (not marked)}><summary>Tables</summary>"
        f"{''.join(map(html_table, tables))}</details></section>"
    )


def report(fleet: Fleet, drawn: int) -> Job[str]:
    """The ranked table and the trade-off, and a section on each of the best `drawn` hulls."""
    parts = [*map(paragraph, provenance(fleet)), paragraph(fleet.shortfall, "warning")]
    parts.append(html_table(ranking(fleet), drawn))
    if len(fleet.hulls) > 1:
        trade_off = plots.trade_off([hull.evaluation for hull in fleet.hulls[:_PLOTTED]])
        words = "A filled point is a hull that no other beats in drag, GM and cargo box at once."
        parts.append(f'<div class="plots">{"".join(trade_off)}{paragraph(words)}</div>')
    shown = fleet.hulls[:drawn]
    condition = Condition(kg=fleet.request.kg, water=fleet.request.water)
    for row, hull in enumerate(shown):
        e = hull.evaluation
        parts.append(section(row, hull, with_curves(e, hull, condition), marked=True))
        yield Progress("Drawing", row + 1, len(shown))
    return page("ShipGen hulls", parts)
