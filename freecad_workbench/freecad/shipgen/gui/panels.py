"""What every task panel does."""

from typing import Any

import FreeCAD
import FreeCADGui

_VIEW_3D = "Gui::View3DInventor"


def view_of(document: Any) -> Any:
    """The active 3D view; or, if a drawing or a spreadsheet is active, another."""
    shown = FreeCADGui.getDocument(document.Name)
    if hasattr(shown.ActiveView, "getSceneGraph"):
        return shown.ActiveView
    views = shown.mdiViewsOfType(_VIEW_3D)
    return views[0] if views else shown.createView(_VIEW_3D)


class Panel:
    """It closes with its document, so that it never acts on what is gone."""

    def __init__(self, document: Any) -> None:
        self.document = document
        self.is_open = True
        FreeCAD.addDocumentObserver(self)

    def release(self) -> None:
        """Stop working, and leave the 3D view as it was. The document may be gone."""

    def close(self) -> bool:
        if self.is_open:
            self.is_open = False
            FreeCAD.removeDocumentObserver(self)
            self.release()
            FreeCADGui.Control.closeDialog()
        return True

    def reject(self) -> bool:
        return self.close()

    def slotDeletedDocument(self, document: Any) -> None:
        if document == self.document:
            self.close()
