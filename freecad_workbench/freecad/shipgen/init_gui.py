"""Registers the workbench."""

from pathlib import Path

import FreeCADGui


class ShipGenWorkbench(FreeCADGui.Workbench):
    MenuText, ToolTip = "ShipGen", "Design, measure and edit ship hulls"
    Icon = str(Path(__file__).with_name("gui") / "icons" / "ShipGen.svg")

    def Initialize(self) -> None:
        from freecad.shipgen.gui import commands

        names = commands.register()
        self.appendToolbar("ShipGen", names)
        self.appendMenu("&ShipGen", names)

    def GetClassName(self) -> str:
        return "Gui::PythonWorkbench"


FreeCADGui.addWorkbench(ShipGenWorkbench())
