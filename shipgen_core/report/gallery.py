"""Small pictures of many shapes."""

from collections.abc import Sequence
from html import escape

from ..geometry.mesh import Mesh
from .page import image
from .picture import render

_WATERLINE = 0.5  # of the height, where the paint changes


def gallery(meshes: Sequence[Mesh], captions: Sequence[str], afloat: bool) -> str:
    """Closed meshes that stand on z = 0: hulls from below the bow, and other bodies from above."""
    figures = []
    for mesh, caption in zip(meshes, captions, strict=False):
        paint = mesh.vertices[:, 2].max() * (_WATERLINE if afloat else 1e-6)
        seen = render(mesh, paint, 42, -14 if afloat else 25, (300, 130))
        figures.append(f"<figure>{image(seen)}<figcaption>{escape(caption)}</figcaption></figure>")
    return f'<div class="gallery">{"".join(figures)}</div>'
