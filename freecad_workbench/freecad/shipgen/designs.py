"""Making parametric hulls, and repairing them."""

from collections.abc import Mapping, Sequence
from typing import Any

import FreeCAD
from numpy.typing import ArrayLike
from shipgen_addon import hulls, settings

from shipgen_core.errors import ShipGenError
from shipgen_core.forms.shipd.checks import as_sound_hull
from shipgen_core.forms.spaces import DEFAULT_FORM
from shipgen_core.geometry.arrays import Array
from shipgen_core.jobs import finish

from . import features
from .features import Hull, one_step
from .shapes import MM


def make_hull(document: Any, parameters: ArrayLike | Mapping[str, float]) -> Any:
    """A Hull feature from 45 parameters, in order or by name, with LOA in m."""
    if isinstance(parameters, Mapping):
        if missing := [name for name in DEFAULT_FORM.names if name not in parameters]:
            raise ShipGenError(f"the parameters lack {', '.join(missing)}")
        parameters = [parameters[name] for name in DEFAULT_FORM.names]
    with one_step(document, "Add a hull"):
        return features.add(document, Hull, "Hull", as_sound_hull(parameters)[0])


def berths(document: Any, parameters: Sequence[Any]) -> list[float]:
    """y in m, side by side beyond the hulls that are there."""
    ours = filter(features.heads_forward, document.Objects)
    boxes = [(obj.Mesh if hasattr(obj, "Mesh") else obj.Shape).BoundBox for obj in ours]
    sides = [box.YMax / MM for box in boxes if box.isValid()]
    return hulls.abreast(parameters, max(sides, default=None))


def add_hulls(
    document: Any, parameters: list[Array], conditions: Sequence[Mapping[str, Any]]
) -> list[Any]:
    added = []
    with one_step(document, "Add hulls"):
        for hull, condition, y in zip(
            parameters, conditions, berths(document, parameters), strict=True
        ):
            added.append(features.add(document, Hull, "Hull", hull))
            added[-1].Placement = FreeCAD.Placement(
                FreeCAD.Vector(0, y * MM, 0), FreeCAD.Rotation()
            )
            features.set_condition(added[-1], condition)
    return added


def add_candidates(document: Any, candidates: Sequence[hulls.Candidate]) -> list[Any]:
    return add_hulls(
        document, [c.parameters for c in candidates], [c.condition for c in candidates]
    )


def _add_batch(document: Any, batch: hulls.Batch) -> list[Any]:
    if batch.shortfall:
        FreeCAD.Console.PrintWarning(f"ShipGen: {batch.shortfall}\n")
    return add_candidates(document, batch.candidates)


def generate(document: Any, preset: str | None = None, **brief: Any) -> list[Any]:
    """Hulls to a brief, best first. The keywords are the panel's settings, in m and knots."""
    if unknown := sorted(set(brief) - set(settings.defaults(settings.GENERATE))):
        raise ShipGenError(f"{unknown[0]} is not a setting")
    return _add_batch(
        document, finish(hulls.generate((settings.preset_values(preset) if preset else {}) | brief))
    )


def more_like(hull: Any, count: int = 4, seed: int = 1) -> list[Any]:
    job = hulls.more_like(features.parameters_of(hull), features.condition_of(hull), count, seed)
    return _add_batch(hull.Document, finish(job))


def repair(hull: Any) -> None:
    """Mend the rules that a Hull breaks. Parameters that expressions drive stay as they are."""
    mended = hulls.repaired(
        features.parameters_of(hull), [name for name, _ in hull.ExpressionEngine]
    )
    with one_step(hull.Document, "Repair a hull"):
        Hull.assign(hull, mended)
