"""Meshes and CAD files as their exporters write them, and our own files in other units."""

import base64
import getpass
import gzip
import json
import re
import socket
import struct

import ezdxf
import numpy as np
import pytest
import rhino3dm as rhino
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import shipgen_core as core
from shipgen_core.errors import ShipGenError
from shipgen_core.files import cad
from shipgen_core.files.meshes import read_mesh
from shipgen_core.files.points import read_points
from shipgen_core.files.polygons import triangulated
from shipgen_core.geometry.surface import Surface
from shipgen_core.reconstruct.reading import UNITS

needs_cad = pytest.mark.skipif(not cad.available(), reason="needs cadquery")

# A barge 4 m broad, whose profile has a notch above its ram.
PROFILE = np.array([(20, 1), (16, 1), (16, 2), (19, 3), (0, 3), (0, 0), (20, 0)], float)
VERTICES = np.array([(x, y, z) for y in (-2, 2) for x, z in PROFILE])
POLYGONS = [[*range(7)], [*range(13, 6, -1)]]
POLYGONS += [[n, n + 7, (n + 1) % 7 + 7, (n + 1) % 7] for n in range(6)] + [[6, 13, 7], [6, 7, 0]]
SIDE = 16 * 3 + 4 + 1.5
VOLUME = 4 * SIDE
AREA = 2 * SIDE + 4 * np.hypot(*(PROFILE - np.roll(PROFILE, 1, axis=0)).T).sum()


def read(folder, name, data):
    (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return read_mesh(folder / name)


def assert_barge(mesh, scale=1, rel=1e-6):
    assert (mesh.volume, mesh.area) == approx((VOLUME * scale**3, AREA * scale**2), rel=rel)


def rows(values, lead="", gap=" "):
    return "".join(lead + gap.join(map(str, row)) + "\n" for row in values)


def obj(gap=" ", corner="{}"):
    faces = ([corner.format(n + 1) for n in polygon] for polygon in POLYGONS)
    return rows(VERTICES, f"v{gap}", gap) + "vn 0 0 1\n" + rows(faces, f"f{gap}", gap)


def relative_obj():
    parts = (
        rows(VERTICES[polygon], "v ") + rows([range(-len(polygon), 0)], "f ")
        for polygon in POLYGONS
    )
    return "o part\n".join(parts)


@pytest.mark.parametrize(
    "text",
    [
        obj(),
        obj("\t"),
        "\ufeff" + obj().replace("\n", "\r\n"),
        obj(corner="{}//1").replace("\n", " # a comment\n  "),
        obj().replace("f 1 2 ", "f 1 2 \\\n"),
        relative_obj(),
    ],
    ids=["plain", "tabs", "BOM", "comments", "continued", "negative"],
)
def test_obj(tmp_path, text):
    assert_barge(read(tmp_path, "a.obj", text).mesh)


def ply(encoding):
    header = (
        f"ply\nformat {encoding} 1.0\nelement vertex 14\n"
        "property float x\nproperty float y\nproperty float z\nproperty uchar red\n"
        f"element face {len(POLYGONS)}\nproperty list uchar uint vertex_indices\n"
        "property short part\n"
        "element edge 1\nproperty int vertex1\nproperty int vertex2\nend_header\n"
    )
    records = [("3fB", *vertex, 9) for vertex in VERTICES]
    records += [(f"B{len(p)}Ih", len(p), *p, 1) for p in POLYGONS] + [("2i", 0, 1)]
    if encoding == "ascii":
        return (header + rows(record[1:] for record in records)).encode()
    order = "<" if "little" in encoding else ">"
    return header.encode() + b"".join(struct.pack(order + r[0], *r[1:]) for r in records)


@pytest.mark.parametrize("encoding", ["ascii", "binary_little_endian", "binary_big_endian"])
def test_ply_with_faces_of_mixed_sizes(tmp_path, encoding):
    assert_barge(read(tmp_path, "a.ply", ply(encoding)).mesh)


OFF = "OFF\n# barge\n14 10 0\n" + rows(VERTICES) + rows([len(p), *p, 0.5, 0.5, 1] for p in POLYGONS)


def test_off(tmp_path):
    assert_barge(read(tmp_path, "a.off", OFF).mesh)


@given(seed=st.integers(0, 999), size=st.integers(4, 12))
def test_a_polygons_triangles_cover_it_once(seed, size):
    rng = np.random.default_rng(seed)
    angles = (np.arange(size) + rng.uniform(0, 0.9, size)) * 2 * np.pi / size
    star = rng.uniform(0.1, 1, (size, 1)) * np.c_[np.cos(angles), np.sin(angles), 0 * angles]
    star = star @ np.linalg.qr(rng.normal(size=(3, 3)))[0]
    mesh = triangulated(star, np.array([size]), np.arange(size))
    exact = 0.5 * np.cross(star, np.roll(star, -1, axis=0)).sum(axis=0)
    assert mesh.area_vectors.sum(axis=0) == approx(exact)
    assert mesh.area == approx(np.linalg.norm(exact))


# A quarter of a box 10 by 4 by 2, without the faces in its planes of symmetry.
QUARTER = [
    [(0, 0, -2), (0, 2, -2), (5, 2, -2), (5, 0, -2)],
    [(0, 2, -2), (0, 2, 0), (5, 2, 0), (5, 2, -2)],
    [(5, 0, -2), (5, 2, -2), (5, 2, 0), (5, 0, 0)],
]
GDF = "box\n2.5 9.80665  ULEN GRAV\n1, 1  ISX ISY\n3\n" + rows(np.reshape(QUARTER, (-1, 6)))


def test_gdf(tmp_path):
    file = read(tmp_path, "a.gdf", GDF.replace("-2", "-0.2D+01"))
    assert (file.mesh.area, file.units, file.up) == (approx(40 + 28 * 2), "m", "z")
    assert np.ptp(file.mesh.vertices, axis=0) == approx([10, 4, 2])
    assert read(tmp_path, "a.gdf", GDF.replace("9.80665", "32.174")).units == "ft"
    with pytest.raises(ShipGenError, match="higher-order"):
        read(tmp_path, "a.gdf", GDF.replace("\n3\n", "\n3 1\n"))


@given(
    name=st.sampled_from(["a.obj", "a.ply", "a.off", "a.gdf"]),
    at=st.floats(0, 1),
    noise=st.binary(max_size=6),
)
def test_damage_gives_a_mesh_or_a_message(tmp_path_factory, name, at, noise):
    whole = {"a.obj": obj().encode(), "a.off": OFF.encode(), "a.gdf": GDF.encode()}
    data = whole.get(name, ply("binary_little_endian"))
    cut = int(at * len(data))
    try:
        mesh = read(tmp_path_factory.mktemp("a"), name, data[:cut] + noise + data[cut + 3 :]).mesh
    except ShipGenError as error:
        assert error.cause
    else:
        assert (mesh.faces < len(mesh.vertices)).all()


@pytest.fixture
def barge(tmp_path):
    mesh = read(tmp_path, "barge.obj", obj()).mesh
    return trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)


