"""Runs every command in FreeCAD's window, and leaves screenshots and ship.FCStd."""

import os
import sys
import traceback
from pathlib import Path

import FreeCAD
import FreeCADGui as Gui
from PySide import QtCore, QtWidgets

window, used = Gui.getMainWindow(), set()


def shot(name, widget=window):
    yield 600
    widget.grab().save(f"{name}.png")


def run(name, *selection):
    Gui.Selection.clearSelection()
    for obj in selection:
        Gui.Selection.addSelection(obj)
    used.add(f"ShipGen_{name}")
    Gui.runCommand(f"ShipGen_{name}")
    Gui.Selection.clearSelection()


def button(text):
    return next(
        b
        for b in window.findChildren(QtWidgets.QPushButton)
        if b.isVisible() and b.text().replace("&", "") == text
    )


def candidates():
    table = next(t for t in window.findChildren(QtWidgets.QTableWidget) if t.isVisible())
    while not table.rowCount():
        yield 50
    return table


def script():
    window.setGeometry(0, 0, 1500, 1150)
    FreeCAD.Units.setSchema(9)  # metres
    Gui.activateWorkbench("ShipGenWorkbench")
    from freecad.shipgen.gui import commands

    run("Generate")
    yield 500
    document = FreeCAD.ActiveDocument
    presets = next(c for c in window.findChildren(QtWidgets.QComboBox) if c.findText("Trawler") > 0)
    presets.setCurrentText("Trawler")
    start = button("Generate")
    start.click()
    yield 100
    start.click()  # it reads Cancel meanwhile
    assert start.text() == "Generate"
    start.click()
    table = yield from candidates()
    assert table.rowCount() == 8 and not document.Objects
    yield from shot("generate")
    button("OK").click()
    yield 300
    hull = document.Hull
    assert abs(hull.DisplacedVolume.Value / 360e9 - 1) < 0.002 and document.UndoCount == 1
    Gui.Selection.addSelection(hull)
    Gui.SendMsgToActiveView("ViewFit")
    yield from shot("hull")

    run("MoreLike", hull)
    yield 300
    yield from candidates()
    button("OK").click()
    yield 300
    hull.Ls = 0.95
    document.recompute()
    run("Repair", hull)
    assert hull.isValid() and len(document.Objects) == 2
    run("Plots", hull)
    plots = window.findChild(QtWidgets.QDialog, "ShipGenPlots")
    yield from shot("plots", plots)
    plots.close()

    for name, source in (
        ("Evaluate", "Hull"),
        ("Table", "Hull"),
        ("ToPoints", "Hull001"),
        ("ToSolid", "Points"),
        ("ToFaces", "Hull001"),
        ("ToMesh", "Hull001"),
        ("ToHull", "Points"),
    ):
        steps = document.UndoCount
        run(name, document.getObject(source))
        assert document.UndoCount == steps + 1 and all(obj.isValid() for obj in document.Objects), (
            name
        )
    for obj in document.Objects:
        obj.Visibility = obj.Name in ("Surface", "Deviation")
    Gui.SendMsgToActiveView("ViewFit")
    volume, steps = document.Surface.DisplacedVolume.Value, document.UndoCount
    run("MovePoles", document.Surface)
    yield 300
    y = [
        w
        for w in window.findChildren(QtWidgets.QAbstractSpinBox)
        if w.isVisible() and "chosen" in w.toolTip()
    ][1]
    y.setProperty("rawValue", y.property("rawValue") + 1500)
    yield from shot("poles")
    button("OK").click()
    assert document.Surface.DisplacedVolume.Value > volume and document.UndoCount == steps + 1

    for obj in document.Objects:
        obj.Visibility = False
    run("Sample")
    yield 300
    button("OK").click()
    yield 300
    run("Morph", *document.Objects[-2:])
    yield 300
    button("Apply").click()
    yield from shot("shapes")
    button("Cancel").click()
    assert document.UndoCount == steps + 3 and document.Objects[-1].Mesh.isSolid()

    count = len(document.Objects)
    for name, file in (
        ("Offsets", "o.csv"),
        ("Report", "r.html"),
        ("Save", "h.csv"),
        ("Load", "h.csv"),
    ):
        commands.ask_path = lambda *_, file=file, **__: file
        run(name, hull)
        assert Path(file).exists()
    run("Repair", document.Points)  # the wrong kind of object
    assert (
        len(document.Objects) == count + 1
        and "Select a hull" in window.statusBar().currentMessage()
    )
    run("LinesPlan", hull)
    document.LinesPlan.ViewObject.doubleClicked()
    yield from shot("lines")
    assert used == {name for name in Gui.listCommands() if name.startswith("ShipGen_")}
    document.Surface.Visibility = True
    document.saveAs(str(Path("ship.FCStd").resolve()))
    FreeCAD.closeDocument(document.Name)
    assert FreeCAD.openDocument("ship.FCStd").Surface.ViewObject.Proxy.marks.getNumChildren() > 0


def step(steps):
    try:
        QtCore.QTimer.singleShot(next(steps), lambda: step(steps))
    except StopIteration:
        os._exit(0)
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
        os._exit(1)


QtCore.QTimer.singleShot(500, lambda: step(script()))
