"""The ranges of the variables: narrowed for a brief, and widened for fitting a given hull."""

import numpy as np

from ...geometry.arrays import Array
from ..parametric import SIZES, Specification
from .variables import INDEX, RANGES, SWITCHES, describe

Ranges = dict[str, tuple[float, float]]
_LONGEST_BOAT = 20.0  # m
_BOAT: Ranges = {"bit_BB": (0, 0), "bit_SB": (0, 0), "bilge": (0.5, 3.0), "chine": (0.7, 1.0)}
_ROUND_BILGE = 0.2  # its least radius, over the draft
_FEATURES: dict[tuple[str, object], Ranges] = {
    ("bow_bulb", True): {"bit_BB": (1, 1)},
    ("bow_bulb", False): {"bit_BB": (0, 0)},
    ("stern_bulb", True): {"bit_SB": (1, 1)},
    ("stern_bulb", False): {"bit_SB": (0, 0)},
    ("bilge", "round"): {"Rc_trans": (0.25, 0.8)},
    ("bilge", "chine"): {
        "bilge": (0, 0),
        "Rc_trans": (0, 0),
        "Beta": (8, 40),
        "chine": (0.7, 1),
        "Rk": (0.005, 0.1),
    },
    ("transom", True): {"Bs": (0.55, 0.97), "foot": (0.05, 1.15)},
    ("transom", False): {
        "Bs": (5e-4, 5e-4),
        "transom_chine": (1, 1),
        "transom_rise": (0.5, 0.5),
        "Rc_trans": (0, 0),
        "Rk_trans": (1e-6, 1e-6),
        "Atrans": (0.1, 0.9),
        "bit_EP_T": (0, 0),
    },
}
_FITTING: Ranges = {
    "Lb": (0.05, 0.8),
    "run": (0.05, 0.999),
    "chine": (0.3, 1.2),
    "Beta": (0.05, 60.0),
    "bilge": (0.0, 4.0),
    "rake": (-0.3, 2.0),
    "fore_sweep": (-1.0, 0.5),
    "keel_entry": (0, 1.3),
    "middle_entry": (0, 1.3),
    "deck_entry": (0, 1.6),
    "Atrans": (-1.0, 1.5),
    "foot": (0.02, 2.0),
    "Kappa_stern": (0.01, 1.0),
    "Bs": (0.001, 1.0),
    "transom_rise": (0.001, 0.95),
    "Rc_trans": (0.0, 1.0),
    "Lbb": (0.0, 0.09),
    "Hbb": (0.2, 0.85),
    "bulb_breadth": (0.1, 1.3),
}
_PLAIN = {"Beta": 10, "chine": 0.9, "bilge": 0.5, "Rk": 0.7, "transom_rise": 0.25, "Rc_trans": 0.2}
_EITHER: Ranges = dict.fromkeys(SWITCHES, (0.0, 1.0))


def parent_of(specification: Specification) -> Array | None:
    """(VARIABLES,) of the hull to resemble, at the sizes asked for."""
    if specification.like is None:
        return None
    variables = describe(specification.like[None])[0]
    variables[: len(SIZES)] = [specification.usual[name] for name in SIZES]
    return variables


def brief_ranges(specification: Specification) -> Ranges:
    ranges = {name: specification.ranges[name] for name in SIZES} | RANGES | _EITHER
    if specification.usual["length"] < _LONGEST_BOAT:
        ranges |= _BOAT
    if (parent := parent_of(specification)) is not None:
        for name in RANGES:
            own = parent[INDEX[name]]
            ranges[name] = np.fmin(own, ranges[name][0]), np.fmax(own, ranges[name][1])
        ranges |= {name: (parent[INDEX[name]],) * 2 for name in SWITCHES}
    for feature in specification.features.items():
        ranges |= _FEATURES[feature]
    if specification.features.get("bilge") == "round":
        ranges["bilge"] = max(ranges["bilge"][0], _ROUND_BILGE), ranges["bilge"][1]
    return ranges | {name: (v, v) for name, v in specification.fixed.items() if name in INDEX}


def fitting_ranges(length: float, beam: float, depth: float) -> Ranges:
    sizes = {
        "length": (length, length),
        "beam": (0.75 * beam, 1.05 * beam),
        "depth": (depth, depth),
        "draft": (0.25 * depth, 0.85 * depth),  # it places the bulbs
    }
    return sizes | RANGES | _FITTING | _EITHER


def plain_hull(length: float, beam: float, depth: float) -> Array:
    """(VARIABLES,) of an ordinary ship without bulbs."""
    shape = {name: 0.5 * sum(ends) for name, ends in RANGES.items()} | _PLAIN
    return np.array([length, beam, depth, 0.55 * depth, *shape.values(), *[0] * len(SWITCHES)])
