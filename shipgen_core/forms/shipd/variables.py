"""The choices by which a hull is shaped to a brief: its parameters, in a draughtsman's terms.

Each has the range that is usual in ships and boats, so any mix of them looks like one.
"""

from collections.abc import Mapping

import numpy as np

from ...geometry.arrays import Array, quietly
from ..parametric import SIZES
from .curves import bend, through
from .form import Form
from .parameters import NAMES, clear_unused

SWITCHES = ("bit_BB", "bit_SB", "bit_EP_T")
RANGES = {
    "Lb": (0.1, 0.62),
    "run": (0.15, 0.999),  # Ls, as a share of what the entrance leaves
    "chine": (0.6, 1.0),  # Bc / Bd
    "Beta": (0.0, 55.0),
    "bilge": (0.1, 2.5),  # radius over draft
    "Rk": (0.005, 1.0),
    "rake": (0.12, 1.0),  # of the stem, over the depth
    "stem_bend": (-0.6, 1.0),
    "BK_z": (0.05, 0.7),
    "forefoot": (0.0, 2.0),  # its length over its height, beyond one that meets the stem flush
    "fore_sweep": (-0.8, -0.05),
    "fore_bend": (-0.95, 0.95),
    "keel_entry": (0.0, 0.9),  # entrance angles, as shares of the bluntest that does not swell
    "middle_entry": (0.15, 0.92),
    "deck_entry": (0.3, 0.92),
    "Atrans": (-0.2, 0.7),
    "foot": (0.05, 1.4),  # of the transom, over the draft
    "Kappa_stern": (0.02, 0.7),
    "aft_sweep": (-0.05, 0.9),
    "aft_bend": (-0.95, 0.95),
    "Bs": (0.3, 0.97),
    "transom_chine": (0.5, 1.0),
    "transom_rise": (0.06, 0.8),  # its deadrise, over the slope from its foot to the deck edge
    "Rc_trans": (0.1, 0.8),
    "Rk_trans": (0.005, 0.5),
    "Lbb": (0.02, 0.045),
    "Hbb": (0.4, 0.68),
    "bulb_breadth": (0.2, 0.7),  # over the draft
    "Lbbm": (-0.9, 0.2),
    "Rbb": (0.15, 0.33),
    "boss_height": (0.35, 0.85),  # the stern bulb's, over that of the transom's foot
    "Lsb": (0.004, 0.03),
    "Hsb": (0.4, 0.65),
    "Bsb": (0.04, 0.3),
    "Lsbm": (-0.8, 0.3),
    "Rsb": (0.15, 0.33),
}
VARIABLES = (*SIZES, *RANGES, *SWITCHES)
INDEX = {name: index for index, name in enumerate(VARIABLES)}
BULB_VARIABLES = {
    INDEX["bit_BB"]: slice(INDEX["Lbb"], INDEX["Rbb"] + 1),
    INDEX["bit_SB"]: slice(INDEX["boss_height"], INDEX["Rsb"] + 1),
}
_ENTRIES = ("keel_entry", "middle_entry", "deck_entry")
_SHOULDERS = {"fore": ("Adel_bow", "Bdel_bow"), "aft": ("Adel_stern", "Bdel_stern")}


def _table(p: Mapping[str, Array]) -> Array:
    return np.array([p[name] for name in NAMES]).T


def _flush(p: Mapping[str, Array]) -> tuple[Array, Array]:
    """The Kappa_bow at which the forefoot meets the stem flush, and its gain for each height."""
    u, a, b = p["BK_z"], p["Abow"], p["Bbow"]
    foot = 0.5 * np.maximum(a * (u * u - 1) + b * (u - 1), 0)
    return foot + np.abs(u * (2 * a * u + b)), u * p["Dd"] / p["Lb"]


def _steepest(p: Mapping[str, Array]) -> Array:
    return 2 * p["Dd"] * (1 - p["SK_z"]) / (p["Bd"] * p["Bs"])


def _bluntest(form: Form) -> Array:
    """(3, n) slopes of the entrance at the keel, half depth and the deck."""
    z = np.array([[0], [0.5], [1]]) * form.depth
    slopes = 3 * form.midship.half_breadth(z) / (form.fore_shoulder(z) - form.bow(z))
    return slopes + np.array([[0.1], [0], [0]]) * slopes[1]


@quietly
def overhangs(form: Form) -> tuple[Array, Array]:
    """How far each hull reaches ahead of its stem's nominal place, and abaft its transom's, m."""
    bow, stern = form.bow_bulb, form.stern_bulb
    stem = np.minimum(form.stem(form.depth), form.stem(form.stem.turn(form.forefoot_z, form.depth)))
    ahead = np.where(bow.present, bow.nose - bow.centre_x, -np.inf)
    abaft = np.where(stern.present, stern.centre_x + stern.nose - form.length, 0)
    return np.maximum(ahead, -np.minimum(stem, form.forefoot_x)), np.maximum(abaft, 0)


