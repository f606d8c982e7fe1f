"""The point-cloud GAN, its constructor, and the commands over them."""

import json
import shutil

import numpy as np
import pytest
import torch
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import shipgen_core as core
from shipgen_core.files import cad
from shipgen_core.geometry.solid import solid
from shipgen_core.geometry.sphere import SphereSurface, sphere
from shipgen_core.jobs import finish
from shipgen_core.learn.gan.boxed import example
from shipgen_core.learn.gan.model import cloud_model
from shipgen_core.learn.gan.networks import pointnet
from shipgen_core.learn.train import checkpoint, families
from shipgen_core.learn.train.cloud_model import train_clouds
from shipgen_core.learn.train.gan import TORCH
from shipgen_core.learn.train.plans import CloudTraining
from shipgen_core.reconstruct.reading import OUR_AXES, Reading


def shape_of(mesh):
    return core.shape_from(mesh.vertices, mesh.faces, **vars(OUR_AXES))


@pytest.fixture(scope="module")
def twin():
    rng = np.random.default_rng(6)
    mesh = families._twinned(families._fair_hull(rng), rng)
    return shape_of(type(mesh)(30 * mesh.vertices, mesh.faces))


def test_the_sphere_is_closed_and_faces_outwards():
    box = trimesh.Trimesh(**vars(SphereSurface(sphere().places).mesh()), process=False)
    assert box.is_watertight and box.is_winding_consistent and box.volume == approx(8)
    assert len(SphereSurface(sphere().places).quad_mesh().creases) == 4 * (40 + 20 + 16)
    assert SphereSurface(sphere().places * [1, -1, 1]).fault()


@settings(max_examples=6)
@given(seed=st.integers(0, 10**6), family=st.sampled_from(list(families.FAMILIES.values())))
def test_a_sphere_shrinks_onto_any_member_of_a_family(seed, family):
    body = solid(shape_of(family(np.random.default_rng(seed))))
    made = finish(example(body))
    surface = SphereSurface(made.box.leave(made.vertices))
    assert surface.mesh().volume == approx(body.surface.volume, rel=0.03)
    assert made.cloud.shape == (2500, 3) and not surface.fault()


def test_faults_of_a_mesh_do_not_reach_its_solid(ship):
    mesh = core.mesh(ship, 3000)
    faces = mesh.faces[mesh.area_vectors[:, 2] < 0.999 * np.linalg.norm(mesh.area_vectors, axis=1)]
    faces[::2] = faces[::2, ::-1]
    mended = solid(core.shape_from(mesh.vertices, faces, **vars(OUR_AXES)))
    assert (mended.surface.volume, mended.surface.area) == approx(
        (mesh.volume, mesh.area), rel=0.01
    )


def test_numpy_and_torch_agree_and_the_order_of_points_is_nothing():
    encoder, rng = cloud_model(None).constructor.encoder, np.random.default_rng(0)
    points, none = rng.uniform(-1, 1, (2, 50, 3)).astype("f4"), np.zeros((2, 0), "f4")
    tensors = {name: torch.tensor(weight) for name, weight in encoder.items()}
    theirs = pointnet(tensors, torch.tensor(points), torch.tensor(none), TORCH).numpy()
    assert pointnet(encoder, rng.permutation(points, axis=1), none) == approx(theirs, abs=1e-4)


def test_samples_are_closed_varied_hulls_that_evaluate(shipgen, tmp_path):
    assert (
        shipgen("cloud", "sample", "--count", 30, "--seed", 1, "--length", 40, "--out", "é s")[0]
        == 0
    )
    samples, hulls = core.sample_clouds(30, seed=1, length=40), set()
    for file, sample in zip(sorted(tmp_path.glob("é s/*.stl")), samples, strict=True):
        mesh, shape = trimesh.load(file), core.read_shape(file)
        (e,) = core.evaluate(shape, draft=0.5 * shape.depth, speeds=[5])
        assert mesh.is_watertight and e.length == approx(40, rel=1e-3)
        assert trimesh.load(file.with_suffix(".ply")).vertices == approx(sample.cloud, abs=1e-5)
        hulls.add(len(shape.body.slices().below(e.draft).hulls()))
    assert hulls == {1, 2}
    status, _, error = shipgen("cloud", "sample", "--out", "é s")
    assert status == 1 and "exists already" in error


