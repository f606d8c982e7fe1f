"""Ship-D's 49 algebraic constraints, value for value. A positive value is a violation."""

import numpy as np

from ...geometry.arrays import Array, Mask, quietly
from .form import Bulb, Form, Quadratic
from .rule import Rule
from .section import Section

_STEM, _FORE, _AFT = "Abow Bbow", "Adel_bow Bdel_bow", "Adel_stern Bdel_stern"
_ANGLE = "Adrft Bdrft Cdrft"
_BOW_BULB, _STERN_BULB = "Lbb Lbbm", "Kappa_SB Lsb Lsbm"


def _section_rules(where: str, suffix: str, deck: str, base: str) -> list[Rule]:
    beta, bc, rc, rk = (name + suffix for name in ("Beta", "Bc", "Rc", "Rk"))
    return [
        Rule(f"the side leans out flatter than the bottom {where}", f"{beta} {bc} {deck} Dd"),
        Rule(f"the bilge radius is negative {where}", rc),
        Rule(f"the breadth at the chine is negative {where}", bc),
        Rule(f"the chine lies below the keel {where}", f"{beta} {bc} {rk} {base}"),
        Rule(f"the bilge starts outboard of the chine {where}", f"{beta} {bc} {rc} {deck}"),
        Rule(f"the keel and bilge radii overlap {where}", f"{rk} {rc} {bc} {beta}"),
    ]


def _bulb_rules(end: str, height: str, breadth: str) -> list[Rule]:
    need = "with deadrise, a bulb needs a keel radius greater than that"
    return [
        Rule(f"the {end} bulb's widest point is too high: {need}", f"{height} WL Rk Beta"),
        Rule(f"the {end} bulb's half-breadth is too great: {need}", f"{breadth} Rk Beta"),
        Rule(f"the {end} bulb is wider than the hull, or on a hollow keel", f"{breadth} Rk Beta"),
    ]


RULES = (
    Rule("the bow and stern tapers together are longer than the hull", "Lb Ls"),
    Rule("the design draft is above the deck", "WL"),
    *_section_rules("amidships", "", "Bd", ""),
    Rule("the keel radius is zero; use a small one for a sharp keel", "Rk"),
    Rule("the forefoot leaves the keel abaft the fore shoulder", f"Kappa_bow {_FORE}"),
    Rule("the entrance half-angle is over 90° at the keel", "Cdrft"),
    Rule("the entrance angle is negative at the keel", "Cdrft"),
    Rule("the entrance half-angle is over 90° at the deck", _ANGLE),
    Rule("the entrance angle is negative at the deck", _ANGLE),
    Rule("the entrance half-angle is over 90° between keel and deck", _ANGLE),
    Rule("the entrance angle is negative between keel and deck", _ANGLE),
    Rule("the foot of the stem lies ahead of the hull's length", f"{_STEM} BK_z"),
    Rule("the foot of the stem lies abaft the start of the keel", f"{_STEM} BK_z Kappa_bow"),
    Rule("the foot of the stem is below the keel", "BK_z"),
    Rule("the foot of the stem is above the deck", "BK_z"),
    Rule("the stem lies abaft the fore shoulder at the deck", f"{_STEM} {_FORE}"),
    Rule("the foot of the stem lies abaft the fore shoulder", f"{_STEM} BK_z {_FORE}"),
    Rule("the stem lies abaft the fore shoulder where the shoulder turns", f"{_STEM} {_FORE}"),
    Rule("the stem lies abaft the fore shoulder where the stem turns", f"{_STEM} {_FORE}"),
    Rule("the stern leaves the keel ahead of the aft shoulder", f"Kappa_stern {_AFT}"),
    Rule("the transom's foot lies ahead of the aft shoulder", f"Ls Atrans SK_z {_AFT}"),
    Rule("the stern lies ahead of the aft shoulder where that turns", f"Kappa_stern Atrans {_AFT}"),
    Rule("the transom lies ahead of the aft shoulder at the deck", f"Ls Atrans {_AFT}"),
    Rule("the keel ends abaft the transom's foot", "Kappa_stern Atrans SK_z"),
    Rule(
        "the transom's chine is wider than the midship section, or outside the hull's depth",
        "Bc_trans Beta_trans SK_z Bc Bd",
    ),
    *_section_rules("at the transom", "_trans", "Bs", "SK_z"),
    *_bulb_rules("bow", "Hbb", "Bbb"),
    Rule("the bow bulb's centre is abaft the fore shoulder at the keel", f"{_BOW_BULB} {_FORE}"),
    Rule("the bow bulb's centre is abaft the fore shoulder at the draft", f"{_BOW_BULB} {_FORE}"),
    Rule("the fore shoulder turns beside the bow bulb, below the design draft", f"{_FORE} WL"),
    *_bulb_rules("stern", "Hsb HSBOA", "Bsb"),
    Rule(
        "the stern bulb reaches above the transom's foot, or is on a hollow keel",
        "HSBOA WL SK_z Rk",
    ),
    *(
        Rule(f"the stern bulb's centre is ahead of the aft shoulder {at}", f"{_STERN_BULB} {_AFT}")
        for at in ("at the keel", "at the bulb's top", "where the shoulder turns")
    ),
)


