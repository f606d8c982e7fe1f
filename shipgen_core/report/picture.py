"""A shaded picture of a hull, drawn by a small scanline renderer and encoded as PNG."""

import struct
import zlib

import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Array, Indices
from ..geometry.cuts import spans
from ..geometry.mesh import Mesh

_SHADES = 64
_PAINTS = np.array([[200, 62, 48], [120, 156, 190], [226, 214, 188]])  # bottom, topsides, deck
_PALETTE = np.vstack(
    [[255, 255, 255], *(np.outer(np.linspace(0.3, 1.1, _SHADES), paint) for paint in _PAINTS)]
)


def _ranges(start: Array, stop: Array) -> tuple[Indices, Indices]:
    return spans(np.ceil(start).astype(np.intp), np.ceil(stop).astype(np.intp))


def _rasterise(corners: NDArray[np.float32]) -> tuple[Indices, Indices, Array]:
    """Rows, columns and blended values of the pixels in (f, 3, values) triangles.

    The first two values of a corner are its column and row.
    """
    order = corners[:, :, 1].argsort(axis=1)
    top, middle, bottom = np.take_along_axis(corners, order[:, :, None], axis=1).transpose(1, 0, 2)
    face, row = _ranges(top[:, 1], bottom[:, 1])
    top, middle, bottom = top[face], middle[face], bottom[face]

    def crossing(a: Array, b: Array, axis: int, at: Indices) -> Array:
        share = (at.astype(np.float32) - a[:, axis]) / (b[:, axis] - a[:, axis])
        return a + share[:, None] * (b - a)

    upper = (row < middle[:, 1])[:, None]
    long = crossing(top, bottom, 1, row)
    short = crossing(np.where(upper, top, middle), np.where(upper, middle, bottom), 1, row)
    span, column = _ranges(np.minimum(long[:, 0], short[:, 0]), np.maximum(long[:, 0], short[:, 0]))
    return row[span], column, crossing(long[span], short[span], 0, column)


def _corner_normals(mesh: Mesh, normals: Array, areas: Array) -> Array:
    """(f, 3, 3): smooth across the plating, but sharp at an edge."""
    corners = mesh.faces.ravel()
    smooth = np.column_stack([np.bincount(corners, np.repeat(axis, 3)) for axis in areas.T])
    smooth = (smooth / (np.linalg.norm(smooth, axis=1, keepdims=True) + 1e-30))[mesh.faces]
    agree = np.einsum("fck,fk->fc", smooth, normals) > 0.985
    return np.where(agree[:, :, None], smooth, normals[:, None])


def render(
    mesh: Mesh, draft: float, azimuth: float, elevation: float, size: tuple[int, int]
) -> NDArray[np.uint8]:
    """(height, width) palette indices. The eye is `azimuth` degrees from abeam towards the bow."""
    turn, tilt = np.radians([azimuth, elevation])
    eye = np.array([np.sin(turn) * np.cos(tilt), -np.cos(turn) * np.cos(tilt), np.sin(tilt)])
    right = np.array([np.cos(turn), np.sin(turn), 0])
    up = np.cross(eye, right)
    light = eye + 0.55 * up + 0.45 * right
    seen = mesh.vertices @ np.array([right, -up, eye]).T
    low, high = seen.min(axis=0), seen.max(axis=0)
    seen = (seen - 0.5 * (low + high)) * 0.96 * np.min(size / (high - low)[:2])
    seen[:, :2] += 0.5 * np.array(size)

    areas = mesh.area_vectors
    normals = areas / (np.linalg.norm(areas, axis=1, keepdims=True) + 1e-30)
    facing = normals @ eye > 0
    shade = _corner_normals(mesh, normals, areas)[facing] @ (light / np.linalg.norm(light))
    height = mesh.vertices[mesh.faces[facing], 2]
    deck = height.min(axis=1, keepdims=True) > 0.9999 * mesh.vertices[:, 2].max()
    corners = np.dstack([seen[mesh.faces[facing]], shade, np.where(deck, -1e3, height / draft)])
    row, column, values = _rasterise(corners.astype(np.float32))

    paint = np.where(values[:, 4] < -1, 2, values[:, 4] > 1)
    colour = 1 + _SHADES * paint + np.rint(np.clip(values[:, 3], 0, 1) * (_SHADES - 1))
    image = np.zeros(size[::-1], dtype=np.uint8)
    far_to_near = values[:, 2].argsort()
    image[row[far_to_near], column[far_to_near]] = colour[far_to_near]
    return image


def png(image: NDArray[np.uint8]) -> bytes:
    """Encode a rendered image, with its background transparent."""
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", image.shape[1], image.shape[0], 8, 3, 0, 0, 0),
        b"PLTE": np.minimum(_PALETTE, 255).astype(np.uint8).tobytes(),
        b"tRNS": b"\0",
        b"IDAT": zlib.compress(np.insert(image, 0, 0, axis=1).tobytes()),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in chunks.items()
    )
