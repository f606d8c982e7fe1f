"""The task panel in which a surface's poles are dragged, while its lines and figures follow."""

from functools import partial
from typing import Any

import FreeCAD
import numpy as np
from PySide import QtCore, QtWidgets
from shipgen_addon import drawing, messages, poles
from shipgen_addon.settings import Setting

from shipgen_core.geometry.arrays import Array

from .. import assemblies, features, shapes
from . import scenery
from .panels import Panel, view_of
from .widgets import Field, Mouse, form

_NET = 0.95, 0.6, 0.1
_CHOSEN = 0.85, 0.1, 0.1
_STATIONS = 0.1, 0.15, 0.2
_COMB = 0.6, 0.2, 0.7
_REACH = 20  # pixels from a pole within which a click takes it
_QUADS = 4000
_PAUSE = 400  # ms without a change, after which the solid is rebuilt
_HINT = "Drag a pole in the view, or click it and type."


def _choice(name: str, label: str, help: str, choices: tuple[str, ...]) -> Field:
    return Field(Setting(name, label, "choice", choices[0], help, choices=choices))


class PoleEditor(Panel):
    """The whole edit is one step to undo."""

    def __init__(self, obj: Any) -> None:
        self.obj = obj
        self.grab: tuple[Array, Array] | None = None  # the poles and the pointer as a drag began
        x = self.net[..., 0]
        self.stations = np.linspace(x.min(), x.max(), drawing.LINES["stations"][1] + 1)[1:-1]
        self.form = self._form()
        self.view = view_of(obj.Document)
        self.scene = scenery.graft(lambda: obj.ViewObject.RootNode)
        self.mouse = Mouse(self.view, self.press, self.drag, self.let_go)
        self.redraw = QtCore.QTimer(singleShot=True, interval=0, timeout=self.draw)
        self.rebuild = QtCore.QTimer(singleShot=True, interval=_PAUSE, timeout=self.recompute)
        super().__init__(obj.Document)
        self.choose()

    def _form(self) -> Any:
        self.reach = _choice("reach", "Move", "One pole, or its row or column", poles.REACH)
        self.direction = _choice(
            "direction", "Drag", "Across the view, or along an axis", tuple(poles.DIRECTIONS)
        )
        rows, columns, _ = self.net.shape
        self.place = [
            Field(Setting("row", "Row", "whole", rows // 2, "From the keel", 0, rows - 1)),
            Field(
                Setting("column", "Column", "whole", columns // 2, "From the stern", 0, columns - 1)
            ),
        ]
        self.axes = [
            Field(Setting(axis, axis, "length", 0.0, "Of the chosen pole", -1e4, 1e4))
            for axis in "xyz"
        ]
        self.reach.on_change(self.choose)
        for field in self.place:
            field.on_change(self.choose)
        for axis, field in enumerate(self.axes):
            field.widget.setProperty("singleStep", float(np.ptp(self.net[..., 2])) * 10)
            field.on_change(partial(self.type, axis))
        page = form("Move poles", [self.reach, self.direction, *self.place, *self.axes])
        self.figures = QtWidgets.QLabel(wordWrap=True, textFormat=QtCore.Qt.PlainText)
        page.layout().insertRow(0, QtWidgets.QLabel(_HINT))
        page.layout().addRow(self.figures)
        return page

    @property
    def net(self) -> Array:
        return features.Surface.poles(self.obj)

    @property
    def chosen(self) -> poles.Pole:
        return self.place[0].value, self.place[1].value

    def _ray(self, spot: tuple[int, int]) -> Array:
        """(2, 3) points under the pointer, in the surface's own axes."""
        back = assemblies.world_placement(self.obj).inverse().toMatrix()
        return shapes.moved(shapes.array(self.view.projectPointToLine(*spot)), back)

    def spots(self) -> Array:
        """(poles, 2) pixels."""
        place = assemblies.world_placement(self.obj)
        return np.array([self.view.getPointOnViewport(place.multVec(p)) for p in self.obj.Poles])

    def press(self, spot: tuple[int, int]) -> bool:
        gaps = np.linalg.norm(self.spots() - spot, axis=1)
        if gaps.min() > _REACH:
            return False
        start = self.net
        # Seen end on, poles hide each other: the one that is chosen already keeps its place.
        if gaps.reshape(start.shape[:2])[self.chosen] > gaps.min():
            self.place[0].value, self.place[1].value = divmod(int(gaps.argmin()), start.shape[1])
        pole = start[self.chosen]
        self.grab = start, pole + poles.dragged(pole, self._ray(spot), self.direction.value)
        return True

    def drag(self, spot: tuple[int, int]) -> None:
        if self.grab:
            start, held = self.grab
            self._move(start, poles.dragged(held, self._ray(spot), self.direction.value))

    def let_go(self) -> None:
        self.grab = None
        self.rebuild.start()

    def type(self, axis: int) -> None:
        start = self.net
        self._move(start, np.eye(3)[axis] * (self.axes[axis].value - start[self.chosen][axis]))
        self.rebuild.start()

    def _move(self, start: Array, step: Array) -> None:
        if not FreeCAD.getActiveTransaction():  # at the first move, and again after an Undo
            FreeCAD.setActiveTransaction("Move poles", True)
        self.obj.Poles = shapes.vectors(poles.shifted(start, self.chosen, self.reach.value, step))

    def choose(self) -> None:
        self.redraw.start()

    def recompute(self) -> None:
        if not self.grab and not self.obj.Thickness.Value:  # a shell takes seconds, so waits for OK
            self.document.recompute()

    def draw(self) -> None:
        net = self.net
        for field, value in zip(self.axes, net[self.chosen], strict=True):
            if self.grab or not field.widget.hasFocus():
                field.show(value)
        surface = features.Surface.surface(self.obj)
        row, column = self.chosen
        nodes = [scenery.lines(polygon[None], _NET) for polygon in (net[row], net[:, column])]
        stations = drawing.cut(surface.mesh(_QUADS), 0, self.stations)
        nodes.append(scenery.lines(stations[stations[..., 1].min(axis=1) >= 0], _STATIONS))
        for teeth in poles.combs(surface, self.chosen):
            nodes += [scenery.lines(teeth, _COMB, 1), scenery.lines(teeth[None, :, 1], _COMB)]
        nodes.append(scenery.dots(net, _NET, 4))
        nodes.append(scenery.dots(net[poles.chosen(self.chosen, self.reach.value)], _CHOSEN))
        scenery.replace(self.scene, nodes)
        try:
            rows = self.obj.Proxy.measure(self.obj).rows
            self.figures.setText("\n".join(f"{row.label}: {row.text}" for row in rows))
        except messages.FAULTS as fault:
            self.figures.setText(messages.sentence(fault))

    def slotChangedObject(self, obj: Any, name: str) -> None:
        if name == "Poles" and obj == self.obj:  # by a drag, by typing, or by Undo
            self.redraw.start()

    def slotDeletedObject(self, obj: Any) -> None:
        if obj == self.obj:
            self.close()

    def release(self) -> None:
        self.redraw.stop()
        self.rebuild.stop()
        self.mouse.release()
        self.scene.removeAllChildren()
        FreeCAD.closeActiveTransaction()

    def accept(self) -> bool:
        if self.is_open:
            self.document.recompute()
        return self.close()

    def reject(self) -> bool:
        if self.is_open:
            FreeCAD.closeActiveTransaction(True)
            self.obj.touch()
            self.document.recompute()
        return self.close()
