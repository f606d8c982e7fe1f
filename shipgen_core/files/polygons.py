"""OBJ, PLY, OFF and GDF, whose faces are polygons of any size and need not be convex.

trimesh cuts a concave face as if it were convex, and misreads a PLY with faces of mixed sizes.
A reader raises EOFError or ValueError if the file is cut short or is not of its format.
"""

import re
from array import array
from dataclasses import dataclass
from struct import Struct
from struct import error as StructError

import numpy as np

from ..errors import ShipGenError
from ..geometry.arrays import Array, Indices
from ..geometry.mesh import Mesh
from .meshfile import MeshFile, joined, placed
from .text import decoded

_PLY_TYPES = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I"}
_PLY_TYPES |= {"int8": "b", "uint8": "B", "int16": "h", "uint16": "H", "int32": "i", "uint32": "I"}
_PLY_TYPES |= {"float": "f", "double": "d", "float32": "f", "float64": "d"}
_GRAVITY = {"m": 9.81, "cm": 981, "mm": 9810, "ft": 32.17, "in": 386.1}  # per s²


def _ear_clipped(polygon: Array, normal: Array) -> Indices:
    """(n, 3) corners of a polygon's triangles, wound as it is."""
    from mapbox_earcut import triangulate_float64

    flat = np.delete(polygon, np.abs(normal).argmax(), axis=1)
    ears = triangulate_float64(np.ascontiguousarray(flat), np.array([len(flat)], np.uint32))
    return np.sort(ears.reshape(-1, 3), axis=1)


def triangulated(vertices: Array, sizes: Indices, corners: Indices) -> Mesh:
    """From each polygon's number of corners, and all their corners in a row."""
    if len(corners) and not 0 <= corners.min() <= corners.max() < len(vertices):
        raise ShipGenError("it is truncated, or its faces name vertices that it does not have")
    faces = [np.zeros((0, 3), int)]
    for size in np.flatnonzero(np.bincount(sizes)[3:]) + 3:
        polygons = corners[np.repeat(sizes == size, sizes)].reshape(-1, size)
        fan = np.column_stack([np.zeros(size - 2, int), range(1, size - 1), range(2, size)])
        if size > 3:
            spokes = vertices[polygons[:, 1:]] - vertices[polygons[:, :1]]
            areas = np.cross(spokes[:, :-1], spokes[:, 1:])
            normals = areas.sum(axis=1)
            folded = (np.einsum("fnk,fk->fn", areas, normals) < 0).any(axis=1)
            for polygon, normal in zip(polygons[folded], normals[folded], strict=True):
                faces.append(polygon[_ear_clipped(vertices[polygon], normal)])
            polygons = polygons[~folded]
        faces.append(polygons[:, fan].reshape(-1, 3))
    return Mesh(vertices, np.vstack(faces))


def _coordinates(rows: list[str]) -> Array:
    return np.loadtxt(rows, usecols=range(3), ndmin=2) if rows else np.zeros((0, 3))


def read_obj(data: bytes) -> MeshFile:
    text = "\n" + decoded(data).replace("\\\n", " ")
    if re.search(r"\nsurf[ \t]", text):
        raise ShipGenError("it holds NURBS surfaces", "export them as polygons, STEP or IGES")
    vertices = _coordinates(re.findall(r"\n[ \t]*v[ \t]([^\n#]*)", text))
    rows = re.findall(r"\n[ \t]*f[ \t]([^\n#]*)", text)
    count = len(rows)
    listed = " 0 ".join([*rows, ""])  # no vertex is numbered 0, so that can end each face
    del rows
    numbers = np.fromstring(re.sub(r"/\S*", "", listed), dtype=np.int64, sep=" ")
    sizes = np.diff(np.flatnonzero(numbers == 0), prepend=-1) - 1
    if len(sizes) != count:
        raise ValueError("a face is not a list of vertices")
    corners = numbers[numbers != 0] - 1
    if (relative := corners < 0).any():  # to the last vertex before the face
        is_vertex = np.array(re.findall(r"\n[ \t]*([vf])[ \t]", text)) == "v"
        corners[relative] += np.repeat(is_vertex.cumsum()[~is_vertex], sizes)[relative] + 1
    last = text[text.rfind("\n") :].split()
    if last[:1] in (["v"], ["vn"], ["vt"], ["f"]):
        reached = corners.max(initial=0) + 1 >= 0.98 * len(vertices)
        if last[0] != "f" or len(last) < 4 or not reached:
            raise EOFError("its end is missing")
    return MeshFile(triangulated(vertices, sizes, corners))


def read_off(data: bytes) -> MeshFile:
    text = re.sub(r"^\s*[A-Z]*OFF", "", re.sub("#.*", "", decoded(data)))
    counts, *rows = filter(str.strip, text.splitlines())
    points, faces = map(int, counts.split()[:2])
    if len(rows) < points + faces:
        raise EOFError("its end is missing")
    sizes, corners = array("q"), array("q")
    for size, *others in map(str.split, rows[points : points + faces]):
        sizes.append(int(size))
        corners.extend(map(int, others[: sizes[-1]]))  # a colour may follow
    if sum(sizes) != len(corners):
        raise EOFError("a face is cut short")
    return MeshFile(triangulated(_coordinates(rows[:points]), np.array(sizes), np.array(corners)))


