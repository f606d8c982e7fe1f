"""Procedural families of meshes, for the shipped cloud model and for trying the method out."""

from math import comb

import numpy as np

from ...forms import hulls as forms
from ...forms.shipd.checks import passes
from ...forms.shipd.parameters import slenderness
from ...geometry.arrays import Array
from ...geometry.mesh import Mesh
from ...geometry.quads import split
from ...geometry.sphere import SphereSurface, sphere
from .dataset import draw

LENGTH = 100.0  # m
_QUADS = 2400
_TWINS = 0.15  # of the hulls
_DEFORMED = 0.45


def _fair_hull(rng: np.random.Generator) -> Mesh:
    """1 long, with the proportions of a ship or a boat."""
    while True:
        hulls = draw("fair", 6, rng)[0]
        beam, depth = slenderness(hulls)
        usual = (beam > 0.1) & (beam < 0.28) & (0.35 * beam < depth) & (depth < 0.9 * beam)
        for hull in hulls[usual & passes(hulls, "fair")]:
            mesh = forms.mesh(hull, _QUADS)
            points = mesh.vertices - [mesh.vertices[:, 0].min(), 0, 0]
            return Mesh(points / points[:, 0].max(), mesh.faces)


def _bernstein(degree: int, at: Array) -> Array:
    return np.array([comb(degree, k) * at**k * (1 - at) ** (degree - k) for k in range(degree + 1)])


def _deformed(hull: Mesh, rng: np.random.Generator) -> Mesh:
    """A free-form lattice gives sheer, rocker, flare and tumblehome, and moves the sections."""
    x, y, z = hull.vertices.T
    depth = z.max()
    along = _bernstein(4, x)
    up = _bernstein(2, z / depth)
    shift, breadth, lift = np.zeros((3, 5, 3))
    shift[1:4] = rng.normal(0, 0.05, (3, 1))
    breadth[:] = rng.normal(0, 0.12, (5, 1)) + rng.normal(0, 0.12, 3) + rng.normal(0, 0.06, (5, 3))
    lift[[0, -1], 2] = rng.uniform(0, [0.15, 0.4])
    lift[[0, -1], 0] = rng.uniform(0, [0.25, 0.12])
    lift[:, 1] = 0.5 * (lift[:, 0] + lift[:, 2])
    dx, dy, dz = np.einsum("fik,in,kn->fn", np.array([shift, breadth, lift]), along, up)
    return Mesh(np.column_stack([x + dx, y * np.exp(dy), z + depth * dz]), hull.faces)


def _twinned(hull: Mesh, rng: np.random.Generator) -> Mesh:
    """Two narrow copies, and a deck that overlaps both."""
    size = np.ptp(hull.vertices, axis=0)
    beam, depth = rng.uniform([0.06, 0.075], [0.09, 0.11])
    demihull = hull.vertices * [1, beam / size[1], depth / size[2]]
    apart = beam * rng.uniform(1.05, 1.45)
    x, _, z = demihull.T
    aft, fore = (end(x[z > 0.6 * depth]) for end in (np.min, np.max))
    low = np.array([aft + 0.04, -apart, depth * rng.uniform(0.7, 0.78)])
    high = np.array([fore - rng.uniform(0.07, 0.14), apart, depth])
    box = sphere((1, 1, 1))
    parts = [demihull + [0, apart, 0], demihull - [0, apart, 0]]
    parts.append(low + (high - low) * (box.places + 1) / 2)
    plates = split(box.quads)
    faces = [hull.faces, hull.faces + len(x), plates + 2 * len(x)]
    return Mesh(np.vstack(parts), np.vstack(faces))


def hull(rng: np.random.Generator) -> Mesh:
    """A fair hull, as it is, deformed, or twinned."""
    mesh = _fair_hull(rng)
    kind = rng.random()
    if kind < _TWINS + _DEFORMED:
        mesh = (_twinned if kind < _TWINS else _deformed)(mesh, rng)
    return Mesh(LENGTH * mesh.vertices, mesh.faces)


def glider(rng: np.random.Generator) -> Mesh:
    """An underwater glider, 2 m long: a streamlined body that blends into swept wings."""
    radius, squash, nose, tail, blunt = rng.uniform(
        [0.05, 0.7, 0.12, 0.25, 2], [0.11, 1.1, 0.35, 0.55, 3]
    )
    span, chord, root, sweep = rng.uniform([0.1, 0.1, 0.4, 0], [0.28, 0.17, 0.55, 0.7])
    places = sphere().places
    along = 0.5 + 0.5 * np.sin(0.5 * np.pi * places[:, 0] / np.linalg.norm(places, 6, axis=1))
    girth = (1 - np.clip((along - 1) / nose + 1, 0, 1) ** blunt) ** (1 / blunt)
    girth *= np.sqrt(1 - np.clip(1 - along / tail, 0, 1) ** 2) * np.minimum(
        0.5 + along / tail / 2, 1
    )
    turn = np.arctan2(places[:, 2], places[:, 1])
    wing = span * np.exp(-(((along - root) / chord) ** 4) - (np.sin(turn) / 0.3) ** 2)
    y = (radius * girth + wing) * np.cos(turn)
    z = squash * radius * girth * np.sin(turn)
    return SphereSurface(2 * np.column_stack([along - sweep * wing, y, z])).mesh()


FAMILIES = {"hulls": hull, "gliders": glider}
