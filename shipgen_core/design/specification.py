"""A brief with its gaps filled: the figures to meet, and the bounds on a form's variables.

The rules of thumb here are our own, but for Ayre's block coefficient for a speed (Schneekluth and
Bertram, Ship Design for Efficiency and Economy, 1998).
"""

from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ..analysis.evaluation import evaluate
from ..analysis.water import GRAVITY
from ..forms.hulls import as_hull
from ..forms.parametric import SIZES, Specification
from ..geometry.arrays import Array
from .brief import Brief

DEFAULT_FROUDE = 0.25
_BEAM_OVER_DRAFT, _DRAFT_OVER_DEPTH = 2.9, 0.58
_FREEDOM = (0.75, 1.3)  # of a size that the brief leaves open, about its usual value
AnyBrief = TypeVar("AnyBrief", bound=Brief)


def inherited(brief: AnyBrief) -> AnyBrief:
    """Take what a brief leaves out from the hull that it is to be like, scaled to suit."""
    if brief.like is None:
        return brief
    (e,) = evaluate(brief.like, speeds=[1.0])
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
    beam = brief.beam or brief.bwl
    volume = brief.displaced
    fixed = brief.form.proportions(brief.fix)
    immersion = fixed.draft_over_depth or _DRAFT_OVER_DEPTH
    box = (0, 0, 0) if brief.box is None else brief.box
    draft = brief.draft or brief.depth and brief.depth * immersion
    # L/B grows with size, as 2.2·L^0.21.
    implied = beam or (draft and _BEAM_OVER_DRAFT * draft)
    guess = 5.5 * np.cbrt(volume) if volume else (2.2 * implied) ** (1 / 0.79) if implied else 0
    length = brief.length or brief.lwl or fixed.length or max(guess, 2 * box[0])
    length = length or brief.form.standard_length
    froude = (
        DEFAULT_FROUDE if brief.speed is None else np.max(brief.speed) / np.sqrt(GRAVITY * length)
    )
    block = brief.block or np.clip(1.06 - 1.68 * froude, 0.44, 0.8 if length > 40 else 0.52)
    block = brief.block or min(block, 0.95 * (brief.prismatic or 1))
    beam = beam or fixed.beam_over_length * length
    draft = draft or fixed.depth_over_length * length * immersion
    if volume:
        section = volume / (block * length)
        beam = beam or (section / draft if draft else np.sqrt(section * _BEAM_OVER_DRAFT))
        draft = draft or min(section / beam, 0.5 * beam if section < 0.6 * beam**2 else np.inf)
    beam = beam or max(length / np.clip(2.2 * length**0.21, 3, 8), 1.2 * box[1], 2.4 * draft)
    draft = draft or beam / (_BEAM_OVER_DRAFT if length > 20 else 4.0)
    immersion = immersion if length > 20 or fixed.draft_over_depth else 0.42
    depth = brief.depth or max(draft / immersion, 1.15 * box[2])
    sizes = length, beam, depth, draft, volume or 0.96 * block * length * beam * draft
    return dict(zip((*SIZES, "volume"), map(float, sizes), strict=True))


def design_speeds(brief: Brief) -> Array:
    """m/s; hulls are ranked by their mean resistance at these."""
    speed = brief.speed
    if speed is None:
        speed = DEFAULT_FROUDE * np.sqrt(GRAVITY * _usual(brief)["length"])
    return np.linspace(np.min(speed), np.max(speed), 5 if np.ptp(speed) else 1)


def targets(brief: Brief) -> dict[str, float]:
    """The figures to be met exactly, by the names of an evaluation's."""
    usual = _usual(brief)
    figures = {name: getattr(brief, name) for name in (*SIZES, "lwl", "bwl")}
    figures |= {"volume": brief.displaced, "lcb_percent": brief.lcb}
    figures |= {"block_coefficient": brief.block, "prismatic_coefficient": brief.prismatic}
    # Left free, the length would only grow and the volume only shrink.
    if not (brief.length or brief.lwl or brief.form.proportions(brief.fix).length):
        figures["length"] = usual["length"]
    if not brief.displaced and not (brief.block and brief.draft and (brief.beam or brief.bwl)):
        figures["volume"] = usual["volume"]
    return {name: float(value) for name, value in figures.items() if value is not None}


def specify(brief: Brief) -> Specification:
    usual = _usual(brief)
    ranges = {name: (_FREEDOM[0] * usual[name], _FREEDOM[1] * usual[name]) for name in SIZES}
    if brief.lwl:
        ranges["length"] = brief.lwl, 1.15 * brief.lwl
    if brief.bwl:
        ranges["beam"] = brief.bwl, 1.2 * brief.bwl
    ranges |= {name: (size, size) for name, size in targets(brief).items() if name in SIZES}
    froude = design_speeds(brief).mean() / np.sqrt(GRAVITY * usual["length"])
    like = None if brief.like is None else as_hull(brief.like).parameters
    return Specification(usual, ranges, float(froude), brief.features, brief.fix, like)
