"""The panels' settings, each declared once, and the core's requests that they amount to."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from shipgen_core.analysis.design_condition import DesignCondition
from shipgen_core.analysis.water import KNOT, WATERS
from shipgen_core.design.brief import presets
from shipgen_core.design.request import Request
from shipgen_core.errors import ShipGenError
from shipgen_core.forms.spaces import DEFAULT_FORM
from shipgen_core.options import options_of
from shipgen_core.reconstruct.reading import Reading

from .messages import sentence

Values = Mapping[str, Any]
Kind = Literal["length", "volume", "mass", "number", "share", "whole", "switch", "choice"]
ANY, AUTO, CUSTOM = "any", "auto", "custom"
MOST_HULLS = 500  # made or loaded at once
_GREATEST_SEED = 2**31 - 1  # that a host's integer holds
_KINDS: dict[str, Kind] = {"m": "length", "m³": "volume", "t": "mass"}
_WORDS: dict[Any, str] = {None: ANY, True: "yes", False: "no"}
_BOX = ("length", "breadth", "height")


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    kind: Kind
    default: Any
    help: str
    low: float = 0
    high: float = 1e9
    choices: tuple[str, ...] = ()


def _declared(source: type, name: str, label: str, zero: str = "", **changes: Any) -> Setting:
    """From the core's option of that name. `zero` says what a number left at 0 means."""
    option = options_of(source)[name]
    words, _, default = option.help.partition(" (default: ")
    help = sentence(words)
    if option.range is None:
        choices = tuple(_WORDS.get(choice, choice) for choice in option.choices)
        first = ANY if ANY in choices else choices[0]
        setting = Setting(
            name, label, "choice", first, help, choices=tuple(dict.fromkeys((first, *choices)))
        )
    else:
        low, high = option.range
        kind = _KINDS.get(
            option.unit, "whole" if option.whole else "share" if high == 1 else "number"
        )
        help += zero and f"; 0 {zero.format(default=default.removesuffix(')'))}"
        setting = Setting(name, label, kind, 0.0, help, min(low, 0), high)
    return replace(setting, **changes)


def _open(name: str, label: str, **changes: Any) -> Setting:
    """A part of the brief that zero leaves open."""
    return _declared(Request, name, label, "leaves it open", **changes)


def _own(name: str, label: str, **changes: Any) -> Setting:
    """A part of a hull's condition that zero leaves to its default."""
    return _declared(DesignCondition, name, label, "for the default, {default}", **changes)


def _weight(name: str, label: str, help: str) -> Setting:
    return Setting(
        name, label, "share", 0.0, f"{help}. Under a brief, drag always counts too", high=1
    )


def _box(size: str) -> Setting:
    help = "Of a box that must fit inside, up to the deck"
    return Setting(f"box_{size}", f"Box {size}", "length", 0.0, help, high=1000)


PRESET = Setting(
    "preset", "Preset", "choice", CUSTOM, "A brief to start from", choices=(CUSTOM, *presets())
)
WATER = _declared(DesignCondition, "water", "Water")
_SPEED = _own("speed", "Speed, kn")
BRIEF = {
    "Brief": (
        _open("length", "Length"),
        _open("beam", "Beam"),
        _open("depth", "Depth"),
        _open("draft", "Draft"),
        _open("volume", "Volume"),
        _SPEED,
        _declared(Request, "count", "Hulls", default=8, low=1, high=MOST_HULLS),
        _declared(Request, "seed", "Seed", default=1, high=_GREATEST_SEED),
    ),
    "Objectives": (
        _weight("specific_drag", "Low drag", "Favour low resistance for the weight"),
        _weight("max_box", "Cargo room", "Favour a large box inside"),
        _weight("curvature", "Easy plating", "Favour little double curvature"),
        _weight("area_full", "Little plating", "Favour a small area of shell"),
    ),
    "Advanced": (
        replace(
            _SPEED,
            name="top_speed",
            label="Top speed, kn",
            help="Design for every speed up to this",
        ),
        _open("lwl", "Waterline length"),
        _open("bwl", "Waterline beam"),
        _open("block", "Block coefficient"),
        _open("prismatic", "Prismatic coefficient"),
        Setting("use_lcb", "Set the LCB", "switch", False, "Place the centre of buoyancy"),
        _declared(Request, "lcb", "LCB, %"),
        _open("kg", "KG", low=0),
        _declared(Request, "gm", "Least GM", help="At the design draft; 0 is the usual"),
        _declared(Request, "bow_bulb", "Bow bulb"),
        _declared(Request, "stern_bulb", "Stern bulb"),
        _declared(Request, "transom", "Transom"),
        _declared(Request, "bilge", "Bilge"),
        *map(_box, _BOX),
        WATER,
    ),
}
GENERATE = tuple(setting for group in BRIEF.values() for setting in group)
CONDITION = (_own("draft", "Draft", low=0), _SPEED, _own("kg", "KG"), WATER)
LOAD = (
    _own("mass", "Mass"),
    _declared(DesignCondition, "lcg", "LCG"),
    _declared(DesignCondition, "tcg", "TCG"),
)
BOW = _declared(Reading, "bow", "Bow", default=AUTO, choices=(AUTO, "+x", "-x", "+y", "-y"))
CLOUD = (
    Setting("shapes", "Shapes", "whole", 6, "How many shapes", 1, MOST_HULLS),
    Setting(
        "shape_seed", "Seed", "whole", 1, "The same seed gives the same shapes", 0, _GREATEST_SEED
    ),
    Setting(
        "shape_length", "Length", "length", 0.0, "0 is that of the model's own shapes", high=1000
    ),
)
MORPH = Setting("share", "λ", "number", 0.5, "0 is the first shape, and 1 the second", -0.5, 1.5)
MODEL_HELP = "A file from `shipgen cloud train` or `shipgen improve`; empty for the shipped hulls"


