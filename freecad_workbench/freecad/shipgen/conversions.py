"""Measuring any object, and turning one form of a hull into another."""

from dataclasses import asdict, replace
from typing import Any

import Mesh
import numpy as np
import Points
from shipgen_addon import messages, results, settings, surfaces

from shipgen_core.analysis.design_condition import DesignCondition
from shipgen_core.errors import ShipGenError
from shipgen_core.forms import hulls as forms
from shipgen_core.geometry.arrays import Array, Indices
from shipgen_core.geometry.net_surface import NetSurface
from shipgen_core.geometry.sphere import SphereSurface, sphere
from shipgen_core.report.deviation import colours

from . import assemblies, conditions, features, properties, shapes, waiting
from .features import Analysis, Hull, Moulded, Surface, is_ours, one_step

FORMS = ("solid", "faces", "mesh", "hull")


def _analysis_of(source: Any) -> Any:
    """Its newest Analysis, unless it has a condition of its own."""
    found = [obj for obj in source.InList if is_ours(obj, Analysis) and obj.Source == source]
    return None if is_ours(source) else max(found, key=lambda obj: obj.ID, default=None)


def _inherited(source: Any, placement: Array, analysis: Any) -> DesignCondition:
    """The source's condition, for a form of it whose axes `placement` leads to its `frame`."""
    if analysis and analysis.isValid():
        return analysis.Proxy.measure(analysis).carried(placement)
    hull, axes = assemblies.origin(source) or (None, np.eye(4))
    if hull is None or not conditions.has_one(hull):
        return DesignCondition()
    own = np.linalg.inv(axes) @ placement
    if is_ours(hull):
        return hull.Proxy.measure(hull).carried(own)
    return conditions.read(hull).measured_from(own[0, 3], own[2, 3])


def _bow(bow: str) -> str:
    if bow not in settings.BOW.choices:
        raise ShipGenError(f"the bow must be {', '.join(settings.BOW.choices)}, not {bow!r}")
    return bow


def make_analysis(source: Any, bow: str = settings.AUTO, **given: Any) -> Any:
    """Measure anything with faces, in the condition of any hull of ours that it is made from.

    The keywords change that: `mass` in t; `draft`, `kg`, `lcg` and `tcg` in m; `speed` in knots.
    """
    if unknown := sorted(given.keys() - asdict(DesignCondition()).keys()):
        raise ShipGenError(f"{unknown[0]} is not a part of the condition")
    if is_ours(source, Analysis):
        raise ShipGenError(f"{source.Label} is an analysis already")
    earlier = _analysis_of(source)
    if _bow(bow) == settings.AUTO and earlier:
        bow = earlier.Bow
    condition = _inherited(source, features.faces_hull(source, bow).placement, earlier)
    for name, value in given.items():
        condition = condition.given(name, value or None)
    with one_step(source.Document, "Evaluate"):
        analysis = features.add(source.Document, Analysis, "Analysis", source)
        analysis.Bow = bow
        conditions.write(analysis, condition)
        analysis.Proxy.measure(analysis)  # so that a fault leaves the document as it was
    return analysis


def _add_points(document: Any, name: str, points: Array, place: Any) -> Any:
    obj = document.addObject("Points::FeatureCustom", name)
    obj.Points = Points.Points(shapes.vectors(points))
    obj.Placement = place
    return obj


def add_mesh(document: Any, form: forms.HullLike) -> Any:
    mesh = waiting.compute(forms.mesh, form)
    made = properties.stamp(document.addObject("Mesh::Feature", "Mesh"))
    content = Mesh.Mesh()
    content.addFacets((shapes.vectors(mesh.vertices), list(map(tuple, mesh.faces.tolist()))), False)
    made.Mesh = content
    return made


def _carry(made: Any, form: forms.HullLike, condition: DesignCondition) -> None:
    """Give a plain object a condition, for whatever is made from it. It cannot follow its shape."""
    in_use = waiting.compute(results.measure, forms.as_hull(form), condition).in_use
    conditions.add(properties.stamp(made))
    conditions.write(made, replace(condition, kg=in_use.kg))
    conditions.show(made, in_use)


def make_points(source: Any, count: int = 2500) -> Any:
    """Points spread evenly over anything with faces."""
    hull = source.Proxy.hull(source) if is_ours(source, Moulded) else None
    if hull:
        points = waiting.compute(forms.point_cloud, hull, count)
        place = assemblies.world_placement(source)
        condition = source.Proxy.measure(source).carried(np.eye(4))
    else:
        vertices, triangles = assemblies.geometry(source)
        if not len(triangles):
            raise ShipGenError(f"{source.Label} has no faces")
        points = surfaces.points_on(vertices, triangles, count)
        place = assemblies.frame(source)
    with one_step(source.Document, "Make points"):
        made = _add_points(source.Document, "Points", points, place)
        if hull:
            _carry(made, hull, condition)
        elif conditions.has_one(source) and assemblies.origin(source):
            conditions.add(properties.stamp(made))
            conditions.write(made, conditions.read(source))
    return made


