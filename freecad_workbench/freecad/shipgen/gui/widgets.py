"""Qt widgets for settings, plots and errors."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtGui, QtWidgets
from shipgen_addon import messages
from shipgen_addon.settings import Setting, title

from shipgen_core.errors import ShipGenError

_MM = {"length": ("mm", 1e3), "volume": ("mm^3", 1e9)}


class Field:
    """One setting's widget. Lengths and volumes are typed in the user's units, and held in ours."""

    def __init__(self, setting: Setting) -> None:
        self.setting, kind = setting, setting.kind
        if kind in _MM:
            self.widget = FreeCADGui.UiLoader().createWidget("Gui::QuantitySpinBox")
            self.widget.setProperty("unit", _MM[kind][0])
            self.widget.setProperty("minimum", setting.low * _MM[kind][1])
            self.widget.setProperty("maximum", setting.high * _MM[kind][1])
        elif kind == "choice":
            self.widget = QtWidgets.QComboBox()
            self.widget.addItems([title(choice) for choice in setting.choices])
        elif kind == "switch":
            self.widget = QtWidgets.QCheckBox()
        else:
            self.widget = QtWidgets.QSpinBox() if kind == "whole" else QtWidgets.QDoubleSpinBox()
            self.widget.setRange(setting.low, setting.high)
            self.widget.setSingleStep(0.05 if setting.high - setting.low <= 2 else 1)
        self.widget.setToolTip(setting.help)
        self.value = setting.default

    @property
    def value(self) -> Any:
        kind = self.setting.kind
        if kind in _MM:
            return self.widget.property("rawValue") / _MM[kind][1]
        if kind == "choice":
            return self.setting.choices[self.widget.currentIndex()]
        return self.widget.isChecked() if kind == "switch" else self.widget.value()

    @value.setter
    def value(self, value: Any) -> None:
        kind = self.setting.kind
        if kind in _MM:
            self.widget.setProperty("rawValue", float(value * _MM[kind][1]))
        elif kind == "choice":
            self.widget.setCurrentIndex(self.setting.choices.index(value))
        else:
            (self.widget.setChecked if kind == "switch" else self.widget.setValue)(value)


def form(heading: str, fields: list[Field]) -> Any:
    page = QtWidgets.QWidget(windowTitle=heading)
    layout = QtWidgets.QFormLayout(page)
    for field in fields:
        layout.addRow(field.setting.label, field.widget)
    return page


def pixmap(svg: str) -> Any:
    image = QtGui.QPixmap()
    image.loadFromData(svg.encode(), "SVG")
    return image


@contextmanager
def progress() -> Iterator[Callable[[Any], None]]:
    """Shows a job's progress in a dialog, whose button cancels it."""
    dialog = QtWidgets.QProgressDialog("Starting", "Cancel", 0, 100, FreeCADGui.getMainWindow())
    dialog.setWindowModality(QtCore.Qt.WindowModal)
    dialog.setMinimumDuration(300)

    def show(step: Any) -> None:
        dialog.setLabelText(step.stage)
        dialog.setValue(int(99 * step.done / step.total))
        if dialog.wasCanceled():
            raise ShipGenError("cancelled")

    try:
        yield show
    finally:
        dialog.reset()


@contextmanager
def reporting() -> Iterator[None]:
    """A fault that a user can put right becomes one message."""
    try:
        yield
    except messages.FAULTS as fault:
        FreeCAD.Console.PrintError(f"ShipGen: {messages.sentence(fault)}\n")
        FreeCADGui.getMainWindow().statusBar().showMessage(messages.sentence(fault), 15_000)
