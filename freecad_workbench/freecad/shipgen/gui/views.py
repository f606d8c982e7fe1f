"""Results in place, on our objects in the 3D view."""

from pathlib import Path
from typing import Any

import FreeCADGui
import numpy as np
from shipgen_addon import messages
from shipgen_addon.results import Measured

from ..features import Surface, is_ours
from ..properties import users_units
from . import scenery

ICONS = Path(__file__).with_name("icons")
_BLUE, _DARK, _AMBER = (0.1, 0.45, 0.9), (0.1, 0.1, 0.1), (0.75, 0.35, 0.0)
_SHOWN = ("Drag", "Mass", "GM", "Trim", "Heel")


class AfloatView:
    def __init__(self, view: Any) -> None:
        view.addProperty(
            "App::PropertyBool",
            "ShowResults",
            "Display Options",
            "The water, B, G and the figures",
        )
        view.ShowResults, view.Proxy = True, self
        view.Deviation = 0.2  # per cent; coarser facets would show, and finer ones slow each edit

    def attach(self, view: Any) -> None:
        self.marks = scenery.graft(lambda: view.RootNode)

    def dumps(self) -> None:
        return None

    def loads(self, _: object) -> None:
        return None

    def getIcon(self) -> str:
        return str(ICONS / "ShipGen.svg")

    def doubleClicked(self, view: Any) -> bool:
        if is_ours(view.Object, Surface):
            FreeCADGui.runCommand("ShipGen_MovePoles")
        return is_ours(view.Object, Surface)

    def updateData(self, obj: Any, name: str) -> None:
        if name == "Warnings":  # the last of the results to be set
            self.draw(obj.ViewObject)

    def onChanged(self, view: Any, name: str) -> None:
        if name in ("Visibility", "ShowResults"):
            self.draw(view)

    def draw(self, view: Any) -> None:
        if not hasattr(self, "marks"):
            return
        self.marks.removeAllChildren()
        obj = view.Object
        if not (view.Visibility and getattr(view, "ShowResults", False) and is_ours(obj)):
            return
        try:
            found = obj.Proxy.measured or (obj.Displacement.Value and obj.Proxy.measure(obj))
        except messages.FAULTS:
            return
        if found:
            scenery.replace(self.marks, _marks(found, bool(obj.Warnings)))


def _marks(found: Measured, warned: bool) -> list[Any]:
    rows = [row for row in found.in_units(users_units()).rows if row.label in _SHOWN]
    words = [f"{row.label} {row.text}".replace("°", " deg") for row in rows]  # the font is ASCII
    below = 2 * found.marks["B"] - found.marks["label"]  # the lines of a label run downwards
    return [
        scenery.faces(found.water_plane, np.array([[0, 1, 2, 3]]), _BLUE, transparency=0.8),
        scenery.lines(found.lines["waterline"], _BLUE),
        scenery.label(below, words, _AMBER if warned else _DARK),
        scenery.dots(np.array([found.marks[name] for name in "BG"]), _DARK),
        *(scenery.label(found.marks[name], [name], _DARK) for name in "BG"),
    ]
