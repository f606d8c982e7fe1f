"""The toolbar and menu. Each command gathers its inputs, and calls `freecad.shipgen`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import FreeCAD
import FreeCADGui
from freecad import shipgen
from PySide import QtWidgets
from shipgen_addon import messages, settings

from shipgen_core.errors import ShipGenError, UnsettledBow

from .learned import ModelPanel
from .widgets import pixmap, working


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    tip: str
    act: Callable[..., object]
    needs_selection: bool = True

    def GetResources(self) -> dict[str, str]:
        icon = Path(__file__).with_name("icons") / f"{self.name}.svg"
        return {"MenuText": self.text, "ToolTip": self.tip, "Pixmap": str(icon)}

    def IsActive(self) -> bool:
        chosen = not self.needs_selection or FreeCADGui.Selection.getSelection()
        return bool(chosen) and not FreeCADGui.Control.activeDialog()

    def Activated(self) -> None:
        with working():
            self.act(*FreeCADGui.Selection.getSelection()[: int(self.needs_selection)])


def ask_path(title: str, pattern: str, saving: bool) -> str:
    """From a file dialog, which asks before a file is replaced."""
    dialog = QtWidgets.QFileDialog(FreeCADGui.getMainWindow(), title, "", pattern)
    if saving:
        dialog.setAcceptMode(QtWidgets.QFileDialog.AcceptSave)

        def use(chosen: str) -> None:
            dialog.setDefaultSuffix(chosen.rpartition(".")[2].rstrip(")"))

        use(dialog.nameFilters()[0])
        dialog.filterSelected.connect(use)
    return dialog.selectedFiles()[0] if dialog.exec_() else ""


def _generate(like: Any = None) -> None:
    from ..features import parameters_of
    from .generator import Generator

    if like:
        parameters_of(like)
    FreeCADGui.Control.showDialog(Generator(like))


def _sample() -> None:
    document = FreeCAD.ActiveDocument or FreeCAD.newDocument()
    FreeCADGui.Control.showDialog(
        ModelPanel(document, "Sample shapes", settings.CLOUD, partial(shipgen.sample, document))
    )


def _morph(_: Any) -> None:
    ends = FreeCADGui.Selection.getSelection()
    FreeCADGui.Control.showDialog(
        ModelPanel(ends[0].Document, "Morph two", (settings.MORPH,), partial(shipgen.morph, ends))
    )


def _move_poles(obj: Any) -> None:
    from ..features import Surface, is_ours
    from .poles import PoleEditor

    if not is_ours(obj, Surface):
        raise ShipGenError("select a hull surface; To NURBS Solid makes one of any hull")
    FreeCADGui.Control.showDialog(PoleEditor(obj))


def _plots(obj: Any) -> None:
    curves = shipgen.plots(obj)
    dialog = QtWidgets.QDialog(
        FreeCADGui.getMainWindow(), windowTitle=obj.Label, objectName="ShipGenPlots"
    )
    layout = QtWidgets.QHBoxLayout(dialog)
    for svg in curves.values():
        layout.addWidget(QtWidgets.QLabel(pixmap=pixmap(svg)))
    dialog.show()


def ask_bow(fault: UnsettledBow) -> str:
    question = f"{messages.sentence(fault.cause)}.\nAlong its own axes, the bow points towards:"
    bow, answered = QtWidgets.QInputDialog.getItem(
        FreeCADGui.getMainWindow(), "Bow", question, settings.BOW.choices[1:], editable=False
    )
    if not answered:
        raise ShipGenError("cancelled")
    return bow


def _with_bow(act: Callable[..., Any], *arguments: Any) -> Any:
    """The user is asked for the bow, if the shape cannot say."""
    try:
        return act(*arguments)
    except UnsettledBow as fault:
        return act(*arguments, bow=ask_bow(fault))


def _evaluate(obj: Any) -> None:
    _with_bow(shipgen.make_analysis, obj)


def _convert(to: str, obj: Any) -> None:
    made = _with_bow(shipgen.convert, obj, to)
    FreeCADGui.getMainWindow().statusBar().showMessage(getattr(made, "Fit", ""), 15_000)


def _load() -> None:
    if path := ask_path("Load hulls", "*.csv *.npy *.nurbs", saving=False):
        shipgen.load(FreeCAD.ActiveDocument or FreeCAD.newDocument(), path)


def _save(_: Any) -> None:
    if path := ask_path("Save hulls", "Parameters (*.csv);;Surface (*.nurbs)", saving=True):
        shipgen.save(FreeCADGui.Selection.getSelection(), path, overwrite=True)


def _write(kind: str, pattern: str, obj: Any) -> None:
    if path := ask_path(f"Write the {kind}", pattern, saving=True):
        shipgen.write(obj, kind, path, overwrite=True)


def _call(name: str) -> Callable[[Any], object]:
    return lambda obj: getattr(shipgen, name)(obj)


_GROUPS = (
    (
        Command("Generate", "Generate Hulls", "Design hulls to a brief", _generate, False),
        Command("MoreLike", "More Like This", "Design variations on the selected hull", _generate),
        Command(
            "Repair", "Repair Hull", "Mend the rules that the parameters break", _call("repair")
        ),
        Command(
            "Sample",
            "Sample Shapes",
            "Draw shapes from a model that learned from meshes",
            _sample,
            False,
        ),
        Command("Morph", "Morph Two", "Go between or beyond the two selected hulls", _morph),
    ),
    (
        Command(
            "Evaluate",
            "Evaluate",
            "Measure any solid, mesh, Group or Link as a hull",
            _evaluate,
        ),
        Command("Plots", "Plots", "Resistance, sectional areas and stability", _plots),
        Command("Table", "Hydrostatic Table", "As a spreadsheet", _call("hydrostatic_table")),
    ),
    (
        Command("ToPoints", "To Points", "Spread points over the selection", _call("make_points")),
        Command(
            "ToSolid",
            "To NURBS Solid",
            "A solid whose poles can be moved",
            partial(_convert, "solid"),
        ),
        Command(
            "ToFaces",
            "To NURBS Surfaces",
            "Faces whose poles can be moved",
            partial(_convert, "faces"),
        ),
        Command("ToMesh", "To Mesh", "A closed mesh of the selection", partial(_convert, "mesh")),
        Command(
            "ToHull", "To Parametric Hull", "The nearest 45 parameters", partial(_convert, "hull")
        ),
        Command("MovePoles", "Move Poles", "Edit a surface's control points", _move_poles),
    ),
    (
        Command(
            "LinesPlan", "Lines Plan", "Section curves and a TechDraw page", _call("lines_plan")
        ),
        Command(
            "Offsets", "Offsets", "Write the table of offsets", partial(_write, "offsets", "*.csv")
        ),
        Command(
            "Report",
            "Report",
            "Write all the figures and drawings",
            partial(_write, "report", "*.html"),
        ),
        Command(
            "Load", "Load Hulls", "From a Ship-D CSV file, or a surface from Blender", _load, False
        ),
        Command("Save", "Save Hulls", "Parameters as Ship-D CSV, or a surface for Blender", _save),
    ),
)


def register() -> list[str]:
    """The commands' names, in toolbar order."""
    names = []
    for group in _GROUPS:
        for command in group:
            names.append(f"ShipGen_{command.name}")
            FreeCADGui.addCommand(names[-1], command)
        names.append("Separator")
    return names[:-1]
