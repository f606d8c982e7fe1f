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

from . import assemblies, conditions, features, properties, sliders, waiting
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
    ours = list(filter(properties.is_stamped, document.Objects))
    return hulls.abreast(parameters, assemblies.far_side(ours))


def add_hulls(
    document: Any, parameters: list[Array], given: Sequence[Mapping[str, Any]]
) -> list[Any]:
    added = []
    with one_step(document, "Add hulls"):
        for hull, condition, y in zip(parameters, given, berths(document, parameters), strict=True):
            added.append(features.add(document, Hull, "Hull", hull))
            added[-1].Placement = FreeCAD.Placement(
                FreeCAD.Vector(0, y * MM, 0), FreeCAD.Rotation()
            )
            conditions.write(added[-1], settings.condition_of(condition))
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
        document,
        waiting.run(hulls.generate((settings.preset_values(preset) if preset else {}) | brief)),
    )


def likeness(hull: Any) -> tuple[Array, dict[str, Any]]:
    """A Hull's parameters, and the settings of its condition."""
    parameters = features.parameters_of(hull)
    return parameters, {name: value or 0.0 for name, value in vars(conditions.read(hull)).items()}


def more_like(hull: Any, count: int = 4, seed: int = 1) -> list[Any]:
    return _add_batch(hull.Document, waiting.run(hulls.more_like(*likeness(hull), count, seed)))


def repair(hull: Any) -> None:
    """Mend the rules that a Hull breaks. Parameters that expressions drive stay as they are."""
    mended = waiting.compute(hulls.repaired, features.parameters_of(hull), properties.driven(hull))
    with one_step(hull.Document, "Repair a hull"):
        sliders.assign(hull, mended)
