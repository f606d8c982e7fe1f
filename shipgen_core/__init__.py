"""ShipGen's headless core. The names here are its public API; see docs/python.md.

They load on first use, so that an add-on pays only for the modules that it needs.
"""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"
_MODULES = {
    "design.api": "generate sample",
    "design.fitting": "Fit",
    "design.fleet": "Fleet",
    "design.request": "Request",
    "errors": "ShipGenError Unsettled",
    "files.briefs": "preset read_brief",
    "files.fits": "fit save_fit",
    "files.geometry": "export",
    "files.nets": "read_nurbs",
    "files.results": "save",
    "files.samples": "blend_shapes sample_clouds",
    "files.surfaces": "read_shape shape_from",
    "files.tables": "read_hulls write_hulls",
    "forms.shipd.checks": "check constraints",
    "forms.shipd.parameters": "COLUMN PARAMETERS",
    "analysis.evaluation": "Evaluation evaluate",
    "analysis.objectives": "objectives",
    "analysis.water": "KNOT",
    "forms.hulls": "cage mesh nurbs offsets point_cloud quad_mesh",
    "geometry.hull": "Hull Shape",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
