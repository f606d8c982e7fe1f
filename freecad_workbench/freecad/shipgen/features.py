"""The document objects. Their module, class and property names are part of the file format."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import FreeCAD
import numpy as np
from shipgen_addon import hulls, messages, results, settings

from shipgen_core.analysis.water import KNOT
from shipgen_core.errors import ShipGenError
from shipgen_core.forms import hulls as forms
from shipgen_core.forms.spaces import DEFAULT_FORM as FORM
from shipgen_core.geometry.arrays import Array
from shipgen_core.geometry.hull import Hull as CoreHull
from shipgen_core.geometry.net import Net
from shipgen_core.geometry.net_surface import NetSurface

from . import shapes
from .shapes import MM

FORMAT = 1
_READ_ONLY, _HIDDEN, _OUTPUT = 1, 4, 8
# Each property's name and kind, and its value in FreeCAD's mm, kg and s for one of our units.
_CONDITION = {
    "draft": ("Draft", "Length", MM),
    "speed": ("Speed", "Speed", KNOT * MM),
    "kg": ("KG", "Length", MM),
}
RESULTS = {
    "displacement": ("Displacement", "Mass", 1000.0, "Mass of the water displaced"),
    "volume": ("DisplacedVolume", "Volume", MM**3, "Volume under the waterline"),
    "wetted_area": ("WettedArea", "Area", MM**2, "Area under the waterline"),
    "drag": ("Drag", "Force", MM, "Calm-water resistance of the bare hull at the speed"),
    "power": ("Power", "Power", MM**2, "Effective power at the speed"),
    "lcb": ("LCB", "Distance", MM, "Centre of buoyancy, along x from the object's origin"),
    "gm": ("GM", "Distance", MM, "Metacentric height"),
}


@contextmanager
def one_step(document: Any, name: str) -> Iterator[None]:
    """One step to undo, which leaves no new object behind if it fails."""
    before = set(document.Objects)
    document.openTransaction(name)
    try:
        yield
        document.recompute()
    except BaseException:
        document.abortTransaction()
        for obj in set(document.Objects) - before:
            document.removeObject(obj.Name)
        raise
    document.commitTransaction()


def _unit(parameter: str) -> float:
    return MM if parameter in FORM.lengths else 1


def _value(obj: Any, name: str) -> float:
    value = getattr(obj, name)
    return float(getattr(value, "Value", value))


def condition_of(obj: Any) -> dict[str, Any]:
    return {key: _value(obj, name) / size for key, (name, _, size) in _CONDITION.items()} | {
        "water": obj.Water
    }


def set_condition(obj: Any, values: Mapping[str, Any]) -> None:
    for key, value in values.items():
        if key == "water":
            obj.Water = value
        else:
            setattr(obj, _CONDITION[key][0], float(value * _CONDITION[key][2]))


class Afloat:
    """Anything with a condition and results. All of its state is in properties."""

    measured: results.Measured | None = None  # as of the last recompute

    def __init__(self, obj: Any) -> None:
        self._add(obj, "Integer", "ShipGenFormat", "Base", "Version of these properties", _HIDDEN)
        for setting in settings.CONDITION:
            name, kind, _ = _CONDITION.get(setting.name, ("Water", "Enumeration", 0))
            self._add(
                obj,
                kind,
                name,
                "Condition",
                setting.help.replace("In knots; ", "Through the water; "),
            )
        for name, kind, _, help in (
            *RESULTS.values(),
            ("Warnings", "StringList", 0, "What to bear in mind"),
        ):
            self._add(obj, kind, name, "Results", help, _READ_ONLY | _OUTPUT)
        obj.Water, obj.ShipGenFormat, obj.Proxy = list(settings.WATER.choices), FORMAT, self
        if FreeCAD.GuiUp:
            from .gui.views import AfloatView

            AfloatView(obj.ViewObject)

    @staticmethod
    def _add(obj: Any, kind: str, name: str, group: str, help: str, flags: int = 0) -> None:
        obj.addProperty(f"App::Property{kind}", name, group, help, flags)

    def dumps(self) -> None:
        return None

    def loads(self, _: object) -> None:
        return None

    def hull(self, obj: Any) -> CoreHull:
        raise NotImplementedError

    def build(self, obj: Any) -> None:
        """Set the object's shape."""

    def design_draft(self, obj: Any) -> float | None:
        return None

    def measure(self, obj: Any, curves: bool = False) -> results.Measured:
        return results.measure(self.hull(obj), condition_of(obj), self.design_draft(obj), curves)

    def execute(self, obj: Any) -> None:
        self.measured, notes = None, []
        try:
            if obj.ShipGenFormat > FORMAT:
                raise ShipGenError("it was made by a later ShipGen; update the workbench")
            self.build(obj)
            self.measured = self.measure(obj)
            notes = [note for row in self.measured.rows for note in row.warnings]
        except ShipGenError as fault:
            notes = [messages.sentence(fault)]
            raise FreeCAD.Base.FreeCADError(notes[0]) from None
        finally:  # an invalid object shows no old figures
            for key, (name, _, size, _) in RESULTS.items():
                setattr(obj, name, self.measured.figures[key] * size if self.measured else 0.0)
            obj.Warnings = notes


