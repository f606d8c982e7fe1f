"""What every reader of geometry gives: triangles, and what the file settles about them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Array
from ..geometry.mesh import Mesh
from ..notes import Note
from ..reconstruct.reading import UNITS


@dataclass(frozen=True)
class MeshFile:
    mesh: Mesh  # in the file's own coordinates; a cloud has no faces
    units: str | None = None
    usual_up: str = "z"  # by the format's custom
    up: str | None = None  # for certain
    bow: str | None = None
    notes: tuple[Note, ...] = ()


def in_unit(mesh: Mesh, metres: float, usual_up: str = "z") -> MeshFile:
    """A file whose unit is so many m. If that unit has no name here, it is turned into m."""
    for name, size in UNITS.items():
        if abs(metres / size - 1) < 1e-5:
            return MeshFile(mesh, name, usual_up)
    return MeshFile(Mesh(mesh.vertices * metres, mesh.faces), "m", usual_up)


def placed(mesh: Mesh, placement: Array) -> Mesh:
    """Moved by a (4, 4) matrix, and facing the same way if that mirrors it."""
    if (placement == np.eye(4)).all():
        return mesh
    turn = placement[:3, :3]
    faces = mesh.faces[:, ::-1] if np.linalg.det(turn) < 0 else mesh.faces
    return Mesh(mesh.vertices @ turn.T + placement[:3, 3], faces)


def joined(parts: Iterable[Mesh]) -> Mesh:
    vertices, faces = [np.zeros((0, 3))], [np.zeros((0, 3), int)]
    count = 0
    for part in parts:
        vertices.append(part.vertices)
        faces.append(part.faces + count)
        count += len(part.vertices)
    return Mesh(np.vstack(vertices), np.vstack(faces))
