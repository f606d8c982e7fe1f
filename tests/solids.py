"""Small bodies for tests, and their exact figures from the manifold library's own Booleans.

Keep no solid in a module's globals or a test's parameters, or manifold lists it as a leak at exit.
"""

import numpy as np
from manifold3d import CrossSection, Manifold, Mesh64, OpType

import shipgen_core as shipgen


def box(x, y, z):
    """Between pairs of coordinates."""
    low, high = np.transpose([x, y, z])
    return Manifold.cube(high - low).translate(low)


def pontoon(length=40, beam=10, depth=4, bottom=0):
    """Wall-sided, with a pointed bow over its last quarter."""
    y = beam / 2
    plan = [(0, -y), (0.75 * length, -y), (length, 0), (0.75 * length, y), (0, y)]
    return CrossSection([plan]).extrude(depth - bottom).translate([0, 0, bottom])


def arrays(*solids):
    """Vertices and faces of the solids as they are, not united."""
    meshes = [solid.to_mesh64() for solid in solids]
    firsts = np.cumsum([0, *(len(mesh.vert_properties) for mesh in meshes)])
    faces = [np.array(m.tri_verts, dtype=int) + n for m, n in zip(meshes, firsts, strict=False)]
    return np.vstack([mesh.vert_properties[:, :3] for mesh in meshes]), np.vstack(faces)


def manifold(vertices, faces):
    return Manifold(Mesh64(np.array(vertices, order="C"), np.array(faces, np.uint64, order="C")))


def union(*solids):
    return Manifold.batch_boolean(list(solids), OpType.Add)


def measure(vertices, faces, reading=None, **condition):
    hull = shipgen.shape_from(vertices, faces, **reading or {})
    return shipgen.evaluate(hull, speeds=[1.0], **condition)[0]


def below(solid, level):
    return solid.trim_by_plane([0, 0, -1], -level)


def centroid(solid):
    vertices, faces = arrays(solid)
    corners = vertices[faces]
    volumes = np.linalg.det(corners) / 6
    return volumes @ corners.sum(axis=1) / 4 / volumes.sum()


def afloat(solid, level):
    """The volume and the wetted area."""
    wet = below(solid, level)
    return wet.volume(), wet.surface_area() - solid.slice(level).area()


def lever(solid, volume, gravity, heel):
    """GZ at a heel to starboard, free to sink and trim."""
    from scipy.optimize import brentq

    def offset(trim):
        turned = solid.translate(-np.array(gravity)).rotate([heel, 0, 0]).rotate([0, trim, 0])
        _, _, low, _, _, high = turned.bounding_box()
        level = brentq(lambda z: below(turned, z).volume() - volume, low, high, xtol=1e-7)
        return centroid(below(turned, level))

    return -offset(brentq(lambda trim: offset(trim)[0], -25, 25, xtol=1e-5))[1]
