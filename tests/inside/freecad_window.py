"""Runs every command in FreeCAD's window, and leaves screenshots and ship.FCStd."""

import os
import sys
import traceback
from pathlib import Path

import FreeCAD
import FreeCADGui as Gui
from PySide import QtCore, QtGui, QtWidgets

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


def shown(kind):
    return [widget for widget in window.findChildren(kind) if widget.isVisible()]


def field(help):
    return next(w for w in shown(QtWidgets.QWidget) if w.toolTip().startswith(help))


def candidates():
    while not shown(QtWidgets.QTableWidget):
        yield 50
    yield 200
    return shown(QtWidgets.QTableWidget)[0]


def drag(view, start, shift):
    """With the left button, in the view's pixels."""
    graphics = view.graphicsView()
    port, events = graphics.viewport(), QtCore.QEvent
    left, none = QtCore.Qt.LeftButton, QtCore.Qt.NoButton
    for kind, share, changed, held in (
        (events.MouseButtonPress, 0, left, left),
        (events.MouseMove, 0.5, none, left),
        (events.MouseMove, 1, none, left),
        (events.MouseButtonRelease, 1, left, none),
    ):
        x, y = (at + share * step for at, step in zip(start, shift, strict=True))
        spot = QtCore.QPointF(x, port.height() - y)
        event = QtGui.QMouseEvent(kind, spot, spot, changed, held, QtCore.Qt.NoModifier)
        QtWidgets.QApplication.sendEvent(port, event)
        yield 50


def move_poles(surface):
    document, view = surface.Document, Gui.ActiveDocument.ActiveView
    view.setCameraOrientation(FreeCAD.Rotation(140, 0, 65).Q)
    yield 800
    view.fitAll(0.9)
    rows = surface.Seams[-1] + 1
    columns = len(surface.Poles) // rows
    index = rows // 2 * columns + columns // 2
    start, volume, steps = surface.Poles, surface.DisplacedVolume.Value, document.UndoCount
    yield 800

    def spot():
        return view.getPointOnViewport(surface.Placement.multVec(surface.Poles[index]))

    def moved():
        return [i for i, pole in enumerate(surface.Poles) if (pole - start[i]).Length > 1e-6]

    run("MovePoles", surface)
    yield 300
    x, y = spot()
    yield from drag(view, (x, y), (12, -8))
    assert moved() == [index] and abs(spot()[0] - x - 12) + abs(spot()[1] - y + 8) <= 3
    button("Cancel").click()
    assert not moved() and document.UndoCount == steps
    yield 300

    run("MovePoles", surface)
    yield 300
    across = [w for w in shown(QtWidgets.QAbstractSpinBox) if "chosen" in w.toolTip()][1]
    across.setProperty("rawValue", across.property("rawValue") + 200)
    assert moved() == [index]
    field("One pole").setCurrentText("Row")
    field("Across the view").setCurrentText("Along y")
    yield from drag(view, spot(), (3, -2))
    assert {i // columns for i in moved()} == {rows // 2} and len(moved()) >= columns - 2
    yield 600  # until the solid has been rebuilt
    yield from shot("poles")
    button("OK").click()
    assert surface.DisplacedVolume.Value > volume and document.UndoCount == steps + 1


def script():
    window.setGeometry(0, 0, 1500, 1000)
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
    field("Overall").setProperty("rawValue", 29_000.0)
    button("OK").click()  # with nothing to choose from yet, it generates
    table = yield from candidates()
    assert table.rowCount() == 8 and not document.Objects
    last = table.visualItemRect(table.item(7, 0))
    assert table.viewport().visibleRegion().contains(last.bottomLeft())
    yield from shot("generate")
    button("OK").click()
    yield 300
    hull = document.Hull
    assert abs(hull.DisplacedVolume.Value / 360e9 - 1) < 0.002 and document.UndoCount == 1
    hull.LCG, hull.TCG = hull.LCG.Value - 600, -60
    document.recompute()
    Gui.Selection.addSelection(hull)
    Gui.ActiveDocument.ActiveView.setCameraOrientation(FreeCAD.Rotation(25, 0, 78).Q)
    yield 800
    Gui.ActiveDocument.ActiveView.fitAll(0.75)
    yield from shot("hull")
    run("Generate")
    yield 300
    assert field("Overall").property("rawValue") == 29_000
    button("Cancel").click()
    yield 300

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
        obj.Visibility = obj.Name == "Surface001"
    yield from move_poles(document.Surface001)
    steps = document.UndoCount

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
    assert document.UndoCount == steps + 2 and document.Objects[-1].Mesh.isSolid()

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
    for command in ("MovePoles", "Generate", "Sample"):
        document = FreeCAD.openDocument("ship.FCStd")
        assert document.Surface.ViewObject.Proxy.marks.getNumChildren() > 0
        run(command, document.Surface)
        yield 300
        assert Gui.Control.activeDialog()
        FreeCAD.closeDocument(document.Name)
        yield 300
        assert not Gui.Control.activeDialog()


def step(steps):
    try:
        # FreeCAD runs timers during a recompute, though it shuts the user out.
        busy = FreeCAD.ActiveDocument and FreeCAD.ActiveDocument.Recomputing
        QtCore.QTimer.singleShot(50 if busy else next(steps), lambda: step(steps))
    except StopIteration:
        os._exit(0)
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
        os._exit(1)


QtCore.QTimer.singleShot(500, lambda: step(script()))
