import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import shipgen_core as shipgen


def assert_closed_and_true(surface, hull):
    (full,) = shipgen.evaluate(hull, draft=hull[0] * hull[shipgen.COLUMN["Dd"]], speeds=[1])
    assert surface.is_watertight and surface.is_winding_consistent
    assert surface.euler_number == 2
    assert surface.volume == approx(full.volume, rel=0.003)
    assert surface.area == approx(full.wetted_area + full.waterplane_area, rel=0.005)
    assert surface.center_mass == approx([full.lcb, 0, full.kb], abs=0.002 * hull[0])
    assert surface.bounds[:, 2] == approx([0, full.depth])


@given(seed=st.integers(0, 10**6))
def test_meshes_stay_closed_in_single_precision(any_hull, seed):
    mesh = shipgen.mesh(any_hull(seed))
    surface = trimesh.Trimesh(mesh.vertices.astype(np.float32), mesh.faces)
    assert_closed_and_true(surface, any_hull(seed))


def test_published_examples(reference):
    for hull in reference("shipd-examples", header=0):
        mesh = shipgen.mesh(hull)
        assert_closed_and_true(trimesh.Trimesh(mesh.vertices, mesh.faces), hull)


@pytest.mark.parametrize("name", ["a.stl", "b.OBJ", "é c.ply"])
def test_files_read_back(any_hull, tmp_path, name):
    shipgen.export(tmp_path / name, any_hull(2))
    assert_closed_and_true(trimesh.load(tmp_path / name), any_hull(2))


def test_bow_points_towards_positive_x(hull):
    vertices = shipgen.mesh(hull(Ls=0, SK_z=0, Bs=1, Bc_trans=0.2)).vertices
    assert vertices[vertices[:, 0] < 0.01, 1].max() == approx(1)
    assert vertices[vertices[:, 0] > 9.99, 1].max() < 0.001


def test_point_cloud_is_even_and_on_the_surface(hull):
    x, y, z = shipgen.point_cloud(hull(), 20_000).T
    (full,) = shipgen.evaluate(hull(), draft=1)
    deck, side = z > 1 - 1e-9, (z > 1e-9) & (z < 0.999)
    assert deck.mean() == approx(15 / (full.wetted_area + 15), abs=0.01)
    assert np.abs(y[side]) == approx(shipgen.offsets(hull(), x[side], z[side]), abs=0.002)


def test_unsound_hull_is_refused_with_the_reason(hull, tmp_path):
    with pytest.raises(shipgen.ShipGenError, match="longer than the hull"):
        shipgen.export(tmp_path / "a.stl", hull(Lb=0.9))
    assert not list(tmp_path.iterdir())
