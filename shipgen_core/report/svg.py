"""The few SVG elements that drawings and plots are made of."""

from html import escape

import numpy as np
from numpy.typing import ArrayLike


def polyline(x: ArrayLike, y: ArrayLike) -> str:
    points = np.round(np.column_stack([np.ravel(x), np.ravel(y)]), 1)
    points = points[np.append(True, np.diff(points, axis=0).any(axis=1))]
    pairs = " ".join(["%g,%g"] * len(points)) % tuple(points.ravel().tolist())
    return f'<polyline points="{pairs}"/>'


def stroked(lines: list[str], colour: str, width: float, dashes: str = "none") -> str:
    pen = f'stroke="{colour}" stroke-width="{width:.2f}" stroke-dasharray="{dashes}"'
    return f'<g fill="none" stroke-linejoin="round" {pen}>{"".join(lines)}</g>'


def text(x: float, y: float, words: str, anchor: str = "middle", colour: str = "#4c5966") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{colour}">{escape(words)}</text>'


def circle(x: float, y: float, radius: float, fill: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{fill}" stroke="#1d2733"/>'


def drawing(size: tuple[float, float], title: str, elements: list[str], lettering: float) -> str:
    width, height = round(size[0]), round(size[1])
    box = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" role="img"'
    paper = f'<title>{escape(title)}</title><rect width="{width}" height="{height}" fill="white"/>'
    font = f'font-family="sans-serif" font-size="{lettering:.0f}"'
    return f"<svg {box}>{paper}<g {font}>{''.join(elements)}</g></svg>"
