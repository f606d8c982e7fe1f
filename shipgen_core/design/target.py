"""A brief with its gaps filled: figures to meet, and a range for every variable."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..analysis.evaluation import evaluate
from ..analysis.water import GRAVITY, WATERS, Water
from ..forms.shipd.parameters import SHIPD_LENGTH, as_hulls
from ..forms.shipd.variables import INDEX, RANGES, SIZES, SWITCHES, describe
from ..geometry.arrays import Array
from .brief import Brief

DEFAULT_FROUDE = 0.25
_BEAM_OVER_DRAFT, _DRAFT_OVER_DEPTH = 2.9, 0.58
_FREEDOM = (0.75, 1.3)  # of a size that the brief leaves open, about its usual value
_ROUND_BILGE = 0.2  # its least radius, over the draft
_FEATURES: dict[tuple[str, object], dict[str, tuple[float, float]]] = {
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
        **{
            "Bs": (5e-4, 5e-4),
            "transom_chine": (1, 1),
            "transom_rise": (0.5, 0.5),
            "Rc_trans": (0, 0),
        },
        **{"Rk_trans": (1e-6, 1e-6), "Atrans": (0.1, 0.9), "bit_EP_T": (0, 0)},
    },
}


@dataclass(frozen=True)
class Target:
    brief: Brief
    figures: Mapping[str, float]  # to be met exactly, by the names of an evaluation's
    usual: Mapping[str, float]  # SIZES and the volume, given or not
    speeds: Array  # m/s; hulls are ranked by their mean resistance at these
    water: Water
    low: Array  # (VARIABLES,)
    high: Array
    model: Array | None  # the variables of a hull to resemble


def _inherit(brief: Brief) -> Brief:
    """Take what a brief leaves out from the hull that it is to be like, scaled to suit."""
    (e,) = evaluate(as_hulls(brief.like), speeds=[1.0])  # type: ignore[arg-type]
    own = {
        "length": e.length,
        "lwl": e.lwl,
        "beam": e.beam,
        "bwl": e.bwl,
        "draft": e.draft,
        "depth": e.depth,
    }
    ratios = {name: given / size for name, size in own.items() if (given := getattr(brief, name))}
    swell = brief.displaced / e.volume if brief.displaced else None
    scale = next(iter(ratios.values()), np.cbrt(swell or 1))
    along, across = ratios.get("length", ratios.get("lwl")), ratios.get("beam", ratios.get("bwl"))
    factors = np.array(
        [along or scale, across or scale, ratios.get("draft", ratios.get("depth", scale))]
    )
    unset = np.array([not along, not across, not {"draft", "depth"} & set(ratios)])
    if swell and unset.any():
        factors[unset] *= (swell / factors.prod()) ** (1 / unset.sum())
    sizes = {"length": e.length * factors[0], "beam": e.beam * factors[1]}
    sizes |= {"draft": e.draft * factors[2], "depth": e.depth * factors[2]}
    if not (brief.displaced or brief.block):
        sizes["volume"] = e.volume * factors.prod()
    taken = {"length": brief.lwl, "beam": brief.bwl}
    gaps: dict[str, Any] = {
        name: float(size)
        for name, size in sizes.items()
        if not (getattr(brief, name) or taken.get(name))
    }
    return replace(brief, **gaps)


def _usual(brief: Brief) -> dict[str, float]:
    """Sizes and volume, from rules of thumb where they are not given."""
    beam, volume, fix = brief.beam or brief.bwl, brief.displaced, brief.fix
    box = (0, 0, 0) if brief.box is None else brief.box
    draft = brief.draft or brief.depth and brief.depth * fix.get("WL", _DRAFT_OVER_DEPTH)
    # L/B grows with size, as 2.2·L^0.21.
    implied = beam or (draft and _BEAM_OVER_DRAFT * draft)
    guess = 5.5 * np.cbrt(volume) if volume else (2.2 * implied) ** (1 / 0.79) if implied else 0
    length = brief.length or brief.lwl or fix.get("LOA") or max(guess, 2 * box[0]) or SHIPD_LENGTH
    froude = (
        DEFAULT_FROUDE if brief.speed is None else np.max(brief.speed) / np.sqrt(GRAVITY * length)
    )
    block = brief.block or np.clip(1.06 - 1.68 * froude, 0.44, 0.8 if length > 40 else 0.52)
    block = brief.block or min(block, 0.95 * (brief.prismatic or 1))
    beam = beam or fix.get("Bd", 0) * length
    draft = draft or fix.get("Dd", 0) * length * fix.get("WL", _DRAFT_OVER_DEPTH)
    if volume:
        section = volume / (block * length)
        beam = beam or (section / draft if draft else np.sqrt(section * _BEAM_OVER_DRAFT))
        draft = draft or min(section / beam, 0.5 * beam if section < 0.6 * beam**2 else np.inf)
    beam = beam or max(length / np.clip(2.2 * length**0.21, 3, 8), 1.2 * box[1], 2.4 * draft)
    draft = draft or beam / (_BEAM_OVER_DRAFT if length > 20 else 4.0)
    depth = brief.depth or max(
        draft / fix.get("WL", _DRAFT_OVER_DEPTH if length > 20 else 0.42), 1.15 * box[2]
    )
    sizes = length, beam, depth, draft, volume or 0.96 * block * length * beam * draft
    return dict(zip((*SIZES, "volume"), map(float, sizes), strict=True))


def resolve(brief: Brief) -> Target:
    model = None if brief.like is None else describe(as_hulls(brief.like))[0]
    brief = brief if model is None else _inherit(brief)
    usual = _usual(brief)
    figures = {name: getattr(brief, name) for name in (*SIZES, "lwl", "bwl")}
    figures |= {"volume": brief.displaced, "lcb_percent": brief.lcb}
    figures |= {"block_coefficient": brief.block, "prismatic_coefficient": brief.prismatic}
    # Left free, the length would only grow and the volume only shrink.
    if not (brief.length or brief.lwl or "LOA" in brief.fix):
        figures["length"] = usual["length"]
    if not brief.displaced and not (brief.block and brief.draft and (brief.beam or brief.bwl)):
        figures["volume"] = usual["volume"]

    ranges = {name: (_FREEDOM[0] * usual[name], _FREEDOM[1] * usual[name]) for name in SIZES}
    ranges |= RANGES | dict.fromkeys(SWITCHES, (0.0, 1.0))
    if brief.lwl:
        ranges["length"] = brief.lwl, 1.15 * brief.lwl
    if brief.bwl:
        ranges["beam"] = brief.bwl, 1.2 * brief.bwl
    if usual["length"] < 20:  # boats have bulbs only if they ask for them
        ranges |= {"bit_BB": (0, 0), "bit_SB": (0, 0), "bilge": (0.5, 3.0), "chine": (0.7, 1.0)}
    if model is not None:
        for name in RANGES:
            own = model[INDEX[name]]
            ranges[name] = np.fmin(own, ranges[name][0]), np.fmax(own, ranges[name][1])
        ranges |= {name: (model[INDEX[name]],) * 2 for name in SWITCHES}
    for (name, value), narrower in _FEATURES.items():
        ranges |= narrower if getattr(brief, name) == value else {}
    if brief.bilge == "round":
        ranges["bilge"] = max(ranges["bilge"][0], _ROUND_BILGE), ranges["bilge"][1]
    held = {name: figures[name] for name in SIZES if figures[name]} | dict(brief.fix)
    ranges |= {name: (value, value) for name, value in held.items() if name in INDEX}

    speed = (
        DEFAULT_FROUDE * np.sqrt(GRAVITY * usual["length"]) if brief.speed is None else brief.speed
    )
    speeds = np.linspace(np.min(speed), np.max(speed), 5 if np.ptp(speed) else 1)
    low, high = np.array(list(ranges.values()), dtype=float).T
    met = {name: float(value) for name, value in figures.items() if value is not None}
    return Target(brief, met, usual, speeds, WATERS[brief.water], low, high, model)
