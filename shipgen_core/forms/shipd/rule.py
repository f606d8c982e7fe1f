"""A named condition on a hull's shape."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    """What is wrong when the condition fails, and the parameters that bear on it."""

    fault: str
    parameters: str  # Ship-D names, separated by spaces
