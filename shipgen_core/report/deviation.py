"""A deviation map: a cloud in profile and in plan, coloured by its distance from a surface."""

import numpy as np

from ..geometry.arrays import Array
from . import svg
from .summary import figure

_COLOURS = ("#1b4f9c", "#4f8fd0", "#a9c9e6", "#cfd4d0", "#f2bf9b", "#e2763f", "#b02318")
_WIDTH, _MARGIN, _SHOWN = 1200, 20, 8000


def colours(deviations: Array) -> tuple[np.ndarray, float]:
    """(n, 3) bytes, blue inside the surface and red outside, and the distance at the extremes."""
    reach = float(np.percentile(np.abs(deviations), 99)) or 1.0
    palette = np.array([list(bytes.fromhex(colour[1:])) for colour in _COLOURS], dtype=np.uint8)
    return palette[np.rint(3 + 3 * np.clip(deviations / reach, -1, 1)).astype(int)], reach


def deviation_map(points: Array, deviations: Array) -> str:
    """SVG of (n, 3) points."""
    every = slice(None, None, 1 + len(points) // _SHOWN)
    (shades, reach), points = colours(deviations[every]), points[every]
    x, y, z = ((points - points.min(axis=0)) * (_WIDTH - 2 * _MARGIN) / np.ptp(points[:, 0])).T
    views = _MARGIN + z.max() - z, 2 * _MARGIN + z.max() + y.max() - y
    foot, elements = views[1].max() + 2 * _MARGIN, []
    for step in (3, 2, 4, 1, 5, 0, 6):  # the furthest points go on top
        own = (shades == list(bytes.fromhex(_COLOURS[step][1:]))).all(axis=1)
        dots = "".join(
            f"M{a:.0f} {b:.0f}h0"
            for view in views
            for a, b in zip(_MARGIN + x[own], view[own], strict=True)
        )
        left = _WIDTH / 2 + 90 * (step - 3)
        pen = f'stroke="{_COLOURS[step]}" stroke-width="4" stroke-linecap="round"'
        elements.append(f'<path {pen} d="{dots}M{left - 40} {foot - 14:.0f}h80"/>')
        elements.append(svg.text(left, foot + 2, f"{figure(reach * (step - 3) / 3, 2)} m"))
    return svg.drawing((_WIDTH, foot + 10), "Deviation map", elements, 11)
