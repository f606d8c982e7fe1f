"""ShipGen in Blender: the sidebar's ShipGen tab. docs/blender.md is its manual."""

import bpy

from . import live, overlay, panels, properties
from .operators import base, clouds, convert, files, generate, shape

_CLASSES = (
    *properties.CLASSES,
    *generate.CLASSES,
    *clouds.CLASSES,
    *shape.CLASSES,
    *convert.CLASSES,
    *files.CLASSES,
    *panels.CLASSES,
)


def register() -> None:
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    for part in (properties, base, live, overlay):
        part.attach()


def unregister() -> None:
    for part in (overlay, live, base, properties):
        part.detach()
    for cls in _CLASSES[::-1]:
        bpy.utils.unregister_class(cls)
