"""How long the FreeCAD workbench keeps a user waiting. Run it in FreeCAD's window, once installed.

freecad benchmarks/workbench_window.py
"""

import importlib
import os
import sys
import time

import FreeCAD
import FreeCADGui as Gui
from PySide import QtCore


def timed(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def show(what, seconds, baseline):
    print(
        f"{what}: {seconds:.2f} s, {seconds / baseline:.1f} x activating Part", file=sys.__stdout__
    )


def measure():
    baseline = timed(Gui.activateWorkbench, "PartWorkbench")
    show("activating", timed(Gui.activateWorkbench, "ShipGenWorkbench"), baseline)
    FreeCAD.newDocument()
    for preset in ("Container ship", "Trawler", "Kayak"):
        start = time.perf_counter()
        panel = importlib.import_module("freecad.shipgen.gui.generator").Generator()
        Gui.Control.showDialog(panel)
        show("opening the panel", time.perf_counter() - start, baseline)
        panel.fields["preset"].widget.setCurrentText(preset)
        Gui.updateGui()
        start, first, holds = time.perf_counter(), 0, []
        panel.button.click()
        while panel.runner:
            holds.append(timed(QtCore.QCoreApplication.processEvents))
            if not first and panel.glimpse is not None:
                first = time.perf_counter() - start
        show(f"{preset}: the first hull", first, baseline)
        show(f"{preset}: all {len(panel.candidates)}", time.perf_counter() - start, baseline)
        show(f"{preset}: the longest hold", max(holds), baseline)
        panel.reject()
    sys.__stdout__.flush()
    os._exit(0)


QtCore.QTimer.singleShot(1000, measure)
