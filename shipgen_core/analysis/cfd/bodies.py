"""What goes into the stream: a hull as a double body, or any body wholly immersed."""

import numpy as np

from ...errors import ShipGenError
from ...geometry.hull import Hull
from ...geometry.solid import Solid, solid
from ..condition import Condition
from ..evaluation import evaluate
from .case import Body

_QUADS = 30_000


def immersed(body: Solid) -> Body:
    surface = body.surface
    return Body(surface, None, body.symmetric, float(np.ptp(surface.vertices[:, 0])), surface.area)


def body_of(hull: Hull, kind: str, condition: Condition, angle: float) -> Body:
    """A hull floats as the condition says."""
    outer = solid(hull, _QUADS)
    if kind == "body":
        if condition != Condition():
            raise ShipGenError("a body is wholly immersed, so it has no draft")
        return immersed(outer)
    if angle:
        raise ShipGenError("a double body is level; for an angle of attack, add --kind body")
    (e,) = evaluate(hull, **vars(condition) | {"speeds": [1.0]})
    # The flow meets a transom, whether or not the file has one.
    area = e.wetted_area + (hull.body.outside.open_area(e.draft) if hull.body.outside else 0)
    return Body(outer.surface, e.draft, outer.symmetric, e.lwl, area)
