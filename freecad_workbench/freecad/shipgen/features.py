"""The document objects. Their module, class and property names are part of the file format."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any

import FreeCAD
import numpy as np
import Part
from shipgen_addon import messages, results, settings, shaping

from shipgen_core.errors import ShipGenError
from shipgen_core.forms import hulls as forms
from shipgen_core.geometry.arrays import Array
from shipgen_core.geometry.hull import Hull as CoreHull
from shipgen_core.geometry.mesh import Mesh
from shipgen_core.geometry.net import Net
from shipgen_core.geometry.net_surface import NetSurface

from . import assemblies, conditions, properties, shapes, sliders, waiting
from .properties import FORMAT, HIDDEN, OUTPUT, READ_ONLY, derived, number, set_number

RESULTS = {
    "displacement": ("Displacement", "Mass", "Mass of the water displaced"),
    "volume": ("DisplacedVolume", "Volume", "Volume under the waterline"),
    "wetted_area": ("WettedArea", "Area", "Area under the waterline"),
    "drag": ("Drag", "Force", "Calm-water resistance of the bare hull at the speed"),
    "power": ("Power", "Power", "Effective power at the speed"),
    "lcb": ("LCB", "Distance", "Centre of buoyancy, along x from the object's origin"),
    "gm": ("GM", "Distance", "Metacentric height"),
    "trim": ("Trim", "Angle", "By the bow, as it floats"),
    "heel": ("Heel", "Angle", "To starboard, as it floats; 180° if it capsizes or floods"),
}
# Most unit schemas garble these, so the property view has them as text.
_AS_TEXT = {"drag": "Resistance", "power": "EffectivePower"}
_CAPSIZED = 180.0
_STILL = 1e-3  # of the depth: a deck that moves less has stayed where it was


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


def _invalid_input(obj: Any) -> Any:
    return next((each for each in obj.OutListRecursive if not each.isValid()), None)


class Afloat:
    """Anything with a condition and results. All of its state is in properties."""

    measured: results.Measured | None = None  # as of the last recompute

    def __init__(self, obj: Any) -> None:
        with derived(obj):
            self.add_properties(properties.stamp(obj))
        obj.Proxy = self
        if FreeCAD.GuiUp:
            from .gui.views import AfloatView

            AfloatView(obj.ViewObject)

    def add_properties(self, obj: Any) -> None:
        conditions.add(obj)
        for name, kind, help in RESULTS.values():
            properties.add(obj, kind, name, "Results", help, READ_ONLY | OUTPUT)
        for key, text in _AS_TEXT.items():
            name, _, help = RESULTS[key]
            properties.add(obj, "String", text, "Results", f"{help}: {name}", READ_ONLY | OUTPUT)
            obj.setEditorMode(name, ["ReadOnly", "Hidden"])
        properties.add(
            obj, "StringList", "Warnings", "Results", "What to bear in mind", READ_ONLY | OUTPUT
        )

    def onDocumentRestored(self, obj: Any) -> None:
        if obj.ShipGenFormat < FORMAT:
            with derived(obj):
                conditions.migrate(obj)
                self.add_properties(properties.stamp(obj))
            self.fill_in(obj)

    def fill_in(self, obj: Any) -> None:
        """Give values to the properties that an older document lacked, and keep its shape."""
        with suppress(ShipGenError):  # its next recompute will name the fault
            self.measured = self.measure(obj)
            conditions.show(obj, self.measured.in_use)
            self.show_results(obj, obj.Warnings)

    def dumps(self) -> None:
        return None

    def loads(self, _: object) -> None:
        return None

    def onChanged(self, obj: Any, name: str) -> None:
        if properties.is_users_change(obj):
            self.edited(obj, name)

    def edited(self, obj: Any, name: str) -> None:
        conditions.note_change(obj, name)

    def hull(self, obj: Any) -> CoreHull:
        raise NotImplementedError

    def baseline(self, obj: Any, hull: CoreHull) -> float:
        """Its z in the coordinates in which the hull is given."""
        return 0.0

    def measure(self, obj: Any, curves: bool = False) -> results.Measured:
        hull = self.hull(obj)
        baseline = self.baseline(obj, hull)
        found = waiting.compute(results.measure, hull, conditions.read(obj), baseline, curves)
        return found.in_units(properties.users_units())

    def update(self, obj: Any) -> results.Measured:
        """Set the object's shape, and measure it."""
        raise NotImplementedError

    def execute(self, obj: Any) -> None:
        self.measured = None
        self.notes: list[str] = []
        try:
            if obj.ShipGenFormat > FORMAT:
                raise ShipGenError("it was made by a later ShipGen; update the workbench")
            if broken := _invalid_input(obj):
                raise ShipGenError(f"it depends on {broken.Label}, which is invalid")
            self.measured = self.update(obj)
            conditions.show(obj, self.measured.in_use)
            self.notes += [note for row in self.measured.rows for note in row.warnings]
        except ShipGenError as fault:
            self.notes = [messages.sentence(fault)]
            raise FreeCAD.Base.FreeCADError(self.notes[0]) from None
        finally:
            self.show_results(obj, self.notes)

    def show_results(self, obj: Any, notes: list[str]) -> None:
        """An object that was not measured shows no old figures."""
        found = self.measured
        for key, (name, _, _) in RESULTS.items():
            set_number(obj, name, np.nan_to_num(found.figures[key], nan=_CAPSIZED) if found else 0)
        self.show_texts(obj)
        obj.Warnings = notes

    def show_texts(self, obj: Any) -> None:
        units = properties.users_units()
        for key, text in _AS_TEXT.items():
            name, kind, _ = RESULTS[key]
            value = number(obj, name)
            words = units.text(kind.lower(), value) if value else ""
            if getattr(obj, text) != words:
                setattr(obj, text, words)