class Hull(Afloat):
    """A solid, from the 45 parameters."""

    def __init__(self, obj: Any, parameters: Array) -> None:
        for number, (group, members) in enumerate(settings.SHAPE.items(), 1):
            for s in members:
                kind = {"switch": "Bool", "length": "Length"}.get(
                    s.kind, "Angle" if s.name in FORM.angles else "Float"
                )
                self._add(obj, kind, s.name, f"Shape {number}: {group}", f"{s.label}. {s.help}")
        super().__init__(obj)
        self.assign(obj, parameters)

    @staticmethod
    def assign(obj: Any, parameters: Array) -> None:
        for name, value in zip(FORM.names, parameters.tolist(), strict=True):
            setattr(obj, name, bool(value) if name in FORM.switches else value * _unit(name))

    @staticmethod
    def parameters(obj: Any) -> Array:
        return np.array([_value(obj, name) / _unit(name) for name in FORM.names])

    def onChanged(self, obj: Any, name: str) -> None:
        if (
            name in FORM.switches
            and "Restore" not in obj.State
            and getattr(obj, name)
            and obj.Shape.Faces
        ):
            now = self.parameters(obj)
            if ((sized := hulls.changed(now, name, 1)) != now).any():
                self.assign(obj, sized)

    def hull(self, obj: Any) -> CoreHull:
        sound, faults = hulls.problems(hull := self.parameters(obj))
        if not sound:
            raise ShipGenError("; ".join(faults))
        return forms.as_hull(hull)

    def build(self, obj: Any) -> None:
        obj.Shape = shapes.solid(forms.nurbs(self.hull(obj)))


class Surface(Afloat):
    """NURBS from the poles of the port side, which a user can move."""

    def __init__(self, obj: Any, surface: NetSurface) -> None:
        self._add(
            obj,
            "VectorList",
            "Poles",
            "Surface",
            "Of the port side: rows from keel to deck, each from stern to bow",
        )
        self._add(obj, "IntegerList", "Seams", "Surface", "The rows between patches", _READ_ONLY)
        self._add(obj, "Bool", "Solid", "Surface", "A solid, or only its faces")
        super().__init__(obj)
        obj.Poles, obj.Seams, obj.Solid = (
            shapes.vectors(surface.net.points.transpose(1, 2, 0)),
            list(surface.net.seams),
            True,
        )

    @staticmethod
    def surface(obj: Any) -> NetSurface:
        if len(obj.Poles) % (obj.Seams[-1] + 1):
            raise ShipGenError("poles can be moved, but not added or removed")
        poles = shapes.array(obj.Poles).reshape(obj.Seams[-1] + 1, -1, 3)
        return NetSurface(Net(poles.transpose(2, 0, 1), tuple(obj.Seams)).untangled())

    def hull(self, obj: Any) -> CoreHull:
        return CoreHull(self.surface(obj))

    def build(self, obj: Any) -> None:
        obj.Shape = (shapes.solid if obj.Solid else shapes.shell)(self.surface(obj))


class Analysis(Afloat):
    """The figures of any solid, shell or mesh, which follow it. Its own shape is the waterline."""

    def __init__(self, obj: Any, source: Any) -> None:
        self._add(obj, "LinkGlobal", "Source", "Base", "What is measured")
        super().__init__(obj)
        obj.Source = source

    def hull(self, obj: Any) -> CoreHull:
        if obj.Source is None:
            raise ShipGenError("its source has been deleted")
        return results.faces_hull(*shapes.geometry(obj.Source), ours=heads_forward(obj.Source))

    def execute(self, obj: Any) -> None:
        super().execute(obj)
        assert self.measured is not None
        obj.Placement = shapes.frame(obj.Source)
        obj.Shape = shapes.wires(list(self.measured.lines["waterline"]))


def is_ours(obj: Any, kind: type = Afloat) -> bool:
    return isinstance(getattr(obj, "Proxy", None), kind)


def heads_forward(obj: Any) -> bool:
    """Whether we made it, so that its bow is known to point along its own +x."""
    return hasattr(obj, "ShipGenFormat")


def stamp(obj: Any) -> Any:
    """Mark a plain object as ours."""
    obj.addProperty("App::PropertyInteger", "ShipGenFormat", "Base", "", _READ_ONLY | _HIDDEN)
    obj.ShipGenFormat = FORMAT
    return obj


def parameters_of(obj: Any) -> Array:
    if not is_ours(obj, Hull):
        raise ShipGenError(messages.NO_PARAMETERS)
    return Hull.parameters(obj)


def afloat(obj: Any) -> Afloat:
    if not is_ours(obj):
        raise ShipGenError(
            "select a hull, a hull surface or an analysis; Evaluate makes one of any shape"
        )
    return obj.Proxy


def add(document: Any, kind: type[Afloat], name: str, *content: Any) -> Any:
    obj = document.addObject("Part::FeaturePython", name)
    kind(obj, *content)
    return obj
