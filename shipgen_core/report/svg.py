"""The few SVG elements that drawings and plots are made of. Styles come from the page."""

from html import escape

import numpy as np
from numpy.typing import ArrayLike


def polyline(x: ArrayLike, y: ArrayLike, style: str) -> str:
    points = np.round(np.column_stack([np.ravel(x), np.ravel(y)]), 1)
    points = points[np.append(True, np.diff(points, axis=0).any(axis=1))]
    pairs = " ".join(f"{a:g},{b:g}" for a, b in points.tolist())
    return f'<polyline class="{style}" points="{pairs}"/>'


def text(x: float, y: float, words: str, anchor: str = "middle", style: str = "") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} class="{style}">{escape(words)}</text>'


def drawing(size: tuple[int, int], title: str, elements: list[str]) -> str:
    box = f'viewBox="0 0 {size[0]} {size[1]}"'
    return f'<svg {box} role="img"><title>{escape(title)}</title>{"".join(elements)}</svg>'
