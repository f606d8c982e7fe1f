"""The task panel that designs hulls, and lets the user choose among them."""

from typing import Any

import FreeCAD
import FreeCADGui
import numpy as np
from PySide import QtCore, QtWidgets
from shipgen_addon import hulls, messages, settings
from shipgen_addon.results import Measured
from shipgen_addon.runner import Runner

from shipgen_core.forms.hulls import quad_mesh
from shipgen_core.report import plots

from .. import designs, features
from . import scenery
from .widgets import Field, form, pixmap, reporting

_COLUMNS = {"drag": "Drag", "power": "Power", "displacement": "Mass", "gm": "GM"}


class _Cell(QtWidgets.QTableWidgetItem):
    """Sorts by its number."""

    def __init__(self, text: str, number: float, row: int) -> None:
        super().__init__(text)
        self.number, self.candidate = number, row

    def __lt__(self, other: "_Cell") -> bool:
        return self.number < other.number


class Generator:
    """With a hull to be `like`, it makes variations on it."""

    def __init__(self, like: Any = None) -> None:
        self.like, self.document = like, FreeCAD.ActiveDocument or FreeCAD.newDocument()
        self.view = FreeCADGui.getDocument(self.document.Name).mdiViewsOfType(
            "Gui::View3DInventor"
        )[0]
        self.scene = scenery.graft(self.view.getSceneGraph)
        self.runner: Runner[hulls.Batch] | None = None
        self.candidates: list[hulls.Candidate] = []
        self.glimpse = None
        self.fields = {s.name: Field(s) for s in (settings.PRESET, *settings.GENERATE)}
        groups = {
            name: [self.fields[s.name] for s in group] for name, group in settings.BRIEF.items()
        }
        groups["Brief"].insert(0, self.fields["preset"])
        self.fields["preset"].widget.currentIndexChanged.connect(self.use_preset)
        tabs = QtWidgets.QTabWidget(windowTitle="Brief")
        for name, fields in ({"Variations": groups["Brief"][-2:]} if like else groups).items():
            scroller = QtWidgets.QScrollArea(widgetResizable=True)
            scroller.setWidget(form(name, fields))
            tabs.addTab(scroller, name)
        tabs.setMinimumHeight(120 if like else 330)
        self.form, self.timer = [tabs, self._results()], QtCore.QTimer()
        self.timer.timeout.connect(self.step)
        if like:
            self.start()

    def _results(self) -> Any:
        page = QtWidgets.QWidget(windowTitle="Candidates")
        self.button, self.bar = QtWidgets.QPushButton("Generate"), QtWidgets.QProgressBar()
        self.note, self.plot = QtWidgets.QLabel(wordWrap=True), QtWidgets.QLabel()
        self.note.setTextFormat(QtCore.Qt.PlainText)
        self.table = QtWidgets.QTableWidget(0, 1 + len(_COLUMNS))
        self.table.setHorizontalHeaderLabels(["Hull", *_COLUMNS.values()])
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setSectionResizeMode(QtWidgets.QHeaderView.Stretch)
        self.table.setSelectionBehavior(QtWidgets.QAbstractItemView.SelectRows)
        self.table.setEditTriggers(QtWidgets.QAbstractItemView.NoEditTriggers)
        self.table.itemSelectionChanged.connect(
            lambda: self.preview(next((c.parameters for c in self.chosen()), None))
        )
        self.button.clicked.connect(lambda: self.stop() if self.runner else self.start())
        layout = QtWidgets.QVBoxLayout(page)
        for widget in (self.button, self.bar, self.note, self.table, self.plot):
            layout.addWidget(widget)
        return page

    def use_preset(self) -> None:
        if (preset := self.fields["preset"].value) != settings.CUSTOM:
            for name, value in settings.preset_values(preset).items():
                self.fields[name].value = value

    def start(self) -> None:
        values = {s.name: self.fields[s.name].value for s in settings.GENERATE}
        if self.like:
            like = features.parameters_of(self.like), features.condition_of(self.like)
        self.runner = Runner(
            hulls.more_like(*like, values["count"], values["seed"])
            if self.like
            else hulls.generate(values)
        )
        self.button.setText("Cancel")
        self.timer.start(0)

    def stop(self, note: object = "") -> None:
        self.timer.stop()
        if self.runner:
            self.runner.cancel()
        self.runner = None
        self.button.setText("Generate")
        self.bar.reset()
        self.note.setText(messages.sentence(note))

    def step(self) -> None:
        if not (runner := self.runner):
            return
        try:
            ended = runner.step()
        except Exception as fault:
            self.stop(fault)
            if not isinstance(fault, messages.FAULTS):
                raise
            return
        self.bar.setValue(round(100 * runner.share))
        if ended:
            self.stop(runner.result.shortfall or "select the hulls to add, and press OK")
            self.show(runner.result.candidates)
        elif runner.preview is not None and runner.preview is not self.glimpse:
            self.preview(runner.preview)

    def show(self, candidates: list[hulls.Candidate]) -> None:
        self.table.setSortingEnabled(False)
        self.table.setRowCount(0)
        self.table.setRowCount(len(candidates))
        self.candidates = candidates
        for row, candidate in enumerate(candidates):
            found = Measured(candidate.evaluation, np.eye(4))
            cells = [
                (str(row), row),
                *((found.brief[name], found.figures[name]) for name in _COLUMNS),
            ]
            for column, (text, number) in enumerate(cells):
                self.table.setItem(row, column, _Cell(text, number, row))
        self.table.setSortingEnabled(True)
        self.table.sortByColumn(0, QtCore.Qt.AscendingOrder)
        self.table.selectRow(0)
        plot = pixmap(plots.trade_off([c.evaluation for c in candidates])[0])
        width = min(plot.width(), self.table.width())  # or the panel would outgrow its dock
        self.plot.setPixmap(plot.scaledToWidth(width, QtCore.Qt.SmoothTransformation))

    def chosen(self) -> list[hulls.Candidate]:
        rows = sorted(
            self.table.item(index.row(), 0).candidate
            for index in self.table.selectionModel().selectedRows()
        )
        return [self.candidates[row] for row in rows]

    def preview(self, hull: Any) -> None:
        """Show a hull where it would go, without touching the document."""
        first, self.glimpse = self.glimpse is None, hull
        self.scene.removeAllChildren()
        if hull is not None:
            mesh, y = quad_mesh(hull, 2500), designs.berths(self.document, [hull])[0]
            self.scene.addChild(scenery.solid(mesh.vertices + [0, y, 0], mesh.faces))
            if first and not self.document.Objects:
                self.view.setCameraOrientation(FreeCAD.Rotation(35, 0, 65).Q)
                self.view.fitAll(1.6)  # the task panel may lie over the view

    def accept(self) -> bool:
        chosen = self.chosen()
        self.reject()
        if chosen:
            with reporting():
                designs.add_candidates(self.document, chosen)
        return True

    def reject(self) -> bool:
        self.stop()
        self.preview(None)
        FreeCADGui.Control.closeDialog()
        return True
