"""Options are dataclass fields that carry their own help text, unit and range.

The command line is built from them, and the same checks guard every interface.
"""

import re
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from .errors import ShipGenError


@dataclass(frozen=True)
class Option:
    help: str
    unit: str = ""
    range: tuple[float, float] | None = None
    choices: tuple[Any, ...] = ()  # allowed instead of, or beside, numbers in the range
    whole: bool = False

    @property
    def words(self) -> dict[str, Any]:
        """The choices, as people type them."""
        either = (
            {"yes": True, "on": True, "no": False, "off": False} if True in self.choices else {}
        )
        return {str(choice).lower(): choice for choice in self.choices} | either

    def check(self, name: str, value: Any) -> None:
        if any(type(value) is type(choice) and value == choice for choice in self.choices):
            return
        allowed = [str(choice) for choice in self.choices if choice is not None]
        if self.range:
            low, high = self.range
            numeric = isinstance(value, Integral if self.whole else Real) and value is not True
            if numeric and low <= value <= high:
                return
            kind = "a whole number" if self.whole else "a number"
            allowed.insert(0, f"{kind} from {low:,.10g} to {high:,.10g} {self.unit}".strip())
        if allowed:
            raise ShipGenError(f"{name} must be {' or '.join(allowed)}, not {value}")


def option(default: Any, help: str, **details: Any) -> Any:
    """A dataclass field. A default of None is always allowed."""
    if default is None:
        details["choices"] = (*details.get("choices", ()), None)
    return field(default=default, metadata={"option": Option(help, **details)})


def options_of(settings: Any) -> dict[str, Option]:
    """The options of a dataclass, or of one of its instances, by name."""
    return {f.name: f.metadata["option"] for f in fields(settings) if "option" in f.metadata}


def check_options(settings: Any) -> None:
    for name, details in options_of(settings).items():
        details.check(name, getattr(settings, name))


def name_key(heading: str) -> str:
    """What identifies a column: its heading without case, word breaks or unit."""
    return re.sub(r"[(\[].*|[\W_]", "", heading).lower()
