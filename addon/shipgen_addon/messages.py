"""The core's messages, in a panel's words."""

import re

from shipgen_core.errors import ShipGenError

FAULTS = (ShipGenError, OSError)  # what a user can put right
EDITED = "it has been edited by hand, and reshaping it would discard those edits"
NO_HULL = "select a hull first"
NO_PARAMETERS = "select a hull that ShipGen made, or fitted with parameters"
_ADVICE = {
    r"set --units, such as mm": "scale it, or set the units to match",
    r"check --units and --scale": "check its scale and the units",
    r"set --up to \S+ or \S+": "turn it upright",
    r"set --up, and if it lies askew, square it to the file's axes": "turn it upright",
    r"; check --up": "",
    r"; --bow sets it": "",
    r"; `shipgen fit` makes a hull from a point cloud": "; convert the points to a surface first",
    r"; `check` names its unfair features": "",
    r"\bthe file\b": "the mesh",
}


def sentence(message: object) -> str:
    text = str(message)
    for pattern, advice in _ADVICE.items():
        text = re.sub(pattern, advice, text)
    return text[:1].upper() + text[1:]
