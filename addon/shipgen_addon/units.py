"""Figures as text, in metric or imperial units. A speed is in knots in both."""

from collections.abc import Mapping
from dataclasses import dataclass

from shipgen_core.report.summary import figure

_FOOT = 0.3048  # m
_POUND = 0.45359237e-3  # t
_POUND_FORCE = 4.4482216152605  # N


@dataclass(frozen=True)
class Units:
    """For each kind of quantity: symbols, smallest first, and their sizes in SI units or t."""

    sizes: Mapping[str, Mapping[str, float]]

    def unit(self, kind: str, value: float = 0) -> tuple[str, float]:
        """The symbol and size of the largest unit that a value fills, or else the smallest."""
        units = list(self.sizes[kind].items())
        return [units[0], *(unit for unit in units if abs(value) >= unit[1])][-1]

    def number(self, kind: str, value: float, digits: int = 3) -> str:
        return figure(value / self.unit(kind, value)[1], digits)

    def text(self, kind: str, value: float, digits: int = 3) -> str:
        return f"{self.number(kind, value, digits)} {self.unit(kind, value)[0]}"


METRIC = Units(
    {
        "length": {"m": 1},
        "area": {"m²": 1},
        "volume": {"m³": 1},
        "mass": {"kg": 1e-3, "t": 1},
        "force": {"N": 1, "kN": 1e3},
        "power": {"W": 1, "kW": 1e3},
        "speed": {"kn": 1},
    }
)
IMPERIAL = Units(
    {
        "length": {"ft": _FOOT},
        "area": {"ft²": _FOOT**2},
        "volume": {"ft³": _FOOT**3},
        "mass": {"lb": _POUND, "LT": 2240 * _POUND},
        "force": {"lbf": _POUND_FORCE},
        "power": {"hp": 550 * _FOOT * _POUND_FORCE},
        "speed": {"kn": 1},
    }
)
