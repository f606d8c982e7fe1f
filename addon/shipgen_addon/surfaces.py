"""From a hull or a cloud to editable surfaces."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from shipgen_core.design.fitting import Fit, fit_scan
from shipgen_core.geometry.arrays import Array, Indices
from shipgen_core.geometry.mesh import Mesh
from shipgen_core.geometry.quads import QuadMesh
from shipgen_core.jobs import Job, Progress
from shipgen_core.reconstruct.reading import OUR_AXES, Reading
from shipgen_core.reconstruct.scan import scan

_SAMPLED = 6000  # points that stand for a mesh in a fit


@dataclass(frozen=True)
class Polygons:
    """A mesh as hosts take it: the corners of all the faces in one run, and each face's count."""

    vertices: Array
    corners: Indices
    counts: Indices
    creases: Indices  # (e, 2)
    pinned: Indices  # sharp vertices


def polygons(mesh: QuadMesh, half: bool = False) -> Polygons:
    """With `half`, only the port side, for a mirror to complete."""
    port = mesh.vertices[:, 1] >= 0 if half else np.ones(len(mesh.vertices), dtype=bool)
    kept, index = port[mesh.faces], np.cumsum(port, dtype=np.intp) - 1
    kept &= (mesh.vertices[mesh.faces, 1] > 0).any(axis=1, keepdims=True) | (not half)
    creases = index[mesh.creases[port[mesh.creases].all(axis=1)]]
    counts = kept.sum(axis=1)
    pinned = index[mesh.corners[port[mesh.corners]]]
    return Polygons(
        mesh.vertices[port], index[mesh.faces[kept]], counts[counts > 0], creases, pinned
    )


def points_on(vertices: Array, triangles: Indices, count: int = _SAMPLED, seed: int = 0) -> Array:
    return Mesh(vertices, triangles).sample(count, np.random.default_rng(seed))


def fit(points: ArrayLike, ours: bool, parameters: bool) -> Job[Fit]:
    """To (n, 3) points in m, with z up. If they are `ours`, the bow points along +x."""
    yield Progress("Reading the points", 0, 1)
    cloud = scan(points, OUR_AXES if ours else Reading(up="z"))
    return (yield from fit_scan(cloud, parameters))


def verdict(result: Fit, parameters: bool) -> str:
    rms = result.parameter_rms if parameters and result.parameter_rms else result.rms
    share = rms / result.surface.length
    return "; ".join(
        [
            f"the points lie {rms:.3g} m RMS ({share:.3%} of the length) from the fit",
            *result.warnings,
        ]
    )