@pytest.mark.parametrize("kind", ["gltf", "glb"])
def test_quantised_gltf(barge, tmp_path, kind):
    steps = np.pad(np.round((barge.vertices + 2) / 22 * 65535), ((0, 0), (0, 1))).astype("<u2")
    buffer = steps.tobytes() + barge.faces.astype("<u4").tobytes()
    header = {
        "asset": {"version": "2.0"},
        "extensionsRequired": ["KHR_mesh_quantization"],
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "scale": [22] * 3, "translation": [-2] * 3}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {
                "bufferView": 0,
                "componentType": 5123,
                "count": 14,
                "type": "VEC3",
                "normalized": True,
            },
            {"bufferView": 1, "componentType": 5125, "count": barge.faces.size, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": steps.nbytes, "byteStride": 8},
            {"buffer": 0, "byteOffset": steps.nbytes, "byteLength": 4 * barge.faces.size},
        ],
        "buffers": [{"byteLength": len(buffer)}],
    }
    if kind == "gltf":
        encoded = base64.b64encode(buffer).decode()
        header["buffers"][0]["uri"] = f"data:application/octet-stream;base64,{encoded}"
        data = json.dumps(header)
    else:
        text = json.dumps(header).ljust(1000).encode()
        data = struct.pack("<4s3I4s", b"glTF", 2, 1028 + len(buffer), 1000, b"JSON") + text
        data += struct.pack("<I4s", len(buffer), b"BIN") + buffer
    assert_barge(read(tmp_path, f"a.{kind}", data).mesh, rel=1e-3)
    header["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    with pytest.raises(ShipGenError, match="compressed"):
        read(tmp_path, "a.gltf", json.dumps(header))


def test_collada_states_its_unit_and_up(barge, tmp_path):
    text = barge.export(file_type="dae").decode().replace("Y_UP", "Z_UP")
    file = read(tmp_path, "a.dae", text.replace("<up_axis", '<unit meter="0.0254"/><up_axis'))
    assert_barge(file.mesh)
    assert (file.units, file.usual_up) == ("in", "z")


def test_other_formats_are_refused_by_name(shipgen, tmp_path):
    (tmp_path / "hull.msd").write_bytes(bytes(range(200)))
    for command in ("evaluate", "fit"):
        status, _, error = shipgen(command, "hull.msd")
        assert status == 1 and "read .msd" in error and ".3dm" in error and ".xlsx" in error


def point(*coordinates):
    return rhino.Point3d(*map(float, coordinates))


def rhino_barge():
    outline = rhino.PolylineCurve([point(x, -2, z) for x, z in (*PROFILE, PROFILE[0])])
    return rhino.Extrusion.Create(outline, 4, True)


def rhino_mesh():
    mesh = rhino.Mesh()
    for vertex in VERTICES:
        mesh.Vertices.Add(*map(float, vertex))
    sides = triangulated(VERTICES, np.array([7, 7]), np.ravel(POLYGONS[:2])).faces.tolist()
    for face in sides + POLYGONS[2:]:
        mesh.Faces.AddFace(*face)
    return mesh


def saved(model, folder):
    model.Write(str(folder / "a.3dm"), 7)
    return read_mesh(folder / "a.3dm")


@pytest.mark.parametrize("shape", [rhino_barge, lambda: rhino_barge().ToBrep(), rhino_mesh])
def test_3dm_shows_only_what_rhino_shows(tmp_path, shape):
    model = rhino.File3dm()
    model.Settings.ModelUnitSystem = rhino.UnitSystem.Feet
    for name in ("hull", "old"):
        layer = rhino.Layer()
        layer.Name = name
        layer.IsVisible = name == "hull"
        model.Layers.Add(layer)
    for layer, visible in ((0, True), (0, False), (1, True)):
        attributes = rhino.ObjectAttributes()
        attributes.LayerIndex = layer
        attributes.Visible = visible
        model.Objects.Add(shape(), attributes)
    model.Objects.AddPoint(point(99, 99, 99))
    file = saved(model, tmp_path)
    assert_barge(file.mesh)
    assert file.units == "ft"
    with pytest.raises(ShipGenError, match="truncated"):
        read(tmp_path, "b.3dm", (tmp_path / "a.3dm").read_bytes()[:-200])


def test_3dm_blocks_stand_where_they_are_placed(tmp_path):
    model = rhino.File3dm()
    block = model.InstanceDefinitions.Add(
        "demihull", "", point(0, 0, 0), [rhino_mesh()], [rhino.ObjectAttributes()]
    )
    model.Objects.AddInstanceObject(block, rhino.Transform.Translation(0, 5, 0))
    mirror = rhino.Transform.Mirror(point(0, -2.5, 0), rhino.Vector3d(0, 1, 0))
    model.Objects.AddInstanceObject(block, mirror)
    mesh = saved(model, tmp_path).mesh
    assert mesh.volume == approx(2 * VOLUME) and np.ptp(mesh.vertices[:, 1]) == approx(14)


def test_3dm_curved_and_trimmed_surfaces(tmp_path):
    circle = rhino.Circle(point(0, 0, 0), 2.0)
    for shape, volume in (
        (rhino.Sphere(point(0, 0, 0), 2).ToBrep(), 32 / 3 * np.pi),
        (
            rhino.Extrusion.CreatePipeExtrusion(rhino.Cylinder(circle, 9), 3, True, True).ToBrep(),
            45 * np.pi,
        ),
    ):
        model = rhino.File3dm()
        model.Objects.AddBrep(shape)
        assert saved(model, tmp_path).mesh.volume == approx(volume, rel=0.001)


def iges_of(folder, *shapes):
    from OCP.IGESControl import IGESControl_Writer

    writer = IGESControl_Writer("M", 0)
    for shape in shapes:
        writer.AddShape(shape)
    writer.Write(str(folder / "a.igs"))
    return (folder / "a.igs").read_text()


def box(*size):
    from OCP.BRepPrimAPI import BRepPrimAPI_MakeBox

    return BRepPrimAPI_MakeBox(*(1000.0 * side for side in size)).Shape()


@needs_cad
def test_iges_scale_and_unit_flag(tmp_path):
    text = iges_of(tmp_path, box(20, 4, 3))
    for header, length in ((",.5,6,1HM,", 40), (",1.,6,   ,", 20), (",1.,4,   ,", 20 * 0.3048)):
        assert ",1.,6,1HM," in text
        file = read(tmp_path, "b.igs", text.replace(",1.,6,1HM,", header))
        assert np.ptp(file.mesh.vertices[:, 0]) * UNITS[file.units] == approx(length)


@needs_cad
@pytest.mark.parametrize("entity", [144, 402])
def test_iges_hidden_faces_are_left_out(tmp_path, entity):
    lines = iges_of(tmp_path, box(20, 4, 3), box(30, 9, 9)).splitlines()
    entries = [n for n, line in enumerate(lines) if re.match(rf" +{entity} .{{63}}D", line)][::2]
    for n in entries[len(entries) // 2 :]:
        lines[n] = f"{lines[n][:64]}01{lines[n][66:]}"
    assert read(tmp_path, "b.igs", "\n".join(lines)).mesh.volume == approx(240)


@pytest.mark.parametrize("units", ["mm", "ft"])
@pytest.mark.parametrize(
    "kind",
    ["stl", "obj", "ply", "csv", *(pytest.param(k, marks=needs_cad) for k in ("stp", "igs"))],
)
def test_our_files_read_back_in_any_unit(ship, tmp_path, kind, units):
    core.export(tmp_path / f"a.{kind}", ship, units=units)
    hull = core.read_shape(tmp_path / f"a.{kind}")
    assert hull.source.units == units and hull.body.length == approx(100, rel=0.001)


def test_drawings_and_clouds_in_millimetres(ship, tmp_path):
    widths = []
    for units in ("m", "mm"):
        core.export(tmp_path / f"{units}.dxf", ship, units=units)
        drawing = ezdxf.readfile(tmp_path / f"{units}.dxf")
        lines = drawing.modelspace().query("LWPOLYLINE")
        widths.append(np.ptp([p[0] for line in lines for p in line.get_points()]))
    assert drawing.units == ezdxf.units.MM and widths[1] == approx(1000 * widths[0])
    core.export(tmp_path / "a.xyz", ship, units="mm")
    points, units = read_points(tmp_path / "a.xyz")
    assert units == "mm" and points == approx(1000 * core.point_cloud(ship))


def test_units_on_the_command_line(shipgen, barge, ship, tmp_path):
    def length(*words):
        assert shipgen("export", *words, "out.obj", "--overwrite", "--units", "mm")[0] == 0
        return np.ptp(read_mesh(tmp_path / "out.obj").mesh.vertices[:, 0])

    core.write_hulls(tmp_path / "hulls.csv", [ship])
    core.export(tmp_path / "ours.stl", ship)
    barge.copy().apply_scale(1000).export(tmp_path / "mm.stl")
    axes = "--up", "z", "--bow", "x"
    assert length("hulls.csv") == approx(length("ours.stl")) == approx(100_000, rel=0.001)
    assert length(*axes, "mm.stl") == approx(20_000)
    assert length(*axes, "--file-units", "m", "barge.obj") == approx(20_000)
    assert "--file-units" in shipgen("export", "barge.obj", "b.stl", "--units", "mm")[2]


@pytest.mark.parametrize(
    "kind", ["pdf", "dxf", "svg", *(pytest.param(k, marks=needs_cad) for k in ("stp", "igs"))]
)
def test_files_do_not_name_their_maker(ship, tmp_path, kind):
    core.export(tmp_path / f"a.{kind}", ship)
    text = (tmp_path / f"a.{kind}").read_text(errors="replace")
    assert tmp_path.name not in text
    for name in (getpass.getuser(), socket.gethostname()):
        assert f"{len(name)}H{name}" not in text and not re.search(rf"['(]{name}[')]", text)


def test_a_nurbs_file_stays_an_exact_surface(ship, tmp_path):
    core.export(tmp_path / "a.nurbs", ship)
    (tmp_path / "a.nurbs.gz").write_bytes(gzip.compress((tmp_path / "a.nurbs").read_bytes()))
    body = core.read_shape(tmp_path / "a.nurbs.gz", scale=0.5).body
    assert isinstance(body, Surface) and body.length == approx(50, rel=0.001)
