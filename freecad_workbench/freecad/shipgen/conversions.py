"""Measuring any object, and turning one form of a hull into another."""

from collections.abc import Callable
from typing import Any

import Mesh
import numpy as np
import Points
from shipgen_addon import messages, surfaces

from shipgen_core.design.fitting import Fit
from shipgen_core.errors import ShipGenError
from shipgen_core.forms import hulls as forms
from shipgen_core.geometry.net_surface import NetSurface
from shipgen_core.geometry.sphere import SphereSurface
from shipgen_core.jobs import Progress, finish
from shipgen_core.report.deviation import colours

from . import features, shapes
from .features import Analysis, Hull, Surface, is_ours, one_step

FORMS = ("solid", "faces", "mesh", "hull")


def make_analysis(source: Any, **condition: Any) -> Any:
    """Measure any solid, shell or mesh. `draft` and `kg` are in m, and `speed` in knots."""
    with one_step(source.Document, "Evaluate"):
        analysis = features.add(source.Document, Analysis, "Analysis", source)
        features.set_condition(
            analysis, (features.condition_of(source) if is_ours(source) else {}) | condition
        )
        if is_ours(source, Hull) and not analysis.Draft.Value:
            features.set_condition(
                analysis, {"draft": source.Proxy.measure(source).evaluation.draft}
            )
        analysis.Proxy.measure(analysis)  # so that a fault leaves the document as it was
    return analysis


def _add_points(document: Any, name: str, points: np.ndarray, place: Any) -> Any:
    obj = document.addObject("Points::FeatureCustom", name)
    obj.Points, obj.Placement = Points.Points(shapes.vectors(points)), place
    return obj


def add_mesh(document: Any, form: forms.HullLike) -> Any:
    mesh, made = forms.mesh(form), features.stamp(document.addObject("Mesh::Feature", "Mesh"))
    made.Mesh = Mesh.Mesh(shapes.vectors(mesh.vertices[mesh.faces]))
    return made


def _form(obj: Any) -> forms.HullLike | None:
    """The exact shape of one of our hulls or surfaces."""
    return (
        obj.Proxy.hull(obj).parameters
        if is_ours(obj, Hull)
        else Surface.surface(obj)
        if is_ours(obj, Surface)
        else None
    )


def make_points(source: Any, count: int = 2500) -> Any:
    """Points spread evenly over anything with faces."""
    if (form := _form(source)) is None:
        points, place = surfaces.points_on(*shapes.geometry(source), count), shapes.frame(source)
    else:
        points, place = forms.point_cloud(form, count), source.Placement
    with one_step(source.Document, "Make points"):
        return _add_points(source.Document, "Points", points, place)


def make_surface(document: Any, surface: NetSurface) -> Any:
    with one_step(document, "Add a surface"):
        return features.add(document, Surface, "Surface", surface)


def _show_deviation(made: Any, fit: Fit, source: Any, parameters: bool) -> None:
    made.addProperty("App::PropertyString", "Fit", "Results", "How well it fits its points", 1 | 8)
    made.Fit = messages.sentence(surfaces.verdict(fit, parameters))
    shades, reach = colours(fit.deviations)
    dots = _add_points(
        made.Document, "Deviation", fit.points, shapes.frame(source) * shapes.placed(fit.placement)
    )
    dots.addProperty("App::PropertyColorList", "Color")
    dots.Color, dots.Label = (
        list(map(tuple, (shades / 255).tolist())),
        f"Deviation (blue -{reach:.2g} m, red +{reach:.2g} m)",
    )
    if dots.ViewObject:
        dots.ViewObject.DisplayMode, dots.ViewObject.PointSize = "Color", 4


def convert(
    source: Any, to: str = "solid", show: Callable[[Progress], object] = lambda _: None
) -> Any:
    """Points, or anything with faces, as one of FORMS. A fit comes with its deviation."""
    if to not in FORMS:
        raise ShipGenError(f"the form must be {', '.join(FORMS)}, not {to!r}")
    document, form, fit, place = source.Document, _form(source), None, source.Placement
    if form is None or (to == "hull" and isinstance(form, NetSurface)):
        points, triangles = shapes.geometry(source)
        points = surfaces.points_on(points, triangles) if len(triangles) else points
        fit = finish(surfaces.fit(points, features.heads_forward(source), to == "hull"), show)
        form = fit.parameters if to == "hull" else fit.surface
        place = shapes.frame(source) * shapes.placed(
            fit.parameter_placement if to == "hull" else fit.placement
        )
    if form is None:
        raise ShipGenError("no sound set of parameters comes near this shape")
    with one_step(document, "Convert"):
        if to == "mesh":
            made = add_mesh(document, form)
        elif to == "hull":
            made = features.add(document, Hull, "Hull", form)
        elif isinstance(form, SphereSurface):
            made = features.stamp(document.addObject("Part::Feature", "Surface"))
            made.Shape = (shapes.solid if to == "solid" else shapes.shell)(form)
        else:
            made = features.add(document, Surface, "Surface", forms.nurbs(form))
            made.Solid = to == "solid"
        made.Placement, source.Visibility = place, False
        if is_ours(source) and is_ours(made):
            draft = source.Proxy.measure(source).evaluation.draft
            features.set_condition(made, features.condition_of(source) | {"draft": draft})
        if fit:
            _show_deviation(made, fit, source, to == "hull")
    return made
