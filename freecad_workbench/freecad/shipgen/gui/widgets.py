"""Qt widgets for settings, plots and errors."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from typing import Any

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtGui, QtWidgets
from shipgen_addon import messages
from shipgen_addon.settings import Setting, title

from shipgen_core.errors import ShipGenError
from shipgen_core.jobs import Job, Progress, Result, finish

from .. import waiting

_POLL = 0.015  # s
_PATIENCE = 0.5  # s before progress is shown
_MM = {"length": ("mm", 1e3), "volume": ("mm^3", 1e9)}


def freecad_widget(kind: str) -> Any:
    """One of FreeCAD's own widgets.

    The wrapper that its loader returns outlives the widget, and PySide 6.11 then crashes when the
    address is used again. So that is dropped, for one that PySide makes itself.
    """
    holder = QtWidgets.QWidget()
    FreeCADGui.UiLoader().createWidget(kind, holder)
    (widget,) = holder.children()
    widget.setParent(None)
    return widget


class Field:
    """One setting's widget. Lengths and volumes are typed in the user's units, and held in ours."""

    def __init__(self, setting: Setting) -> None:
        self.setting, kind = setting, setting.kind
        if kind in _MM:
            self.widget = freecad_widget("Gui::QuantitySpinBox")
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

    def show(self, value: Any) -> None:
        """Set it without that counting as a change."""
        self.widget.blockSignals(True)
        self.value = value
        self.widget.blockSignals(False)

    def on_change(self, act: Callable[[], object]) -> None:
        signals = {
            "choice": "currentIndexChanged(int)",
            "switch": "toggled(bool)",
            "whole": "valueChanged(int)",
        }
        signal = QtCore.SIGNAL(signals.get(self.setting.kind, "valueChanged(double)"))
        QtCore.QObject.connect(self.widget, signal, lambda _: act())


class Mouse(QtCore.QObject):
    """Drags with the left button in a 3D view, in its pixels. A drag that `press` accepts is kept
    from FreeCAD, which would turn the view or select.
    """

    def __init__(
        self,
        view: Any,
        press: Callable[[tuple[int, int]], bool],
        drag: Callable[[tuple[int, int]], None],
        let_go: Callable[[], None],
    ) -> None:
        super().__init__()
        self._press, self._drag, self._let_go = press, drag, let_go
        self._held = False
        graphics = view.graphicsView()  # named, since its viewport's wrapper dies with its own
        graphics.viewport().installEventFilter(self)

    def eventFilter(self, widget: Any, event: Any) -> bool:
        kind = event.type()
        if kind == QtCore.QEvent.MouseButtonPress and event.buttons() == QtCore.Qt.LeftButton:
            self._held = not event.modifiers() and self._press(self._spot(widget, event))
        elif kind == QtCore.QEvent.MouseMove and self._held:
            self._drag(self._spot(widget, event))
        elif kind == QtCore.QEvent.MouseButtonRelease and self._held:
            self._held = False
            self._let_go()
            return True
        else:
            return False
        return self._held

    @staticmethod
    def _spot(widget: Any, event: Any) -> tuple[int, int]:
        ratio = widget.devicePixelRatioF()
        return round(ratio * event.pos().x()), round(ratio * (widget.height() - event.pos().y()))

    def release(self) -> None:
        self.deleteLater()  # Qt then drops the filter, even if the view has gone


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


def _wait(dialog: Any, started: float, job: Job[Result]) -> Result:
    """Run a job on another thread, while this one keeps the window alive."""
    latest, cancelled = Progress("Starting", 0, 1), False

    def note(step: Progress) -> None:
        nonlocal latest
        latest = step
        if cancelled:
            raise ShipGenError("cancelled")

    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(finish, job, note)
        while not wait([outcome], _POLL).done:
            cancelled = dialog.wasCanceled()
            if time.perf_counter() - started > _PATIENCE and not cancelled:
                dialog.setLabelText(latest.stage)
                dialog.setValue(int(99 * latest.done / latest.total))
                dialog.show()
            # Only the modal dialog keeps the user from changing the document meanwhile.
            events = QtCore.QEventLoop
            QtWidgets.QApplication.processEvents(
                events.AllEvents if dialog.isVisible() else events.ExcludeUserInputEvents
            )
    return outcome.result()


@contextmanager
def working() -> Iterator[None]:
    """Long computations show their progress, and a fault that a user can mend is one message."""
    window = FreeCADGui.getMainWindow()
    dialog = QtWidgets.QProgressDialog("Starting", "Cancel", 0, 100, window)
    dialog.setWindowModality(QtCore.Qt.ApplicationModal)
    dialog.reset()  # or it would show itself after a while
    before = waiting.waiter.set(partial(_wait, dialog, time.perf_counter()))
    try:
        yield
    except messages.FAULTS as fault:
        FreeCAD.Console.PrintError(f"ShipGen: {messages.sentence(fault)}\n")
        window.statusBar().showMessage(messages.sentence(fault), 15_000)
    finally:
        waiting.waiter.reset(before)
        dialog.reset()
        dialog.deleteLater()
