"""What the designer asks for."""

import math
from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from numbers import Real
from typing import Literal

from numpy.typing import ArrayLike

from ..analysis.evaluation import Evaluation
from ..analysis.resistance.powering import Resistance
from ..analysis.scores import LABELS, SCORES
from ..errors import ShipGenError
from ..forms.parametric import ParametricForm
from ..forms.spaces import DEFAULT_FORM, SPACES
from ..geometry.arrays import Array
from ..options import name_key, option
from .brief import Brief

_FIGURES = [f.name for f in (*fields(Evaluation), *fields(Resistance)) if f.default is MISSING]
_TAKEN = (*LABELS, *_FIGURES, "score", "shipgen_format", "offsets", "nominal_length")
Objective = Callable[[Array], ArrayLike]  # n sound hulls' parameters at 10 m, to (n,) values


@dataclass(frozen=True)
class Request(Brief):
    """A brief, and how to search.

    `favour` weights the objectives and `limit` bounds them from above, both by name. With no brief
    and no `favour`, fair hulls are steered gently to a low specific drag, and Ship-D hulls are
    not steered. `objectives` adds functions of your own under new names.
    """

    count: int = option(16, "how many hulls", range=(1, 100_000), whole=True)
    seed: int | None = option(
        None,
        "the same seed gives the same hulls (default: a new one)",
        range=(0, 2**32 - 1),
        whole=True,
    )
    space: str = option(
        DEFAULT_FORM.name, "fair hulls, or Ship-D's whole space", choices=tuple(SPACES)
    )
    gamma: float = option(0.5, "strength of the feasibility guide", range=(0, 1))
    strength: float | None = option(
        None,
        "strength of the performance guide; less gives more variety (default: by favour)",
        range=(0, 1000),
    )
    steps: int | None = option(
        None, "denoising steps (default: 48, or the paper's 1,000)", range=(4, 1000), whole=True
    )
    update: str = option("tilted", "the sampler's update rule", choices=("tilted", "paper"))
    favour: Mapping[str, float] | Literal["random"] | None = None
    limit: Mapping[str, float] = field(default_factory=dict)
    objectives: Mapping[str, Objective] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.demands and not self.form.shapely:
            raise ShipGenError(f"{self.demands[0]} is part of a brief, which needs the fair space")
        for name in self.objectives:
            if name_key(name) in map(name_key, (*self.form.names, *_TAKEN)):
                raise ShipGenError(f"the name {name} is taken; give your objective another")
        if not isinstance(self.favour, Mapping) and self.favour not in (None, "random"):
            raise ShipGenError(f"favour must be weights by name, or random, not {self.favour!r}")
        self._check_numbers("limit", self.limit)
        if isinstance(self.favour, Mapping):
            self._check_numbers("favour", self.favour)
            for name, weight in self.favour.items():
                if weight < 0:
                    raise ShipGenError(f"favour {name}: a weight cannot be negative")

    @property
    def form(self) -> ParametricForm:
        return SPACES[self.space]

    @property
    def shaped(self) -> bool:
        """Whether there is a brief to shape hulls to. A speed alone is one."""
        return bool(self.demands) or (self.speed is not None and self.form.shapely)

    def _check_numbers(self, setting: str, numbers: Mapping[str, float]) -> None:
        known = [*SCORES, *self.objectives]
        for name, value in numbers.items():
            if name not in known:
                raise ShipGenError(
                    f"{setting}: unknown objective {name!r}; choose from {', '.join(known)}"
                )
            if not isinstance(value, Real) or not math.isfinite(value) or abs(value) > 1e12:
                raise ShipGenError(f"{setting} {name}: {value!r} is not a number within ±1e12")