@dataclass(frozen=True)
class _Property:
    name: str
    value: Struct
    count: Struct | None  # if it is a list


def _values(body: bytes, kind: Struct, places: Indices) -> np.ndarray:
    """The values that start at these bytes."""
    shifted = np.ndarray(max(len(body) - kind.size + 1, 0), kind.format, body, strides=1)
    return shifted[places]


def _records(body: bytes, start: int, count: int, properties: list[_Property]) -> Indices:
    """The byte at which each of an element's records starts, and that after the last."""
    lists, gap = [], 0
    for one in properties:
        if one.count:
            lists.append((gap, one.count, one.value.size))
        gap = 0 if one.count else gap + one.value.size
    if not 0 <= count <= len(body):
        raise EOFError("its end is missing")
    starts = array("q", [start])
    while len(starts) <= count:
        heads = []  # where each list's length stands
        for before, length, item in lists:
            heads.append(start + before)
            start += before + length.size + item * int(length.unpack_from(body, start + before)[0])
        start += gap
        starts.append(start)
        if len(starts) == 2 and (size := start - starts[0]) * count <= len(body) - starts[0]:
            steps = size * np.arange(count + 1)
            lengths = (
                _values(body, n[1], at + steps[:-1]) for n, at in zip(lists, heads, strict=True)
            )
            if not any(map(np.ptp, lengths)):  # every record is laid out as the first
                return starts[0] + steps
    return np.array(starts)


def read_ply(data: bytes) -> MeshFile:
    header, body = re.split(rb"end_header *(?:\r\n|\n|\r)", data, maxsplit=1)
    text = decoded(header)
    ascii_ = "format ascii" in text
    order = ">" if "binary_big_endian" in text else "<"
    if ascii_:  # then it is read as a binary file in which every number is a double
        body = np.fromstring(decoded(body), dtype="<f8", sep=" ").tobytes()

    def kind(name: str) -> Struct:
        return Struct(order + ("d" if ascii_ else _PLY_TYPES[name]))

    found: dict[str, np.ndarray] = {}
    sizes = corners = np.zeros(0, int)
    start = 0
    for element in re.split(r"\nelement\s+", text)[1:]:
        name, count = element.split()[:2]
        properties = [
            _Property(label, kind(value), kind(length) if length else None)
            for length, value, label in re.findall(
                r"\nproperty\s+(?:list\s+(\w+)\s+)?(\w+)\s+(\S+)", element
            )
        ]
        try:
            places = _records(body, start, int(count), properties)
        except (StructError, OverflowError) as error:
            raise EOFError("its end is missing") from error
        places, start = places[:-1], int(places[-1])
        if start > len(body):
            raise EOFError("its end is missing")
        for one in properties:
            if one.count:
                lengths = _values(body, one.count, places).astype(int)
                places = places + one.count.size
                if name == "face" and one.name in ("vertex_indices", "vertex_index"):
                    first = places - one.value.size * (lengths.cumsum() - lengths)
                    each = np.repeat(first, lengths) + one.value.size * np.arange(lengths.sum())
                    sizes, corners = lengths, _values(body, one.value, each).astype(int)
                places = places + one.value.size * lengths
            else:
                if name == "vertex" and one.name in ("x", "y", "z"):
                    found[one.name] = _values(body, one.value, places).astype(float)
                places = places + one.value.size
    vertices = np.column_stack([found[axis] for axis in "xyz"])
    return MeshFile(triangulated(vertices, sizes, corners))


def _fortran_numbers(line: str) -> list[float]:
    """Those that start a line. Any words after them are a comment."""
    found = re.match(r"(?:[\s,]*[-+]?(?:\d+\.?\d*|\.\d+)(?:[ed][-+]?\d+)?(?![\w.]))*", line.lower())
    return list(map(float, (found[0] if found else "").replace("d", "e").replace(",", " ").split()))


def read_gdf(data: bytes) -> MeshFile:
    """WAMIT's panels. They are at true size whatever ULEN is, and gravity shows their unit."""
    rows = filter(None, map(_fortran_numbers, decoded(data).splitlines()[1:]))
    (_, gravity, *_), symmetries, (panels, *method), *corners = rows
    if method and method[0]:
        raise ShipGenError("it holds higher-order patches", "export it as low-order panels")
    vertices = np.array([value for row in corners for value in row])
    if len(vertices) != 12 * panels:
        raise EOFError(f"it has {len(vertices) / 12:g} panels instead of {panels:g}")
    count = int(panels)
    mesh = triangulated(vertices.reshape(-1, 3), np.full(count, 4), np.arange(4 * count))
    for axis, symmetric in enumerate(symmetries[:2]):
        if symmetric > 0:  # -1 is a wall
            mesh = joined([mesh, placed(mesh, np.diag(np.where(np.arange(4) == axis, -1.0, 1)))])
    unit = next((u for u, usual in _GRAVITY.items() if abs(gravity / usual - 1) < 0.03), None)
    return MeshFile(mesh, unit, up="z")
