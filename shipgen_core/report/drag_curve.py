"""Resistance against speed."""

from collections.abc import Sequence

import numpy as np

from ..hull.parameters import Array
from ..measure.resistance import KNOT, Resistance
from . import svg

SIZE = (360, 260)
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 348, 22, 224


def _ticks(high: float) -> Array:
    """Round numbers from zero up to one that is at least `high`."""
    steps = 10 ** np.floor(np.log10(high / 6)) * np.array([1, 2, 5, 10])
    step = steps[steps >= high / 6][0]
    return step * np.arange(np.ceil(high / step) + 1)


def drag_curve(points: Sequence[Resistance], marked: Resistance) -> str:
    """SVG of the total and its parts, with one speed marked."""
    points = sorted(points, key=lambda point: point.speed)
    greatest = max(point.total for point in points)
    unit, newtons = ("kN", 1000) if greatest > 5000 else ("N", 1)
    across, up = _ticks(points[-1].speed / KNOT), _ticks(greatest / newtons)

    def x(knots: Array | float) -> Array:
        return _LEFT + (_RIGHT - _LEFT) * knots / across[-1]

    def y(force: Array | float) -> Array:
        return _BOTTOM - (_BOTTOM - _TOP) * force / up[-1]

    elements = [svg.text(4, 12, f"resistance, {unit}", "start")]
    elements.append(svg.text((_LEFT + _RIGHT) / 2, SIZE[1] - 5, "speed, knots"))
    for tick in up:
        elements.append(svg.polyline([_LEFT, _RIGHT], [y(tick)] * 2, "grid"))
        elements.append(svg.text(_LEFT - 5, float(y(tick)) + 4, f"{tick:,g}", "end"))
    elements += [svg.text(float(x(tick)), _BOTTOM + 15, f"{tick:g}") for tick in across]
    knots = np.array([point.speed for point in points]) / KNOT
    parts = [n for n in ("total", "wave", "friction", "transom") if getattr(points[-1], n) > 0]
    for line, part in enumerate(parts):
        forces = np.array([getattr(point, part) for point in points]) / newtons
        elements.append(svg.polyline(x(knots), y(forces), part))
        elements.append(svg.text(_LEFT + 8, _TOP + 15 + 14 * line, part, "start", part))
    at = f'cx="{x(marked.speed / KNOT):.1f}" cy="{y(marked.total / newtons):.1f}"'
    return svg.drawing(SIZE, "Drag curve", [*elements, f'<circle {at} r="3"/>'])
