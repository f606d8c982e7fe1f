"""The task panel that moves a surface's poles, while its figures follow."""

from typing import Any

import FreeCAD
import FreeCADGui
import numpy as np
from PySide import QtCore, QtWidgets
from shipgen_addon.settings import Setting

from .. import shapes
from . import scenery
from .widgets import Field, form

_NET, _CHOSEN = (0.3, 0.3, 0.3), (0.85, 0.1, 0.1)


class PoleEditor:
    """The whole edit is one step to undo."""

    def __init__(self, obj: Any) -> None:
        self.obj, rows = obj, obj.Seams[-1] + 1
        self.shape = rows, len(obj.Poles) // rows
        self.place = [
            Field(Setting(name, name.title(), "whole", count // 2, help, 0, count - 1))
            for name, count, help in zip(
                ("row", "column"), self.shape, ("From the keel", "From the stern"), strict=True
            )
        ]
        self.axes = [
            Field(Setting(axis, axis, "length", 0.0, "Of the chosen pole", -1e4, 1e4))
            for axis in "xyz"
        ]
        self.form, self.figures = form("Move poles", self.place + self.axes), QtWidgets.QLabel()
        self.form.layout().addRow(QtWidgets.QLabel("Click near a pole in the view to choose it."))
        self.form.layout().addRow(self.figures)
        self.net = scenery.graft(lambda: obj.ViewObject.RootNode)
        self.view = FreeCADGui.ActiveDocument.ActiveView
        obj.Document.openTransaction("Move poles")
        self.choose()
        for field in self.place:
            field.widget.valueChanged.connect(self.choose)
        for field in self.axes:
            field.widget.setProperty("singleStep", float(np.ptp(self.poles[..., 2])) * 10)
            QtCore.QObject.connect(field.widget, QtCore.SIGNAL("valueChanged(double)"), self.move)
        self.clicks = self.view.addEventCallback("SoMouseButtonEvent", self.click)

    @property
    def poles(self) -> np.ndarray:
        return shapes.array(self.obj.Poles).reshape(*self.shape, 3)

    @property
    def chosen(self) -> tuple[int, ...]:
        return tuple(field.value for field in self.place)

    def click(self, event: dict[str, Any]) -> None:
        if (event["Button"], event["State"]) == ("BUTTON1", "DOWN"):
            spots = [
                self.view.getPointOnViewport(self.obj.Placement.multVec(pole))
                for pole in self.obj.Poles
            ]
            gaps = np.linalg.norm(np.subtract(spots, event["Position"]), axis=1)
            if gaps.min() < 20:
                for field, index in zip(
                    self.place, divmod(int(gaps.argmin()), self.shape[1]), strict=True
                ):
                    field.value = index

    def choose(self, *_: object) -> None:
        for field, value in zip(self.axes, self.poles[self.chosen], strict=True):
            field.widget.blockSignals(True)
            field.value = value
            field.widget.blockSignals(False)
        self.draw()

    def move(self, _: float) -> None:
        poles = self.poles
        poles[self.chosen] = [field.value for field in self.axes]
        self.obj.Poles = shapes.vectors(poles)
        self.obj.Document.recompute()
        self.draw()

    def draw(self) -> None:
        poles, found = self.poles, self.obj.Proxy.measured
        self.net.removeAllChildren()
        for node in (scenery.lines(poles, _NET), scenery.lines(poles.transpose(1, 0, 2), _NET)):
            self.net.addChild(node)
        self.net.addChild(scenery.label(poles[self.chosen], [""], _CHOSEN, dot=True))
        self.figures.setText(
            "\n".join([f"{r.label}: {r.text}" for r in found.rows] if found else self.obj.Warnings)
        )

    def _close(self, end: Any) -> bool:
        self.view.removeEventCallback("SoMouseButtonEvent", self.clicks)
        self.net.removeAllChildren()
        end()
        self.obj.touch()
        FreeCAD.ActiveDocument.recompute()
        FreeCADGui.Control.closeDialog()
        return True

    def accept(self) -> bool:
        return self._close(self.obj.Document.commitTransaction)

    def reject(self) -> bool:
        return self._close(self.obj.Document.abortTransaction)