@pytest.mark.skipif(not cad.available(), reason="cadquery is not installed")
def test_samples_go_on_to_solids(tmp_path):
    import cadquery

    for sample in core.sample_clouds(3, seed=2):
        core.export(tmp_path / "a.step", sample.surface, overwrite=True)
        made = cadquery.importers.importStep(str(tmp_path / "a.step")).val()
        assert made.isValid()
        assert made.Volume() / 1e9 == approx(sample.surface.mesh().volume, rel=0.015)


def test_a_blend_starts_and_ends_on_the_users_hulls_and_makes_no_detour(ship, hull):
    ends = [core.mesh(parameters) for parameters in (ship, hull(LOA=100))]
    blends = core.blend_shapes(*map(shape_of, ends), [-0.5, 0, 0.5, 1, 1.5])
    volumes = [each.surface.mesh().volume for each in blends]
    assert volumes[1::2] == approx([end.volume for end in ends], rel=0.015)
    assert volumes == sorted(volumes)
    with pytest.raises(core.ShipGenError, match="λ must be"):
        core.blend_shapes(*map(shape_of, ends), [2])


def test_fit_takes_the_better_constructor_for_each_kind_of_shape(ship, twin, shipgen, tmp_path):
    assert not isinstance(core.fit(core.point_cloud(ship), False).surface, SphereSurface)
    surface = solid(twin).surface
    np.save(tmp_path / "twin.npy", surface.sample(2500, np.random.default_rng(0)) + [3, 1, 2])
    status, out, _ = shipgen("fit", "twin.npy", "--bow", "x", "--json")
    assert status == 0 and json.loads(out)[0]["parameters"] is None
    fitted = trimesh.load(tmp_path / "fit/hull.obj")
    assert fitted.is_watertight and fitted.volume == approx(surface.volume, rel=0.03)


def test_training_skips_bad_files_and_resumes_to_the_same_model(gliders, tmp_path, monkeypatch):
    folder, skipped = shutil.copytree(gliders[0], tmp_path / "in"), []
    (folder / "cut.stl").write_bytes(next(folder.iterdir()).read_bytes()[:5000])
    monkeypatch.setattr(checkpoint, "SECONDS", 0)

    def job():
        how = CloudTraining("body", effort=0.005)
        return train_clouds(folder, tmp_path / "m.npz", how, Reading(), skip=skipped.append)

    next(p for p in job() if p.stage == "Training the GAN" and p.done == 3)
    monkeypatch.setattr(checkpoint, "SECONDS", 30)
    finish(job())
    assert "cut.stl" in skipped[0] and "truncated" in skipped[0]
    resumed, whole = cloud_model(tmp_path / "m.npz"), cloud_model(gliders[1])
    assert all((resumed.generator[name] == w).all() for name, w in whole.generator.items())


def test_tuning_moves_the_shipped_model_to_the_users_family(gliders, shipgen):
    options = "--tune", "--kind", "body", "--effort", 0.2, "--out", "m.npz", "--workers", 1
    assert shipgen("cloud", "train", gliders[0], *options)[0] == 0

    def fullness(model):
        meshes = [each.surface.mesh() for each in core.sample_clouds(9, seed=0, model=model)]
        return np.median([mesh.volume / np.ptp(mesh.vertices, axis=0).prod() for mesh in meshes])

    assert fullness(None) > 0.45 and fullness("m.npz") == approx(fullness(gliders[1]), rel=0.25)


def test_the_papers_recipe_has_its_layers(gliders, shipgen):
    options = "--recipe", "paper", "--kind", "body", "--effort", 0.01, "--out", "m.npz"
    assert shipgen("cloud", "train", gliders[0], *options, "--workers", 1)[0] == 0
    generator = cloud_model("m.npz").generator
    shapes = [generator[f"layer{number}"].shape for number in range(4)]
    assert shapes == [(100, 256), (256, 512), (512, 1025), (1025, 7500)]
    assert core.sample_clouds(1, model="m.npz")[0].cloud.shape == (2500, 3)
