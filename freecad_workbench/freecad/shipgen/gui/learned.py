"""The task panel of the two commands that use a cloud model."""

from collections.abc import Callable
from typing import Any

import FreeCADGui
from PySide import QtWidgets
from shipgen_addon import settings

from .panels import Panel
from .widgets import Field, form, freecad_widget, working


class ModelPanel(Panel):
    """Apply adds shapes and leaves the panel open, for another seed or λ."""

    def __init__(
        self,
        document: Any,
        title: str,
        group: tuple[settings.Setting, ...],
        act: Callable[..., Any],
    ) -> None:
        super().__init__(document)
        self._act = act
        self.fields = [Field(setting) for setting in group]
        self.form = form(title, self.fields)
        self.model = freecad_widget("Gui::FileChooser")
        self.model.setToolTip(settings.MODEL_HELP)
        self.form.layout().addRow("Model", self.model)

    def getStandardButtons(self) -> int:
        return 0x400 | 0x2000000 | 0x400000  # QDialogButtonBox's Ok, Apply and Cancel

    def apply(self) -> bool:
        with working():
            values = {field.setting.name: field.value for field in self.fields}
            self._act(model=self.model.property("fileName"), **values)
            FreeCADGui.SendMsgToActiveView("ViewFit")
            return True
        return False

    def clicked(self, button: Any) -> None:
        if button == QtWidgets.QDialogButtonBox.Apply:
            self.apply()

    def accept(self) -> bool:
        return self.apply() and self.close()
