"""Ship-D's parameters as a designer's sliders: sizes in m, and a hull that stays valid."""

import numpy as np

from ...geometry.arrays import Array
from ..parametric import SIZES
from ..sliders import Slider, Sliders
from . import editing
from .checks import RULE_COUNT, Violation, broken, check, passes
from .parameters import BITS, COLUMN, NAMES, PARAMETERS, faults
from .repair import repair
from .variables import INDEX, build, describe

# Each size's slider: its label and help, its parameter, and the factors that make that into m.
_SIZES = {
    "length": ("Length", "without bulbs; the other main sizes stay", "LOA", ""),
    "beam": ("Beam", "at the deck amidships", "Bd", "LOA"),
    "depth": ("Depth", "from keel to deck; the draft stays", "Dd", "LOA"),
    "design_draft": ("Design draft", "it also sets the bulbs' heights", "WL", "LOA Dd"),
    "entrance": ("Entrance", "length of the bow's taper", "Lb", "LOA"),
    "run": ("Run", "length of the stern's taper", "Ls", "LOA"),
    "chine_beam": ("Chine beam", "amidships", "Bc", "LOA"),
    "bilge_radius": ("Bilge radius", "amidships", "Rc", "LOA Bc half"),
    "keel_radius": ("Keel radius", "amidships; negative is hollow", "Rk", "LOA Dd"),
    "forefoot_height": ("Forefoot height", "where it meets the stem", "BK_z", "LOA Dd"),
    "transom_beam": ("Beam at deck", "of the transom", "Bs", "LOA Bd"),
    "transom_foot": ("Foot height", "of the transom, above the keel", "SK_z", "LOA Dd"),
    "transom_chine_beam": ("Chine beam", "of the transom", "Bc_trans", "LOA"),
    "transom_bilge_radius": ("Bilge radius", "of the transom", "Rc_trans", "LOA Bc_trans half"),
    "bow_bulb_length": ("Length", "of the bow bulb", "Lbb", "LOA"),
    "bow_bulb_height": ("Widest height", "of the bow bulb", "Hbb", "LOA Dd WL"),
    "stern_bulb_length": ("Length", "of the stern bulb", "Lsb", "LOA"),
    "stern_bulb_height": ("Height", "of the stern bulb", "HSBOA", "LOA Dd WL"),
}
_MAIN = dict(zip(_SIZES, SIZES, strict=False))  # the sliders of the main sizes, and their variables
_MAIN_COLUMNS = [COLUMN[_SIZES[name][2]] for name in _MAIN]
ANGLES = ("Beta", "Beta_trans", "Cdrft")
_HALVINGS = 3  # of a move that no valid hull completes
_ROUNDS = 3  # of repair, in one move


def _slider(parameter: str, label: str) -> Slider:
    for name, (own_label, help, sized, _) in _SIZES.items():
        if sized == parameter:
            return Slider(name, own_label, "length", f"{own_label}: {help}")
    column = COLUMN[parameter]
    usual = PARAMETERS[column]
    help = f"{parameter}: {usual.meaning}"
    if column in BITS:
        return Slider(parameter, label, "switch", help)
    kind = "angle" if parameter in ANGLES else "number"
    return Slider(parameter, label, kind, help, (usual.low, usual.high))  # type: ignore[arg-type]


def _parameter(name: str) -> str:
    return _SIZES[name][2] if name in _SIZES else name


def _unit(hull: Array, name: str) -> float:
    """A slider's value when its parameter is 1."""
    factors = _SIZES[name][3].split() if name in _SIZES else []
    return float(np.prod([0.5 if each == "half" else hull[COLUMN[each]] for each in factors]))


def _value(hull: Array, name: str) -> float:
    return float(hull[COLUMN[_parameter(name)]] * _unit(hull, name))


def _with(hull: Array, name: str, value: float) -> Array:
    unit = _unit(hull, name)
    return editing.changed(hull, _parameter(name), value / unit if unit else 0)


def _set(hull: Array, name: str, value: float) -> Array:
    """With no check. A main size leaves the other main sizes as they are."""
    sizes = {size: _value(hull, size) for size in _MAIN if name in _MAIN} | {name: value}
    for size, wanted in sizes.items():
        hull = _with(hull, size, wanted)
    return hull


def _in_proportion(hull: Array, changed: Array) -> Array:
    """`changed`, with the hull's other shapes moved to keep their draughtsman's proportions."""
    variables = np.tile(np.nan_to_num(describe(hull[None])), (2, 1))
    for name, variable in _MAIN.items():
        variables[1, INDEX[variable]] *= _value(changed, name) / _value(hull, name)
    moved = np.flatnonzero(changed != hull)
    held = {NAMES[k]: np.array([hull[k], changed[k]]) for k in (*_MAIN_COLUMNS, *moved)}
    # Only the difference counts, since not every hull can be built from those variables.
    before, after = build(variables, held)  # type: ignore[arg-type]
    following = hull + np.nan_to_num(after - before)
    following[[*moved, *BITS]] = changed[[*moved, *BITS]]
    return following


def _valid_at(hull: Array, name: str, value: float) -> Array | None:
    """A sound hull with that value, and a fair one if that takes little; or None."""
    plain = _set(hull, name, value)
    if faults(plain[None]) or (plain[_MAIN_COLUMNS] <= 0).any():
        return None
    following = _in_proportion(hull, plain)
    stretched = name in _MAIN and name != "design_draft"
    trials = np.array([following, plain] if stretched else [plain, following])
    trials = np.array([_with(trial, name, value) for trial in trials])
    unmet = broken(np.vstack([hull, trials]), "fair")
    fair = np.logical_not(unmet.any(axis=1))
    sound = np.logical_not(unmet[1:, : RULE_COUNT["sound"]].any(axis=1))
    if fair[1:].any():
        return trials[fair[1:].argmax()]
    held = [*_MAIN_COLUMNS, COLUMN[_parameter(name)]]
    if not sound.any():
        mended = _with(repair(trials[:1], "sound", held, _ROUNDS)[0], name, value)
        return mended if passes(mended[None], "sound")[0] else None
    found = trials[sound.argmax()]
    if fair[0]:
        mended = _with(repair(found[None], "fair", held, 1)[0], name, value)
        return mended if passes(mended[None], "fair")[0] else found
    return found


class ShipDSliders(Sliders):
    groups = {
        group: tuple(_slider(parameter, label) for parameter, label in labels.items())
        for group, labels in editing.GROUPS.items()
    }

    value = staticmethod(_value)

    def moved(self, hull: Array, name: str, value: float) -> Array:
        if not self.faults(hull)[0]:  # as a file may hold it; any change might mend it
            return _with(hull, name, value)
        if (found := _valid_at(hull, name, value)) is not None:
            return found
        for _ in range(0 if COLUMN.get(name) in BITS else _HALVINGS):
            middle = 0.5 * (_value(hull, name) + value)
            if (found := _valid_at(hull, name, middle)) is None:
                value = middle
            else:
                hull = found
        return hull

    def faults(self, hull: Array) -> tuple[bool, list[str]]:
        for fault in faults(hull[None]).values():
            return False, [fault]
        (verdict,) = check(hull)
        return verdict.sound, [self._worded(violation) for violation in verdict.violations]

    def _worded(self, violation: Violation) -> str:
        places = [
            f"{group}: {', '.join(labels)}"
            for group, sliders in self.groups.items()
            if (labels := [s.label for s in sliders if _parameter(s.name) in violation.parameters])
        ]
        return f"{violation.fault} ({'; '.join(places)})"