class Moulded(Afloat):
    """It makes its own shape, which may be hollow."""

    built: object = None  # what the shape was last made from, so that a new condition keeps it

    def add_properties(self, obj: Any) -> None:
        help = "Of a hollow shell, inside the moulded surface and open at the deck; 0 is solid"
        properties.add(obj, "Length", "Thickness", "Shell", help)
        super().add_properties(obj)

    def onChanged(self, obj: Any, name: str) -> None:
        if name == "Shape":
            self.built = None
        super().onChanged(obj, name)

    def definition(self, obj: Any) -> object:
        """All that decides the surface, for comparison."""
        raise NotImplementedError

    def mesh(self, obj: Any) -> Mesh:
        """Of the moulded surface, which is far quicker than tessellating the solid."""
        return waiting.compute(forms.mesh, self.hull(obj))

    def whole(self, obj: Any, hull: CoreHull) -> Any:
        return shapes.solid(waiting.compute(forms.nurbs, hull))

    def update(self, obj: Any) -> results.Measured:
        thickness = number(obj, "Thickness")
        if (wanted := (self.definition(obj), thickness)) != self.built:
            hull = self.hull(obj)
            if thickness:
                obj.Shape = shapes.hollow(*waiting.compute(hull.body.shell, thickness))
            else:
                obj.Shape = self.whole(obj, hull)
            self.built = wanted
        return self.measure(obj)


