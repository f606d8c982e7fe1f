"""The modules that do the work. They load on first use, so that Blender starts quickly."""

from importlib import import_module
from typing import Any

_NAMES = ("clouds", "documents", "hulls", "results", "surfaces", "textures")


def __getattr__(name: str) -> Any:
    if name not in _NAMES:
        raise AttributeError(name)
    return import_module(f"shipgen_addon.{name}")