@quietly
def build(variables: Array, fixed: Mapping[str, float]) -> Array:
    """(n, 45) hulls from (n, VARIABLES), with some parameters fixed. Not all are sound."""
    v = dict(zip(VARIABLES, variables.T, strict=True))
    p = {name: 0 * v["Lb"] + fixed.get(name, v.get(name, 0.0)) for name in NAMES}

    def put(**values: Array) -> None:
        p.update({name: value for name, value in values.items() if name not in fixed})

    put(
        LOA=v["length"],
        WL=v["draft"] / v["depth"],
        Ls=(1 - p["Lb"]) * v["run"],
        bit_EP_S=p["bit_EP_T"],
    )
    put(SK_z=np.minimum(p["WL"] * v["foot"], 0.9))
    put(HSBOA=np.minimum(v["foot"], 1) * v["boss_height"])
    for end, names in _SHOULDERS.items():
        put(**dict(zip(names, bend(v[f"{end}_sweep"], v[f"{end}_bend"]), strict=True)))
    for settled in (False, False, True):  # the bulbs' reach depends a little on the length
        put(Bd=v["beam"] / p["LOA"], Dd=v["depth"] / p["LOA"])
        put(Bc=p["Bd"] * v["chine"], Bc_trans=p["Bd"] * p["Bs"] * v["transom_chine"])
        put(Beta_trans=np.minimum(np.degrees(np.arctan(v["transom_rise"] * _steepest(p))), 60))
        put(Rc=v["bilge"] * p["WL"] * p["Dd"] / (0.5 * p["Bc"]))
        curve = bend(-2 * v["rake"] * p["Dd"] / p["Lb"], v["stem_bend"])
        put(Abow=curve[0], Bbow=curve[1])
        flush, gain = _flush(p)
        put(Kappa_bow=flush + gain * v["forefoot"])
        form = Form(_table(p))
        put(Kappa_SB=form.flush_sternpost())
        if not settled:
            put(LOA=v["length"] / (1 + sum(overhangs(Form(_table(p)))) / p["LOA"]))
    keel, middle, deck = np.degrees(np.arctan([v[name] for name in _ENTRIES] * _bluntest(form)))
    curve = through(keel / 60, middle / 60, deck / 60)
    put(Cdrft=keel, Adrft=curve[0], Bdrft=curve[1])
    put(Bbb=0.5 * v["bulb_breadth"] * form.draft / form.bow_bulb.hull_y)
    return clear_unused(_table(p))


@quietly
def describe(hulls: Array) -> Array:
    """(n, VARIABLES) that build (n, 45) hulls, as nearly as they can. Idle ones are NaN."""
    form = Form(hulls)
    p, (flush, gain) = form.parameters, _flush(form.parameters)
    angles = form.entrance_angle(np.array([[0], [0.5], [1]]) * form.depth)
    v = p | dict(zip(_ENTRIES, np.tan(angles) / _bluntest(form), strict=True))
    v |= {"length": form.length + sum(overhangs(form)), "beam": p["Bd"] * form.length}
    v |= {"depth": form.depth, "draft": form.draft, "run": p["Ls"] / (1 - p["Lb"])}
    v |= {"chine": p["Bc"] / p["Bd"], "bilge": form.midship.bilge_radius / form.draft}
    v["rake"] = -0.5 * (p["Abow"] + p["Bbow"]) * p["Lb"] / p["Dd"]
    v["stem_bend"] = np.clip(p["Abow"] / (p["Abow"] + p["Bbow"]), -3, 3)
    v |= {"forefoot": (p["Kappa_bow"] - flush) / gain, "foot": p["SK_z"] / p["WL"]}
    for end, (a, b) in _SHOULDERS.items():
        v |= {f"{end}_sweep": p[a] + p[b], f"{end}_bend": np.clip(p[a] / (p[a] + p[b]), -3, 3)}
    v["transom_chine"] = p["Bc_trans"] / (p["Bd"] * p["Bs"])
    v["transom_rise"] = form.transom.rise / _steepest(p)
    v["bulb_breadth"] = 2 * form.bow_bulb.half_breadth / form.draft
    v["boss_height"] = p["HSBOA"] / np.minimum(v["foot"], 1)
    variables = np.array([v[name] for name in VARIABLES]).T
    for switch, columns in BULB_VARIABLES.items():
        variables[variables[:, switch] == 0, columns] = np.nan
    return np.where(np.isfinite(variables), variables, np.nan)
