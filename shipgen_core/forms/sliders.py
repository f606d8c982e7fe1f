"""What a panel needs to shape a parametric hull by hand, whatever its form."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ..geometry.arrays import Array


@dataclass(frozen=True)
class Slider:
    """A length in m, an angle in degrees, a plain number or a switch."""

    name: str
    label: str
    kind: Literal["length", "angle", "number", "switch"]
    help: str
    usual: tuple[float, float] | None = None  # for what does not grow with the hull


class Sliders(ABC):
    """A hull is a vector of the form's parameters. A name is a slider's, or a parameter's.

    Every form has the sliders `length`, `beam`, `depth` and `design_draft`.
    """

    groups: Mapping[str, tuple[Slider, ...]]

    @abstractmethod
    def value(self, hull: Array, name: str) -> float: ...

    @abstractmethod
    def moved(self, hull: Array, name: str, value: float) -> Array:
        """With that value, or as near to it as a valid hull comes. Other shapes may give way."""

    @abstractmethod
    def faults(self, hull: Array) -> tuple[bool, list[str]]:
        """Whether the hull has a surface, and the rules that it breaks, by the sliders' labels."""