class Hull(Moulded):
    """A solid, from the 45 parameters."""

    parameters = staticmethod(sliders.parameters)

    def __init__(self, obj: Any, parameters: Array) -> None:
        super().__init__(obj)
        sliders.assign(obj, parameters)

    def add_properties(self, obj: Any) -> None:
        sliders.add(obj)
        super().add_properties(obj)

    def fill_in(self, obj: Any) -> None:
        sliders.assign(obj, self.parameters(obj))
        super().fill_in(obj)

    def edited(self, obj: Any, name: str) -> None:
        sliders.note_change(obj, name)
        super().edited(obj, name)

    def definition(self, obj: Any) -> object:
        return self.parameters(obj).tolist()

    def hull(self, obj: Any) -> CoreHull:
        sound, faults = shaping.faults(hull := self.parameters(obj))
        if not sound:
            raise ShipGenError("; ".join(faults))
        return forms.as_hull(hull)

    def update(self, obj: Any) -> results.Measured:
        if obj.HoldDisplacement and obj.Moved:
            conditions.hold_mass(obj)
        for name in sliders.apply(obj):
            self.notes.append(f"{name} went only as far as the hull stays valid")
        return super().update(obj)


class Surface(Moulded):
    """NURBS from the poles of the port side, which a user can move."""

    def __init__(self, obj: Any, surface: NetSurface) -> None:
        super().__init__(obj)
        obj.Poles = shapes.vectors(surface.net.points.transpose(1, 2, 0))
        obj.Seams = list(surface.net.seams)
        obj.Solid = True

    def add_properties(self, obj: Any) -> None:
        help = "Of the port side: rows from keel to deck, each from stern to bow"
        properties.add(obj, "VectorList", "Poles", "Surface", help)
        properties.add(obj, "IntegerList", "Seams", "Surface", "Rows between patches", READ_ONLY)
        properties.add(obj, "Bool", "Solid", "Surface", "A solid, or only its faces")
        super().add_properties(obj)

    @staticmethod
    def poles(obj: Any) -> Array:
        """(rows, columns, 3), m."""
        if len(obj.Poles) % (obj.Seams[-1] + 1):
            raise ShipGenError("poles can be moved, but not added or removed")
        return shapes.array(obj.Poles).reshape(obj.Seams[-1] + 1, -1, 3)

    @staticmethod
    def surface(obj: Any) -> NetSurface:
        return NetSurface(Net(Surface.poles(obj).transpose(2, 0, 1), tuple(obj.Seams)).untangled())

    def definition(self, obj: Any) -> object:
        return self.poles(obj).tolist(), obj.Solid

    def hull(self, obj: Any) -> CoreHull:
        return CoreHull(self.surface(obj))

    def whole(self, obj: Any, hull: CoreHull) -> Any:
        return (shapes.solid if obj.Solid else shapes.shell)(self.surface(obj))


