"""A hull's sections from its named lines: the keel, rabbet, chines and sheer or deck edge."""

import re
from itertools import pairwise

import numpy as np

from ..errors import ShipGenError, UnsettledSpacing
from ..geometry.arrays import Array
from ..geometry.mesh import Mesh
from ..reconstruct.lofting import Section, loft_sections
from .layout import CENTRELINE, DECK_EDGE

Lines = dict[str, Array]  # by name, the (2, stations) y and z of each, with NaN for blanks


def bridged(at: Array, values: Array) -> Array:
    """With the blanks between the first and the last value filled in."""
    known = np.isfinite(values)
    return np.interp(at, at[known], values[known], np.nan, np.nan) if known.any() else values


def completed(named: Lines, x: Array, waterlines: Lines, depth: float | None) -> Lines:
    """The named lines, each with both its coordinates."""
    lines = {name: np.array([bridged(x, c) for c in line]) for name, line in named.items()}
    edges = [name for name in lines if re.search(DECK_EDGE, name)]
    if len(edges) == 2 and np.isnan([lines[name] for name in edges]).all(axis=2).sum() == 2:
        lines[edges[0]] = np.fmax(lines[edges[0]], lines.pop(edges[1]))  # one line by two names
    rabbet = next((line[0] for name, line in lines.items() if "rabbet" in name), np.nan)
    for name, (y, z) in lines.items():
        if re.search(CENTRELINE, name):
            if np.isnan(z).all():
                z[np.isfinite(y)] = 0.0
            y[:] = np.where(np.isnan(y), np.nan_to_num(rabbet), y)
        elif np.isnan(z).all():
            if not re.search(DECK_EDGE, name):
                raise ShipGenError(f"it gives half-breadths of {name[:40]!r}, but no heights")
            if depth is None:
                raise UnsettledSpacing(
                    "it does not give the deck's height",
                    "add its heights to the table, or set --deck-height",
                )
            z[:] = depth
        elif np.isnan(y).all():
            if not waterlines:
                raise ShipGenError(f"it gives heights of {name[:40]!r}, but no half-breadths")
            for station, (breadths, heights) in enumerate(np.stack([*waterlines.values()]).T):
                if (known := np.isfinite(breadths)).any():
                    y[station] = np.interp(z[station], heights[known], breadths[known])
    for line in lines.values():
        line[:, np.isnan(line).any(axis=0)] = np.nan
    return {name: line for name, line in lines.items() if np.isfinite(line).any()}


def _upwards(lines: Lines) -> list[str]:
    """The names in order from the keel, as far as the deck if a bulwark stands above it."""

    def rank(name: str) -> tuple[bool, float, float]:
        y, z = lines[name]
        rise = sum(np.sign(np.nansum(z - other[1])) for other in lines.values())
        return not re.search(CENTRELINE, name), rise, float(np.nanmean(y))

    names = sorted(lines, key=rank)
    decks = [n for n, name in enumerate(names) if "deck" in name]
    return names[: decks[-1] + 1] if decks else names


def _section(knuckles: Array, offsets: Array, decked: bool, keeled: bool) -> Section:
    """From (k, 2) points of the named lines and (n, 2) on waterlines and buttocks, at a station.

    Without a keel or a deck among the lines, the lowest or the highest offset stands for it.
    """
    level = offsets[np.isfinite(offsets[:, 1])]
    level = level[np.lexsort((np.nan_to_num(level[:, 0]), level[:, 1]))]
    inside = np.flatnonzero(np.isfinite(level[:, 0]))
    first = max(inside[0] - (not keeled), 0) if len(inside) else len(level)
    # Between the offsets, a blank waterline is where the stem falls back above a bulb.
    between = np.nan_to_num(level[first : inside[-1] + 1 if len(inside) else 0])
    blank = np.full((1, 2), np.nan)
    foot, head = (between[:1], between[-1:]) if len(between) else (blank, blank)
    corners = np.vstack([*[foot] * (not keeled), knuckles, *[head] * (not decked)])
    for end, point in ((0, foot[0]), (-1, head[0])):
        corners[end] = point if np.isnan(corners[end, 0]) else corners[end]
    if not keeled and (corners[1:, 1] < corners[0, 1]).any():  # the bottom is flat, at a chine
        corners[0] = np.nan
    known = np.flatnonzero(np.isfinite(corners[:, 0]))
    if not len(known):
        return []
    # A line that has ended runs on with the one below it.
    corners = corners[known[(np.searchsorted(known, range(len(corners)), "right") - 1).clip(0)]]
    y, z = between.T
    strakes = []
    for low, high in pairwise(corners):
        past = (z > low[1]) | ((z == low[1]) & (y > low[0]))  # the latter, on a flat of bottom
        strakes.append(np.vstack([low, between[past & (z < high[1])], high]))
    return strakes


def loft_lines(x: Array, named: Lines, cuts: Lines) -> Mesh:
    """`cuts` are the waterlines and buttocks."""
    keels = [line[1] for name, line in named.items() if re.search(CENTRELINE, name)]
    others = [line[1] for name, line in named.items() if not re.search(CENTRELINE, name)]
    if keels and others and np.nansum(np.array(others) - keels[0]) < 0:  # measured downwards
        for line in (*named.values(), *cuts.values()):
            line[1] *= -1
    names = _upwards(named)
    keeled = bool(keels)
    decked = bool(others) and (not cuts or not re.search("chine|knuckle", names[-1]))
    if not cuts and len(names) < 2:
        raise ShipGenError("it needs two named lines, or waterlines")
    knuckles = np.array([named[name] for name in names]).reshape(-1, 2, len(x))
    offsets = np.array([*cuts.values()]).reshape(-1, 2, len(x))
    sections = [
        _section(knuckles[..., n], offsets[..., n], decked, keeled or not cuts)
        for n in range(len(x))
    ]
    given = np.array([bool(section) for section in sections])
    if given.sum() < 3:
        raise ShipGenError("it needs offsets at three stations")
    return loft_sections(x[given], [section for section in sections if section])
