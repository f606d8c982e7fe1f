"""The core's messages, in a panel's words."""

from shipgen_core.errors import (
    NeedsFit,
    ShipGenError,
    Unsettled,
    UnsettledBow,
    UnsettledUnits,
    UnsettledUp,
)

FAULTS = (ShipGenError, OSError)  # what a user can put right
EDITED = "it has been edited by hand, and reshaping it would discard those edits"
NO_HULL = "select a hull first"
NO_PARAMETERS = "select a hull that ShipGen made, or fitted with parameters"
# In place of the command line's advice. The first type that fits counts.
_ADVICE = {
    UnsettledUnits: "check its scale and the units",
    UnsettledUp: "turn it upright",
    UnsettledBow: "set Bow",
    Unsettled: "if it is half a hull, mirror it",
    NeedsFit: "convert it to a surface first",
}


def sentence(message: object) -> str:
    if isinstance(message, ShipGenError):
        advice = (words for kind, words in _ADVICE.items() if isinstance(message, kind))
        text = message.advising(next(advice, ""))
    else:
        text = str(message)
    return text[:1].upper() + text[1:]