def make_surface(
    document: Any, surface: NetSurface, condition: DesignCondition | None = None
) -> Any:
    with one_step(document, "Add a surface"):
        made = features.add(document, Surface, "Surface", surface)
        conditions.write(made, condition or DesignCondition(draft=surface.draft))
    return made


def _show_deviation(made: Any, conversion: surfaces.Conversion) -> None:
    fit, units = conversion.fit, properties.users_units()
    assert fit is not None
    flags = properties.READ_ONLY | properties.OUTPUT
    properties.add(made, "String", "Fit", "Results", "How well it follows its source", flags)
    made.Fit = messages.sentence(conversion.verdict(units))
    own = fit.parameter_placement if is_ours(made, Hull) else fit.placement
    place = made.Placement * shapes.placed(np.linalg.inv(own) @ fit.placement)
    shades, reach = colours(fit.deviations)
    dots = _add_points(made.Document, "Deviation", fit.points, place)
    dots.addProperty("App::PropertyColorList", "Color")
    dots.Color = list(map(tuple, (shades / 255).tolist()))
    most = units.text("length", reach, 2)
    dots.Label = f"Deviation (blue -{most}, red +{most})"
    if dots.ViewObject:
        dots.ViewObject.DisplayMode = "Color"
        dots.ViewObject.PointSize = 4


def _is_morphed_sphere(points: Array, triangles: Indices) -> bool:
    """A sampled shape that still has the sphere's vertices and edges needs no fit."""
    if len(points) != len(sphere().places):
        return False
    pairs = np.sort(np.dstack([triangles, np.roll(triangles, 1, axis=1)])).reshape(-1, 2)
    return bool(np.isin(sphere().edges[0] @ [len(points), 1], pairs @ [len(points), 1]).all())


def _converted(
    source: Any, analysis: Any, parameters: bool, bow: str
) -> tuple[surfaces.Conversion, Any, DesignCondition]:
    """The other form, its Placement in the world, and its condition."""
    units = properties.users_units()
    if is_ours(source, Moulded):
        made = waiting.run(surfaces.convert_hull(source.Proxy.hull(source), parameters, units))
        place = assemblies.world_placement(source) * shapes.placed(made.placement)
        if analysis:
            framed = shapes.transform((assemblies.frame(source).inverse() * place).toMatrix())
            return made, place, _inherited(source, framed, analysis)
        return made, place, source.Proxy.measure(source).carried(made.placement)
    if bow == settings.AUTO and analysis:
        bow = analysis.Bow
    points, triangles = assemblies.geometry(source)
    if _is_morphed_sphere(points, triangles):
        job = surfaces.convert_hull(forms.as_hull(SphereSurface(points)), parameters, units)
    elif len(triangles):
        job = surfaces.convert_hull(features.faces_hull(source, bow), parameters, units)
    else:
        job = surfaces.convert_cloud(points, features.bow_of(source, bow), parameters, units)
    made = waiting.run(job)
    place = assemblies.frame(source) * shapes.placed(made.placement)
    return made, place, _inherited(source, made.placement, analysis)


def _add_form(document: Any, form: forms.HullLike, to: str) -> Any:
    if to == "mesh":
        return add_mesh(document, form)
    if to == "hull":
        return features.add(document, Hull, "Hull", form)
    if isinstance(form, SphereSurface):
        made = properties.stamp(document.addObject("Part::Feature", "Surface"))
        made.Shape = (shapes.solid if to == "solid" else shapes.shell)(form)
    else:
        made = features.add(document, Surface, "Surface", waiting.compute(forms.nurbs, form))
        made.Solid = to == "solid"
    return made


def convert(source: Any, to: str = "solid", bow: str = settings.AUTO) -> Any:
    """Points, or anything with faces, as one of FORMS in the same place and condition.

    A fit comes with its deviation, and is refused if it is another shape.
    """
    if to not in FORMS:
        raise ShipGenError(f"the form must be {', '.join(FORMS)}, not {to!r}")
    if is_ours(source, Analysis):
        analysis, source = source, Analysis.source(source)
    else:
        analysis = _analysis_of(source)
    conversion, place, condition = _converted(source, analysis, to == "hull", _bow(bow))
    with one_step(source.Document, "Convert"):
        made = _add_form(source.Document, conversion.form, to)
        made.Placement = place
        source.Visibility = False
        if is_ours(made):
            conditions.write(made, condition)
            if is_ours(source, Moulded) and to != "faces":
                made.Thickness = source.Thickness
        elif condition != DesignCondition():
            _carry(made, conversion.form, condition)
        if conversion.fit:
            _show_deviation(made, conversion)
    return made
