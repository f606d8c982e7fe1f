"""How long the FreeCAD workbench keeps a user waiting. Run it in FreeCAD's window, once installed.

freecad benchmarks/workbench_window.py

A hold is the time that the window's thread works between two turns of its event loop.
"""

import importlib
import os
import sys
import time
import traceback

import FreeCAD
import FreeCADGui as Gui
from PySide import QtCore, QtWidgets

beats = []
heart = QtCore.QTimer(interval=1, timeout=lambda: beats.append(time.thread_time()))


def timed(what, action, baseline, busy=lambda: False):
    beats[:] = [time.thread_time()]
    start = time.perf_counter()
    action()
    while busy():
        yield 10
    seconds = time.perf_counter() - start
    yield 100
    hold = max(later - earlier for earlier, later in zip(beats, beats[1:], strict=False))
    print(
        f"{what}: {seconds:.2f} s, {seconds / baseline:.1f} x activating Part; "
        f"longest hold {1000 * hold:.0f} ms",
        file=sys.__stdout__,
        flush=True,
    )


def command(name, obj):
    Gui.Selection.clearSelection()
    Gui.Selection.addSelection(obj)
    Gui.runCommand(f"ShipGen_{name}")
    Gui.Selection.clearSelection()
    for dialog in Gui.getMainWindow().findChildren(QtWidgets.QDialog, "ShipGenPlots"):
        dialog.close()


def scale(obj, name, factor):
    setattr(obj, name, factor * getattr(obj, name))
    obj.Document.recompute()


def exercise(preset, baseline):
    generator, poles = (
        importlib.import_module(f"freecad.shipgen.gui.{name}") for name in ("generator", "poles")
    )
    document = FreeCAD.newDocument()
    yield 500
    panel = generator.Generator()
    Gui.Control.showDialog(panel)
    panel.fields["preset"].widget.setCurrentText(preset)
    yield 300
    yield from timed(
        f"{preset}: the first hull", panel.start, baseline, lambda: panel.glimpse is None
    )
    panel.stop()
    yield from timed("  generate 8", panel.start, baseline, lambda: panel.runner)
    yield from timed("  add one", panel.accept, baseline)
    hull = document.Hull
    for name in ("Beam", "Knots", "Mass", "LCG"):
        yield from timed(f"  change {name}", lambda n=name: scale(hull, n, 1.01), baseline)
    hull.LCG = 0
    for name in ("Evaluate", "Plots", "Table", "ToPoints", "ToMesh", "ToSolid"):
        yield from timed(f"  {name}", lambda n=name: command(n, hull), baseline)
    editor = poles.PoleEditor(document.Surface)
    Gui.Control.showDialog(editor)
    yield 300
    x, y = editor.spots()[len(document.Surface.Poles) // 2].tolist()
    editor.press((x, y))
    yield 300
    yield from timed(
        "  drag a pole", lambda: editor.drag((x + 3, y + 3)), baseline, editor.redraw.isActive
    )
    yield from timed("  finish dragging", editor.accept, baseline)
    yield from timed("  fit points", lambda: command("ToSolid", document.Points), baseline)
    yield from timed("  LinesPlan", lambda: command("LinesPlan", hull), baseline)
    hull.Visibility = True
    hull.Thickness = 0.002 * hull.LOA
    yield from timed("  hollow", document.recompute, baseline)
    FreeCAD.closeDocument(document.Name)


def measure():
    start = time.perf_counter()
    Gui.activateWorkbench("PartWorkbench")
    baseline = time.perf_counter() - start
    heart.start()
    yield from timed("activating", lambda: Gui.activateWorkbench("ShipGenWorkbench"), baseline)
    for preset in os.environ.get("SHIPGEN_PRESETS", "Container ship,Trawler,Kayak").split(","):
        yield from exercise(preset, baseline)


def step(steps):
    try:
        QtCore.QTimer.singleShot(next(steps), lambda: step(steps))
    except StopIteration:
        os._exit(0)
    except Exception:
        traceback.print_exc(file=sys.__stderr__)
        os._exit(1)


QtCore.QTimer.singleShot(1000, lambda: step(measure()))
