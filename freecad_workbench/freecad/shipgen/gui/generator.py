"""The task panel that designs hulls, and lets the user choose among them."""

import json
from typing import Any

import FreeCAD
import numpy as np
from PySide import QtCore, QtWidgets
from shipgen_addon import hulls, messages, settings
from shipgen_addon.results import HEADINGS, Measured
from shipgen_addon.runner import Runner

from shipgen_core.forms.hulls import quad_mesh
from shipgen_core.report import plots

from .. import designs, properties
from . import scenery
from .panels import Panel, view_of
from .widgets import Field, form, pixmap, working

_BRIEF = "ShipGenBrief"  # the key in the document's Meta
_PREVIEW = 0.5, 0.7, 0.9
_ROWS = 8  # candidates that show at once
_WIDTH, _HEIGHT = 350, 440  # pixels


class _Cell(QtWidgets.QTableWidgetItem):
    """Sorts by its number."""

    def __init__(self, text: str, number: float, row: int) -> None:
        super().__init__(text)
        self.number, self.candidate = number, row

    def __lt__(self, other: "_Cell") -> bool:
        return self.number < other.number


class Generator(Panel):
    """With a hull to be `like`, it makes variations on it. The document keeps the last brief."""

    def __init__(self, like: Any = None) -> None:
        super().__init__(FreeCAD.ActiveDocument or FreeCAD.newDocument())
        self.like = like and designs.likeness(like)
        self.view = view_of(self.document)
        self.scene = scenery.graft(self.view.getSceneGraph)
        self.runner: Runner[hulls.Batch] | None = None
        self.candidates: list[hulls.Candidate] = []
        self.glimpse = None
        self.timer = QtCore.QTimer(timeout=self.step)
        self.fields = {s.name: Field(s) for s in (settings.PRESET, *settings.GENERATE)}
        if not like:
            self.recall()
        self.fields["preset"].on_change(self.use_preset)
        self.form = self._form()
        if like:
            self.start()

    def _form(self) -> Any:
        groups = {
            name: [self.fields[s.name] for s in group] for name, group in settings.BRIEF.items()
        }
        groups["Brief"].insert(0, self.fields["preset"])
        if self.like:
            groups = {"Variations": [self.fields["count"], self.fields["seed"]]}
        self.tabs = QtWidgets.QTabWidget(minimumWidth=_WIDTH, minimumHeight=_HEIGHT)
        for name, fields in groups.items():
            scroller = QtWidgets.QScrollArea(widgetResizable=True)
            scroller.setWidget(form(name, fields))
            self.tabs.addTab(scroller, name)
        self.tabs.addTab(self._results(), "Hulls")
        self.button = QtWidgets.QPushButton("Generate")
        self.button.clicked.connect(lambda: self.stop() if self.runner else self.start())
        self.bar = QtWidgets.QProgressBar()
        self.note = QtWidgets.QLabel(wordWrap=True, textFormat=QtCore.Qt.PlainText)
        page = QtWidgets.QWidget(windowTitle="More like this" if self.like else "Generate hulls")
        layout = QtWidgets.QGridLayout(page)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.button, 0, 0)
        layout.addWidget(self.bar, 0, 1)
        layout.addWidget(self.tabs, 1, 0, 1, 2)
        layout.addWidget(self.note, 2, 0, 1, 2)  # last, so that a long one moves nothing
        return page

    def _results(self) -> Any:
        self.table = QtWidgets.QTableWidget(0, 1 + len(HEADINGS))
        self.table.setHorizontalHeaderLabels(["Hull", *HEADINGS.values()])
        self.table.horizontalHeader().setSectionResizeMode(QtWidgets.QHeaderView.Stretch)
        self.table.setSelectionBehavior(QtWidgets.QAbstractItemView.SelectRows)
        self.table.setEditTriggers(QtWidgets.QAbstractItemView.NoEditTriggers)
        self.table.itemSelectionChanged.connect(
            lambda: self.preview(next((c.parameters for c in self.chosen()), None))
        )
        rows = self.table.verticalHeader()
        rows.hide()
        rows.setMinimumSectionSize(0)
        rows.setDefaultSectionSize(self.table.fontMetrics().height() + 6)
        self.table.setMinimumHeight((_ROWS + 2) * rows.defaultSectionSize())  # with the headings
        self.plot = QtWidgets.QLabel(alignment=QtCore.Qt.AlignCenter)
        page = QtWidgets.QWidget()
        layout = QtWidgets.QVBoxLayout(page)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.table)
        layout.addWidget(self.plot)
        return page

    def recall(self) -> None:
        for name, value in json.loads(self.document.Meta.get(_BRIEF, "{}")).items():
            field = self.fields.get(name)
            if field and (field.setting.kind != "choice" or value in field.setting.choices):
                field.value = value

    def remember(self) -> None:
        if not self.like:
            brief = {name: field.value for name, field in self.fields.items()}
            self.document.Meta = self.document.Meta | {_BRIEF: json.dumps(brief)}

    def use_preset(self) -> None:
        if (preset := self.fields["preset"].value) != settings.CUSTOM:
            for name, value in settings.preset_values(preset).items():
                self.fields[name].value = value

    def start(self) -> None:
        values = {s.name: self.fields[s.name].value for s in settings.GENERATE}
        self.remember()
        self.runner = Runner(
            hulls.more_like(*self.like, values["count"], values["seed"])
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
            found = Measured(candidate.evaluation, np.eye(4)).in_units(properties.users_units())
            cells = [
                (str(row), row),
                *((found.brief[name], found.figures[name]) for name in HEADINGS),
            ]
            for column, (text, number) in enumerate(cells):
                self.table.setItem(row, column, _Cell(text, number, row))
        self.table.setSortingEnabled(True)
        self.table.sortByColumn(0, QtCore.Qt.AscendingOrder)
        self.table.selectRow(0)
        self.tabs.setCurrentIndex(self.tabs.count() - 1)
        plot = pixmap(plots.trade_off([c.evaluation for c in candidates])[0])
        width = min(plot.width(), self.tabs.width() - 10)  # or the panel would outgrow its dock
        size = QtCore.QSize(width, _HEIGHT - self.table.minimumHeight() - 40)
        self.plot.setPixmap(
            plot.scaled(size, QtCore.Qt.KeepAspectRatio, QtCore.Qt.SmoothTransformation)
        )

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
            self.scene.addChild(scenery.faces(mesh.vertices + [0, y, 0], mesh.faces, _PREVIEW))
            if first and not self.document.Objects:
                self.view.setCameraOrientation(FreeCAD.Rotation(35, 0, 65).Q)
                self.view.fitAll(1.6)  # the task panel may lie over the view

    def accept(self) -> bool:
        """Add the chosen hulls; or, if there are none to choose from yet, generate them."""
        if not self.is_open:
            return True
        if not self.candidates:
            if not self.runner:
                self.start()
            return False
        self.remember()
        chosen = self.chosen()
        self.close()
        if chosen:
            with working():
                designs.add_candidates(self.document, chosen)
        return True

    def release(self) -> None:
        self.stop()
        self.preview(None)
