"""The panels' settings, each declared once, and the core's requests that they amount to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from shipgen_core.analysis.condition import Condition
from shipgen_core.analysis.water import KNOT, WATERS
from shipgen_core.design.brief import Brief, presets
from shipgen_core.errors import ShipGenError
from shipgen_core.forms.spaces import DEFAULT_FORM
from shipgen_core.options import options_of

Values = Mapping[str, Any]
Kind = Literal["length", "volume", "number", "share", "whole", "switch", "choice"]
ANY, CUSTOM = "any", "custom"
_EITHER = (ANY, "yes", "no")
_CURVE = tuple(step / 20 for step in range(8, 28))  # a hull's drag curve, over its speed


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


def _open(name: str, label: str, kind: Kind = "length") -> Setting:
    """A part of the brief that zero leaves open."""
    option = options_of(Brief)[name]
    words = option.help.partition(" (default")[0]
    high = option.range[1] if option.range else 1
    return Setting(
        name, label, kind, 0.0, f"{words[0].upper()}{words[1:]}; 0 leaves it open", high=high
    )


def _choice(name: str, label: str, help: str, choices: tuple[str, ...] = _EITHER) -> Setting:
    return Setting(name, label, "choice", choices[0], help, choices=choices)


def _weight(name: str, label: str, help: str) -> Setting:
    return Setting(
        name, label, "share", 0.0, f"{help}. Under a brief, drag always counts too", high=1
    )


PRESET = _choice("preset", "Preset", "A brief to start from", (CUSTOM, *presets()))
WATER = _choice("water", "Water", "The water, at 15 °C", tuple(WATERS))
BRIEF = {
    "Brief": (
        _open("length", "Length"),
        _open("beam", "Beam"),
        _open("depth", "Depth"),
        _open("draft", "Draft"),
        _open("volume", "Volume", "volume"),
        Setting(
            "speed", "Speed, kn", "number", 0.0, "Design speed in knots; 0 is Fn 0.25", high=380
        ),
        Setting("count", "Hulls", "whole", 8, "How many hulls", 1, 500),
        Setting(
            "seed", "Seed", "whole", 1, "The same seed and brief give the same hulls", 0, 2**31 - 1
        ),
    ),
    "Objectives": (
        _weight("specific_drag", "Low drag", "Favour low resistance for the weight"),
        _weight("max_box", "Cargo room", "Favour a large box inside"),
        _weight("curvature", "Easy plating", "Favour little double curvature"),
        _weight("area_full", "Little plating", "Favour a small area of shell"),
    ),
    "Advanced": (
        Setting(
            "top_speed",
            "Top speed, kn",
            "number",
            0.0,
            "Design for every speed up to this",
            high=380,
        ),
        _open("lwl", "Waterline length"),
        _open("bwl", "Waterline beam"),
        _open("block", "Block coefficient", "share"),
        _open("prismatic", "Prismatic coefficient", "share"),
        Setting("use_lcb", "Set the LCB", "switch", False, "Place the centre of buoyancy"),
        Setting(
            "lcb",
            "LCB, %",
            "number",
            0.0,
            "Per cent of the waterline, forward of its middle",
            -25,
            25,
        ),
        _open("kg", "KG"),
        Setting("gm", "Least GM", "length", 0.0, "At the design draft; 0 is the usual", high=1000),
        _choice("bow_bulb", "Bow bulb", "Whether it has one"),
        _choice("stern_bulb", "Stern bulb", "Whether it has one"),
        _choice("transom", "Transom", "A broad transom, or a pointed stern"),
        _choice("bilge", "Bilge", "A round bilge or a hard chine", (ANY, "round", "chine")),
        *(
            Setting(
                f"box_{size}",
                f"Box {size}",
                "length",
                0.0,
                "Of a box that must fit inside, up to the deck",
                high=1000,
            )
            for size in ("length", "breadth", "height")
        ),
        WATER,
    ),
}
GENERATE = tuple(setting for group in BRIEF.values() for setting in group)
CONDITION = (
    Setting(
        "draft",
        "Draft",
        "length",
        0.0,
        "Above the keel line; 0 is the design draft, or half the depth",
        high=1e4,
    ),
    Setting("speed", "Speed, kn", "number", 0.0, "In knots; 0 is Fn 0.25", high=380),
    Setting(
        "kg",
        "KG",
        "length",
        0.0,
        "Centre of gravity above the keel; 0 is 0.55 of the depth",
        high=1e4,
    ),
    WATER,
)
CLOUD = (
    Setting("shapes", "Shapes", "whole", 6, "How many shapes", 1, 500),
    Setting("shape_seed", "Seed", "whole", 1, "The same seed gives the same shapes", 0, 2**31 - 1),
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
    return values | {k: _EITHER[2 - v] if isinstance(v, bool) else v for k, v in brief.items()}


def request_of(given: Values) -> dict[str, Any]:
    """The keywords of a `Request`. Settings that are not given have their defaults."""
    v = defaults(GENERATE) | dict(given)
    keywords = {name: v[name] for name in ("count", "seed", "water")}
    numbers = (
        "length",
        "beam",
        "depth",
        "draft",
        "volume",
        "lwl",
        "bwl",
        "block",
        "prismatic",
        "kg",
        "gm",
    )
    keywords |= {name: v[name] for name in numbers if v[name]}
    keywords |= {
        name: v[name] == "yes" for name in ("bow_bulb", "stern_bulb", "transom") if v[name] != ANY
    }
    box = [v[f"box_{size}"] for size in ("length", "breadth", "height")]
    optional = {
        "speed": [KNOT * v[name] for name in ("speed", "top_speed") if v[name]],
        "favour": {s.name: v[s.name] for s in BRIEF["Objectives"] if v[s.name]},
        "box": box if any(box) else None,
        "bilge": v["bilge"] != ANY and v["bilge"],
    }
    keywords |= {name: value for name, value in optional.items() if value}
    return keywords | ({"lcb": v["lcb"]} if v["use_lcb"] else {})


def condition_of(
    given: Values, length: float, draft: float | None, curves: bool = False
) -> Condition:
    """For a hull of this length, whose usual draft is given unless it has a design draft."""
    v = defaults(CONDITION) | dict(given)
    speed = KNOT * v["speed"] or 0.25 * (9.81 * length) ** 0.5
    speeds = [speed, *(min(share * speed, 200) for share in _CURVE)]
    kg = v["kg"] or None
    return Condition(
        v["draft"] or draft, kg=kg, water=v["water"], speeds=speeds, outlines=True, curves=curves
    )