def _parameter(name: str, label: str) -> Setting:
    parameter = DEFAULT_FORM.parameters[DEFAULT_FORM.names.index(name)]
    help = f"{name}: {parameter.meaning}"
    if name in DEFAULT_FORM.lengths:
        return Setting(name, label, "length", 0, help, 0.1, 1000)
    kind: Kind = "switch" if name in DEFAULT_FORM.switches else "number"
    return Setting(name, label, kind, 0, help, parameter.low, parameter.high)


# For these, `low` and `high` are only what is usual.
SHAPE = {
    group: tuple(_parameter(name, label) for name, label in labels.items())
    for group, labels in DEFAULT_FORM.groups.items()
}


def title(choice: str) -> str:
    if choice in BOW.choices[1:]:
        return choice.upper()
    return choice.replace("-", " ").replace("_", " ").capitalize()


def defaults(settings: tuple[Setting, ...]) -> dict[str, Any]:
    return {setting.name: setting.default for setting in settings}


def preset_values(name: str) -> dict[str, Any]:
    """Every setting of the brief, but not the count and seed."""
    values = {k: v for k, v in defaults(GENERATE).items() if k not in ("count", "seed")}
    if name not in presets():
        raise ShipGenError(f"there is no preset {name!r}; choose from {', '.join(presets())}")
    brief = presets()[name]
    if isinstance(brief["speed"], list):
        brief["speed"], brief["top_speed"] = brief["speed"]
    if "displacement" in brief:
        brief["volume"] = 1000 * brief.pop("displacement") / WATERS["sea"].density
    return values | {k: _WORDS[v] if isinstance(v, bool) else v for k, v in brief.items()}


def request_of(given: Values) -> dict[str, Any]:
    """The keywords of a `Request`. Settings that are not given have their defaults."""
    v = defaults(GENERATE) | dict(given)
    chosen = {word: choice for choice, word in _WORDS.items()}
    keywords = {
        s.name: chosen.get(v[s.name], v[s.name]) if s.kind == "choice" else v[s.name]
        for s in GENERATE
        if s.name in options_of(Request) and (v[s.name] or s.kind == "whole")
    }
    keywords["lcb"] = v["lcb"] if v["use_lcb"] else None
    box = [v[f"box_{size}"] for size in _BOX]
    optional = {
        "speed": [KNOT * v[name] for name in ("speed", "top_speed") if v[name]],
        "favour": {s.name: v[s.name] for s in BRIEF["Objectives"] if v[s.name]},
        "box": box if any(box) else None,
    }
    return keywords | {name: value for name, value in optional.items() if value}


def condition_of(given: Values) -> DesignCondition:
    """From settings of CONDITION and LOAD. Zero is the default, except for the LCG."""
    own = {name: given[name] for name in options_of(DesignCondition) if name in given}
    return DesignCondition(**{name: v for name, v in own.items() if v or name == "lcg"})
