"""Plots of resistance, stability and sectional area, and of the trade-off within a fleet."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..analysis.evaluation import Evaluation, Sections
from ..analysis.resistance.powering import PARTS, Resistance
from ..analysis.stability import Stability
from ..analysis.water import KNOT
from ..geometry.arrays import Array
from . import svg

SIZE = (360, 240)
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 346, 22, 204
_INK = "#1d2733"
# Colour, width and dashes. They are attributes, since not every host's SVG reader has style sheets.
_PENS = {
    "grid": ("#dbe1e7", 1, "none"),
    "axis": (_INK, 0.6, "none"),
    "total": (_INK, 2, "none"),
    "wave": ("#1f66a8", 1.3, "none"),
    "friction": ("#c2571a", 1.3, "none"),
    "form": ("#b8941a", 1.3, "none"),
    "transom": ("#2f8a57", 1.3, "none"),
    "roughness": ("#8d99a5", 1.3, "none"),
    "holtrop": ("#7a3fa0", 1.3, "5 3"),
    "savitsky": ("#b02318", 1.3, "2 2"),
}


def _stroke(x: ArrayLike, y: ArrayLike, pen: str) -> str:
    return svg.stroked([svg.polyline(x, y)], *_PENS[pen])


def _ticks(values: ArrayLike) -> Array:
    """Round numbers that span the values."""
    low, high = float(np.min(values)), float(np.max(values))
    span = max(high - low, 1e-3 * abs(high), 1e-12)
    steps = 10 ** np.floor(np.log10(span / 6)) * np.array([1, 2, 5, 10])
    step = steps[steps >= span / 6][0]
    first = np.floor(low / step + 1e-9)
    return step * np.arange(first, max(np.ceil(high / step - 1e-9), first + 1) + 1) + 0.0


class _Plot:
    def __init__(self, x_label: str, x: ArrayLike, y_label: str, y: ArrayLike) -> None:
        self._across, self._up, self._named = _ticks(x), _ticks(y), 0
        self.elements = [svg.text(4, 12, y_label, "start")]
        self.elements.append(svg.text((_LEFT + _RIGHT) / 2, SIZE[1] - 5, x_label))
        for tick, height in zip(self._up, self.place(0, self._up)[1], strict=True):
            self.elements.append(_stroke([_LEFT, _RIGHT], [height] * 2, "grid"))
            self.elements.append(svg.text(_LEFT - 5, height + 4, f"{tick:,.6g}", "end"))
        ticks = self._across[:: 1 + (len(self._across) * len(f"{self._across[-1]:,.6g}") > 36)]
        for tick, left in zip(ticks, self.place(ticks, 0)[0], strict=True):
            self.elements.append(svg.text(left, _BOTTOM + 15, f"{tick:,.6g}"))

    def place(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        across, up = (
            (np.asarray(v) - t[0]) / np.ptp(t) for v, t in ((x, self._across), (y, self._up))
        )
        return _LEFT + (_RIGHT - _LEFT) * across, _BOTTOM - (_BOTTOM - _TOP) * up

    def line(
        self, x: ArrayLike, y: ArrayLike, style: str, name: str = "", right: bool = False
    ) -> None:
        self.elements.append(_stroke(*self.place(x, y), style))
        if name:
            left, anchor = (_RIGHT - 8, "end") if right else (_LEFT + 8, "start")
            self._named += 1
            self.elements.append(
                svg.text(left, _TOP + 13 * self._named, name, anchor, _PENS[style][0])
            )

    def svg(self, title: str) -> str:
        return svg.drawing(SIZE, title, self.elements, 11)


def drag_curve(points: Sequence[Resistance], marked: Resistance | None) -> str:
    """The total, its parts and the other methods, with one speed marked."""
    points = sorted(points, key=lambda point: point.speed)
    names = ("total", *PARTS, "holtrop", "savitsky")
    forces = np.array([[getattr(point, name) for point in points] for name in names], dtype=float)
    greatest, knots = np.nanmax(forces), np.array([point.speed for point in points]) / KNOT
    unit, newtons = ("kN", 1000) if greatest > 5000 else ("N", 1)
    plot = _Plot("speed, knots", [0, knots[-1]], f"resistance, {unit}", [0, greatest / newtons])
    for name, values in zip(names, forces, strict=True):
        if (values > 0.01 * greatest).any():
            plot.line(knots[values >= 0], values[values >= 0] / newtons, name, name)
    for point in [marked] if marked else points:
        x, y = plot.place(point.speed / KNOT, point.total / newtons)
        plot.elements.append(svg.circle(float(x), float(y), 2.5, _INK))
    return plot.svg("Drag curve")


def gz_curve(stability: Stability) -> str:
    plot = _Plot("heel, degrees", stability.heel, "righting lever GZ, m", [0, *stability.gz])
    plot.line([0, stability.heel[-1]], [0, 0], "axis")
    plot.line(stability.heel, stability.gz, "total")
    return plot.svg("GZ curve")


def area_curve(sections: Sections) -> str:
    plot = _Plot("x, m", sections.x, "sectional area, m²", [0, *sections.area])
    plot.line(sections.x, sections.area, "total")
    return plot.svg("Sectional areas")


def trade_off(evaluations: Sequence[Evaluation]) -> list[str]:
    """Drag against stability, and against usable volume. Filled hulls are beaten in no way."""
    drag = np.array([e.resistance[0].total / e.displacement for e in evaluations])
    virtues = {
        "GM, m": [e.gm for e in evaluations],
        "cargo box, m³": [e.box.volume for e in evaluations],
    }
    merits, plots = np.column_stack([-drag, *virtues.values()]), []
    beaten = [bool((merits > own).all(axis=1).any()) for own in merits]
    for label, values in virtues.items():
        plot = _Plot(label, values, "drag, N/t", drag)
        for row, (x, y) in enumerate(zip(*plot.place(values, drag), strict=True)):
            plot.elements.append(svg.circle(x, y, 3.5, "white" if beaten[row] else _INK))
            plot.elements += [svg.text(x + 5, y - 4, str(row), "start")] * (row < 30)
        plots.append(plot.svg("Trade-off"))
    return plots


def distributions(name: str, samples: Sequence[Array]) -> str:
    """A histogram of forces in N for each round; of many, the first and the latest."""
    top = max(np.percentile(sample, 98) for sample in samples)
    unit, newtons = ("kN", 1000) if top > 5000 else ("N", 1)
    edges = np.linspace(min(map(np.min, samples)), top * (1 + 1e-9), 31) / newtons
    shares = [100 * np.histogram(s / newtons, edges)[0] / len(s) for s in samples]
    plot, pens = _Plot(f"{name}, {unit}", edges, "designs, %", [0, np.max(shares)]), list(PARTS)
    for number in sorted({0, *range(len(samples))[1 - len(pens) :]}):
        steps = np.pad(np.repeat(shares[number], 2), 1)
        plot.line(np.repeat(edges, 2), steps, pens.pop(0), f"round {number + 1}", right=True)
    return plot.svg("Distributions")


def by_round(label: str, values: Sequence[float]) -> str:
    rounds = np.arange(1, len(values) + 1)
    plot = _Plot("round", [0, max(len(values), 5)], label, [0, *values])
    plot.line(rounds, values, "total")
    plot.elements += [
        svg.circle(x, y, 2.5, _INK) for x, y in np.transpose(plot.place(rounds, values))
    ]
    return plot.svg(label)