class Analysis(Afloat):
    """The figures of anything with faces, which follow it. Its own shape is the waterline."""

    def __init__(self, obj: Any, source: Any) -> None:
        super().__init__(obj)
        obj.Source = source

    def add_properties(self, obj: Any) -> None:
        properties.add(obj, "LinkGlobal", "Source", "Base", "What is measured")
        help = "Where the bow points, along the source's own axes; auto reads it from the shape"
        properties.add(obj, "Enumeration", "Bow", "Condition", help)
        obj.Bow = list(settings.BOW.choices)
        help = "Above the keel line. Draft and KG are measured from it, so a new skeg moves neither"
        properties.add(obj, "Distance", "Baseline", "Condition", help)
        help = "The heights of the keel line and the deck when it was last measured, m"
        properties.add(obj, "FloatList", "Heights", "Base", help, HIDDEN | OUTPUT)
        help = "In the world, when it was last measured"
        properties.add(obj, "Placement", "SourcePlacement", "Base", help, HIDDEN | OUTPUT)
        super().add_properties(obj)

    @staticmethod
    def source(obj: Any) -> Any:
        if obj.Source is None:
            raise ShipGenError("its source has been deleted")
        return obj.Source

    def hull(self, obj: Any) -> CoreHull:
        return faces_hull(self.source(obj), obj.Bow)

    @staticmethod
    def _heights(hull: CoreHull) -> list[float]:
        keel = float(hull.placement[2, 3])
        return [keel, keel + hull.depth]

    def baseline(self, obj: Any, hull: CoreHull) -> float:
        """It stays with the deck if only the keel has moved, and otherwise with the keel."""
        keel, deck = self._heights(hull)
        if obj.Heights and abs(deck - obj.Heights[1]) < _STILL * hull.depth:
            keel = obj.Heights[0] if self._is_tilted_as_before(obj) else keel
        return keel + number(obj, "Baseline")

    @staticmethod
    def _is_tilted_as_before(obj: Any) -> bool:
        up = FreeCAD.Vector(0, 0, 1)
        places = obj.SourcePlacement, assemblies.world_placement(obj.Source)
        before, now = (place.Rotation.inverted().multVec(up) for place in places)
        return before.isEqual(now, 1e-6)

    @staticmethod
    def _placement(obj: Any) -> Any:
        return assemblies.container_placement(obj).inverse() * assemblies.frame(obj.Source)

    def mustExecute(self, obj: Any) -> bool:
        """A Part that holds the source can move it without touching it."""
        if obj.ShipGenFormat != FORMAT or obj.Source is None:
            return False
        return not (
            obj.SourcePlacement.isSame(assemblies.world_placement(obj.Source), 1e-9)
            and obj.Placement.isSame(self._placement(obj), 1e-9)
        )

    def execute(self, obj: Any) -> None:
        obj.Shape = Part.Shape()  # an invalid one has no waterline
        super().execute(obj)

    def update(self, obj: Any) -> results.Measured:
        found = self.measure(obj)
        assert found.hull is not None
        set_number(obj, "Baseline", -found.keel)
        obj.Heights = self._heights(found.hull)
        obj.SourcePlacement = assemblies.world_placement(obj.Source)
        obj.Placement = self._placement(obj)
        obj.Shape = shapes.wires(list(found.lines["waterline"]))
        return found


def bow_of(source: Any, bow: str = settings.AUTO) -> str | None:
    """In the source's `frame`: as given, or as a hull of ours in it points, or unknown."""
    if bow != settings.AUTO:
        return bow
    if origin := assemblies.origin(source):
        x, y = origin[1][:2, 0]
        return f"{'+' if x > 0 else '-'}x" if abs(x) >= abs(y) else f"{'+' if y > 0 else '-'}y"
    return None


def faces_hull(source: Any, bow: str = settings.AUTO) -> CoreHull:
    """In the source's `frame`."""
    vertices, faces = assemblies.geometry(source)
    ours = assemblies.origin(source) is not None
    return waiting.compute(
        _hull_of_faces, vertices.tobytes(), faces.tobytes(), ours, bow_of(source, bow)
    )


@lru_cache(maxsize=2)  # a new condition, a plot or a table then costs no second reading
def _hull_of_faces(vertices: bytes, faces: bytes, ours: bool, bow: str | None) -> CoreHull:
    arrays = np.frombuffer(vertices), np.frombuffer(faces, dtype=np.intp)
    return results.faces_hull(arrays[0].reshape(-1, 3), arrays[1].reshape(-1, 3), ours, bow)


class _Watcher:
    """FreeCAD skips whatever depends on an invalid object, which would keep its old figures."""

    def slotRecomputedDocument(self, document: Any) -> None:
        for obj in filter(is_ours, document.findObjects("Part::FeaturePython")):
            if obj.isValid() and _invalid_input(obj):
                obj.recompute()
            elif not obj.isValid() and number(obj, "Displacement"):  # an expression has failed
                obj.Proxy.measured = None
                obj.Proxy.show_results(obj, [obj.getStatusString()])
            elif obj.ShipGenFormat == FORMAT:
                obj.Proxy.show_texts(obj)  # in case the unit schema has changed


def is_ours(obj: Any, kind: type = Afloat) -> bool:
    return "Proxy" in obj.PropertiesList and isinstance(obj.Proxy, kind) if obj else False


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


FreeCAD.addDocumentObserver(_Watcher())
