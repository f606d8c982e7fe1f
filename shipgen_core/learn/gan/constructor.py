"""The mesh constructor: an autoencoder from a cloud, through a code, to a morphed sphere.

A code holds a body's two proportions, and then the amounts of the modes in which the sphere can
move. So the decoder is linear, with weights of its own at each vertex, and cannot make a lump
that no training shape had.

Qi, Su, Mo and Guibas (2017), PointNet: deep learning on point sets for 3D classification and
segmentation.
"""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Array
from ...geometry.sphere import SphereSurface, sphere
from ..diffusion.network import Weights
from .boxed import Box
from .networks import pointnet

GROUP = 250  # points that the encoder sees at once
_GROUPS = 10  # whose codes are averaged
_HAIR = 1e-3  # of the breadth: the sides of a symmetric body keep this far from its centre plane


@dataclass(frozen=True)
class Constructor:
    mean: np.ndarray  # (2 + 3v,): proportions, and the vertices in the box
    modes: np.ndarray  # (k, 2 + 3v), at right angles to each other
    encoder: Weights

    @property
    def symmetric(self) -> bool:
        return _is_symmetric(self.decode(np.ones(len(self.modes)))[2:].reshape(-1, 3))

    def project(self, forms: np.ndarray) -> np.ndarray:
        """(n, k) codes that come nearest to (n, 2 + 3v) forms."""
        return ((forms - self.mean) @ self.modes.T / (self.modes**2).sum(axis=1)).astype(np.float32)

    def decode(self, codes: np.ndarray) -> np.ndarray:
        return self.mean + codes.astype(np.float32) @ self.modes

    def encode(self, cloud: np.ndarray) -> np.ndarray:
        """(k,), from (n, 3) points in any order, units and place, with the nose towards +x."""
        box = Box.around(cloud)
        order = np.resize(np.random.default_rng(0).permutation(len(cloud)), (_GROUPS, GROUP))
        groups = box.enter(cloud[order]).astype(np.float32)
        no_features = np.empty((_GROUPS, 0), dtype=np.float32)
        code = pointnet(self.encoder, groups, no_features).mean(axis=0)
        code[:2] = (box.proportions - self.mean[:2]) / self.modes.diagonal()[:2]
        return code


def form_of(box: Box, vertices: Array) -> Array:
    """(2 + 3v,): a body's proportions, and its (v, 3) vertices in the box."""
    return np.append(box.proportions, vertices)


def _is_symmetric(vertices: Array) -> bool:
    y = vertices[:, 1]
    return bool(np.abs(y + y[sphere().mirror]).max() < _HAIR * np.ptp(y))


def untangled(vertices: Array) -> Array:
    """(v, 3) vertices, of which none crosses the centre plane if they are symmetric."""
    if not _is_symmetric(vertices):
        return vertices
    x, y, z = sphere().symmetrised(vertices).T
    across = sphere().places[:, 1]
    least = _HAIR * np.ptp(y) * np.abs(across) ** 0.5
    return np.column_stack([x, np.sign(across) * np.maximum(np.sign(across) * y, least), z])


def morph(form: Array, length: float) -> SphereSurface:
    """A form at a length in m, with its tail at x = 0 and its lowest point at z = 0."""
    vertices = untangled(form[2:].reshape(-1, 3).astype(float))
    return SphereSurface(Box.of(length, form[:2]).leave(Box.around(vertices).enter(vertices)))
