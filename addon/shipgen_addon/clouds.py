"""What users do with a cloud model: draw its shapes, and morph between two of their own."""

import zlib
from collections.abc import Sequence

from shipgen_core.errors import ShipGenError
from shipgen_core.geometry.arrays import Array, Indices
from shipgen_core.geometry.sphere import SphereSurface
from shipgen_core.jobs import Job, Progress
from shipgen_core.learn.gan import explore
from shipgen_core.learn.gan.model import cloud_model

from .results import faces_hull
from .settings import CLOUD, Values, defaults

Faces = tuple[Array, Indices, bool]  # as `faces_hull` takes them
_last: dict[object, explore.Path] = {}  # so that another λ between the same two is instant


def sample(values: Values, model: str) -> Job[list[SphereSurface]]:
    """From a model's file, or with "" from the shipped one."""
    v = defaults(CLOUD) | dict(values)
    draw = explore.Draw(v["shapes"], v["shape_seed"], v["shape_length"] or None)
    samples = yield from explore.sampling(
        cloud_model(model or None), draw.count, v["shape_seed"], draw.length
    )
    return [each.surface for each in samples]


def morph(ends: Sequence[Faces], share: float, model: str) -> Job[list[SphereSurface]]:
    if len(ends) != 2:
        raise ShipGenError("select two hulls to morph between")
    explore.SHARE.check("λ", share)
    loaded, shapes = cloud_model(model or None), []
    arrays = [loaded.known, *(array for end in ends for array in end[:2])]
    if (key := tuple(zlib.crc32(array.tobytes()) for array in arrays)) not in _last:
        for vertices, faces, ours in ends:
            yield Progress("Reading", 0, 1)
            shapes.append(faces_hull(vertices, faces, ours or loaded.kind == "body"))
        path = yield from explore.path_between(loaded, shapes)
        _last.clear()
        _last[key] = path
    return [_last[key].at(share).surface]
