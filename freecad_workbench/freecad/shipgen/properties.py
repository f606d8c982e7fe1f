"""Properties, which FreeCAD holds in mm, kg and s, read and written in our units."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import FreeCAD
from shipgen_addon.units import IMPERIAL, METRIC, Units

from shipgen_core.analysis.water import KNOT

from .shapes import MM

FORMAT = 2
READ_ONLY, HIDDEN, OUTPUT = 1, 4, 8
# One m, m², m³, t, N, W or knot, in each type of property.
_SIZES = {
    "Length": MM,
    "Distance": MM,
    "Area": MM**2,
    "Volume": MM**3,
    "Mass": 1000.0,
    "Force": MM,
    "Power": MM**2,
    "Speed": KNOT * MM,
}
_writing: list[Any] = []


def add(obj: Any, kind: str, name: str, group: str, help: str, flags: int = 0) -> None:
    """Unless it is there already, as when an older document is brought up to date."""
    if name not in obj.PropertiesList:
        obj.addProperty(f"App::Property{kind}", name, group, help, flags)
    obj.setDocumentationOfProperty(name, help)


def _size(obj: Any, name: str) -> float:
    return _SIZES.get(obj.getTypeIdOfProperty(name).removeprefix("App::Property"), 1.0)


def number(obj: Any, name: str) -> float:
    value = getattr(obj, name)
    return float(getattr(value, "Value", value)) / _size(obj, name)


def set_number(obj: Any, name: str, value: float) -> None:
    setattr(obj, name, float(value) * _size(obj, name))


def driven(obj: Any) -> list[str]:
    """The properties that expressions set."""
    return [path.lstrip(".") for path, _ in obj.ExpressionEngine]


@contextmanager
def derived(obj: Any) -> Iterator[None]:
    """What is written meanwhile follows from other properties, and is not the user's choice."""
    _writing.append(obj)
    try:
        yield
    finally:
        _writing.pop()


def is_users_change(obj: Any) -> bool:
    replaying = "Restore" in obj.State or obj.Document.Restoring or obj.Document.Transacting
    return not replaying and obj not in _writing


def stamp(obj: Any) -> Any:
    """Mark an object as ours."""
    add(obj, "Integer", "ShipGenFormat", "Base", "Version of these properties", HIDDEN)
    obj.ShipGenFormat = FORMAT
    return obj


def is_stamped(obj: Any) -> bool:
    """Whether we made it, so that its bow is known to point along its own +x."""
    return "ShipGenFormat" in obj.PropertiesList


def users_units() -> Units:
    """Imperial if the unit schema gives a metre in inches, feet or yards."""
    _, size, _ = FreeCAD.Units.Quantity(MM, FreeCAD.Units.Length).getUserPreferred()
    return METRIC if size in (1, 10, MM) else IMPERIAL
