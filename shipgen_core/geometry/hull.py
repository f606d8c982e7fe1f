"""The one hull that every measure, drawing, writer and host takes, whatever it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..errors import ShipGenError, Unsettled
from ..notes import Note
from .arrays import Array
from .body import Body

LENGTH_RANGE = (0.01, 10_000.0)  # m


@dataclass(frozen=True)
class Source:
    """How a file was read, for the report."""

    units: str
    scale: float
    up: str
    bow: str
    keel: float  # the keel line's height in the file's own coordinates
    half: bool

    def __str__(self) -> str:
        words = [f"read in {self.units}", f"{self.up} up", f"bow towards {self.bow}"]
        words.append(f"keel line at {self.up[1]} = {self.keel:.6g}")
        words += [f"scaled by {self.scale:g}"] * (self.scale != 1) + ["half mirrored"] * self.half
        return ", ".join(words)


@dataclass(frozen=True, eq=False)
class Hull:
    """A body, with its design draft and its datum, and its parameters if it has any."""

    body: Body = field(repr=False)
    draft: float | None = None  # m
    parameters: Array | None = field(default=None, repr=False)
    source: Source | None = None  # how it was read
    # (4, 4), from the usual axes in m to the coordinates in which it was given
    placement: Array = field(default_factory=lambda: np.eye(4), repr=False)
    units_assumed: bool = False  # neither its file nor its user named one
    notes: tuple[Note, ...] = ()
    condition: Mapping[str, Any] = field(default_factory=dict)  # its own keywords for `evaluate`

    @property
    def depth(self) -> float:
        return self.body.depth

    @property
    def design_draft(self) -> float:
        """The draft, of a hull that must have one."""
        if self.draft is None:
            raise Unsettled("it has no design draft", "set --draft, --waterline or --mass")
        return self.draft

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        """A hull that has parameters may stand wherever they may."""
        if self.parameters is None:
            raise ShipGenError("this hull has no parameters", "`fit` finds the nearest")
        return np.array(self.parameters, dtype=dtype)

    def draft_at(self, waterline: float) -> float:
        """The draft at a height in the coordinates in which the hull was given."""
        up = self.placement[np.abs(self.placement[:3, 2]).argmax()]
        return float((waterline - up[3]) / up[2])


Shape = Hull  # the public name of what `read_shape` and `shape_from` give
