"""The modules that do the work. They load on first use, so that Blender starts quickly."""

from importlib import import_module
from typing import Any

_HOMES = dict.fromkeys(("clouds", "documents", "hulls", "results", "surfaces"), "shipgen_addon")


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(name)
    return import_module(f"{_HOMES[name]}.{name}")
