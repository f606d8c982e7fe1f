"""What users do with parametric hulls: generate, vary, blend, check and repair them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shipgen_core.analysis.evaluation import Evaluation
from shipgen_core.analysis.water import KNOT
from shipgen_core.design.api import prepare
from shipgen_core.design.pipeline import design
from shipgen_core.design.request import Request
from shipgen_core.forms.hulls import as_hull as as_hull
from shipgen_core.forms.spaces import DEFAULT_FORM
from shipgen_core.geometry.arrays import Array
from shipgen_core.geometry.sphere import SphereSurface
from shipgen_core.jobs import Job, Progress

from .settings import Values, request_of

_SPACING = 1.5  # beams between the centres of hulls laid side by side

repaired = DEFAULT_FORM.repaired
blend = DEFAULT_FORM.blend


@dataclass(frozen=True)
class Candidate:
    parameters: Array
    condition: dict[str, Any]  # the settings for which it was designed
    evaluation: Evaluation


@dataclass(frozen=True)
class Batch:
    """Best first."""

    candidates: list[Candidate]
    shortfall: str


def _designed(**keywords: Any) -> Job[Batch]:
    request, model = prepare(Request(**keywords))
    yield Progress("Starting", 0, 1)
    fleet = yield from design(request, model)
    condition = {"speed": fleet.speed / KNOT, "kg": request.kg or 0.0, "water": request.water}
    return Batch(
        [Candidate(h.parameters, condition, h.evaluation) for h in fleet.hulls], fleet.shortfall
    )


def generate(values: Values) -> Job[Batch]:
    return _designed(**request_of(values))


def more_like(hull: ArrayLike, condition: Values, count: int, seed: int) -> Job[Batch]:
    """Variations of the same size and displacement."""
    own = {name: condition[name] for name in ("speed", "kg", "water")}
    return _designed(**request_of(own | {"count": count, "seed": seed}), like=hull)


def beam_of(hull: Array | SphereSurface) -> float:
    if isinstance(hull, SphereSurface):
        return float(np.ptp(hull.vertices[:, 1]))
    return DEFAULT_FORM.breadth(hull)


def abreast(hulls: Sequence[Array | SphereSurface], clear_of: float | None) -> list[float]:
    """y of each hull's centre plane, m, starting beyond `clear_of` if anything is there."""
    room = _SPACING * np.array([beam_of(hull) for hull in hulls])
    places = np.cumsum(room) - room / 2
    return (places + (-places[0] if clear_of is None else clear_of + room[0] / 6)).tolist()
