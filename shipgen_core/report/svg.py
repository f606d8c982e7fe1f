"""The few SVG elements that drawings and plots are made of. Styles come from a style sheet."""

from html import escape

import numpy as np
from numpy.typing import ArrayLike


def polyline(x: ArrayLike, y: ArrayLike, style: str) -> str:
    points = np.round(np.column_stack([np.ravel(x), np.ravel(y)]), 1)
    points = points[np.append(True, np.diff(points, axis=0).any(axis=1))]
    pairs = " ".join(["%g,%g"] * len(points)) % tuple(points.ravel().tolist())
    return f'<polyline class="{style}" points="{pairs}"/>'


def text(x: float, y: float, words: str, anchor: str = "middle", style: str = "") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} class="{style}">{escape(words)}</text>'


def circle(x: float, y: float, radius: float, style: str = "") -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" class="{style}"/>'


def drawing(size: tuple[float, float], title: str, elements: list[str]) -> str:
    box = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size[0]:.0f} {size[1]:.0f}"'
    return f'<svg {box} role="img"><title>{escape(title)}</title>{"".join(elements)}</svg>'