def _only(applies: Mask, values: list[Array], otherwise: float = -1.0) -> list[Array]:
    """np.where for each value, by masking bits: a random choice makes np.where itself slow."""
    keep = -applies.astype(np.int64)
    fill = np.float64(otherwise).view(np.int64) & ~keep
    return [((value.view(np.int64) & keep) | fill).view(np.float64) for value in values]


def _within(z: Array, top: Array, value: Array) -> Array:
    """The value where z lies from the keel to `top`, and -1 elsewhere."""
    return _only((z >= 0) & (z <= top), [value])[0]


def _section(section: Section) -> list[Array]:
    return [
        section.chine_z - section.side_z,
        -section.bilge_radius,
        -section.chine_y,
        -section.chine_z,
        section.bilge_y - section.chine_y,
        section.keel_y - section.bilge_y,
    ]


def _bow(form: Form) -> list[Array]:
    angle, fore, depth = form.entrance_angle, form.fore_shoulder, form.depth
    at_deck, angle_turn = angle(depth), angle.vertex
    at_turn = angle(angle_turn)
    return [
        form.keel_start - fore.c,
        angle.c - np.pi / 2,
        -angle.c,
        at_deck - np.pi / 2,
        -at_deck,
        _within(angle_turn, depth, at_turn - np.pi / 2),
        _within(angle_turn, depth, -at_turn),
        -form.forefoot_x,
        form.forefoot_x - form.keel_start,
        -form.forefoot_z,
        form.forefoot_z - depth,
        form.bow(depth) - fore(depth),
        form.forefoot_x - fore(form.forefoot_z),
        *(_within(z, depth, form.bow(z) - fore(z)) for z in (fore.vertex, form.stem.vertex)),
    ]


def _stern(form: Form) -> list[Array]:
    aft, depth, chine_z = form.aft_shoulder, form.depth, form.transom.chine_z
    turn = aft.vertex
    return [
        aft.c - form.keel_end,
        aft(form.transom_z) - form.transom_x,
        _within(turn, depth, aft(turn) - form.stern(turn)),
        aft(depth) - form.stern(depth),
        form.keel_end - form.transom_x,
        form.transom.chine_y - _within(chine_z, depth, form.midship.half_breadth(chine_z)),
    ]


def _bulb(form: Form, bulb: Bulb, fit: list[Array], position: list[Array]) -> list[Array]:
    """How the bulb's section fits the keel and the hull, then its position; -1 if it is absent."""
    radius, sloping = form.midship.keel_radius, form.midship.rise != 0
    on_keel = _only(sloping, [bulb.widest_z - radius, bulb.half_breadth - radius])
    fit = _only(~sloping | (radius > 0), [*on_keel, bulb.half_breadth - bulb.hull_y, *fit], 1.0)
    return _only(bulb.present, fit + position)


def _abaft(shoulder: Quadratic, bulb: Bulb) -> list[Array]:
    """How far the shoulder lies abaft the bulb's centre at the keel, the top and its turn."""
    turn = shoulder.vertex
    return [
        shoulder.c - bulb.centre_x,
        shoulder(bulb.top) - bulb.centre_x,
        _within(turn, bulb.top, shoulder(turn) - bulb.centre_x),
    ]


@quietly
def excess(form: Form) -> list[Array]:
    """The 49 values, each (n,). They are Ship-D's own for a form of length 10."""
    keel, top, turn = _abaft(form.fore_shoulder, form.bow_bulb)
    stern = form.stern_bulb
    return [
        form.bow_taper + form.stern_taper - form.length,
        form.draft - form.depth,
        *_section(form.midship),
        1e-8 - np.abs(form.midship.keel_radius),
        *_bow(form),
        *_stern(form),
        *_section(form.transom),
        # The sign of the last looks reversed, but Ship-D was built with it.
        *_bulb(form, form.bow_bulb, [], [-keel, -top, turn]),
        *_bulb(form, stern, [stern.top - form.transom_z], _abaft(form.aft_shoulder, stern)),
    ]
