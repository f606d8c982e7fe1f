"""ShipGen in FreeCAD. The functions here are its commands; docs/freecad.md is the manual.

They load on first use, so that FreeCAD starts quickly.
"""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parents[3] / "addon"))  # it holds only shipgen_addon
_MODULES = {
    "designs": "make_hull generate more_like repair",
    "conversions": "make_analysis make_points make_surface convert",
    "learned": "sample morph",
    "papers": "plots hydrostatic_table lines_plan load save write",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
