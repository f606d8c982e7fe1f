"""From point clouds to surfaces and parameters."""

import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import trimesh
from pytest import approx
from test_surfaces import distances, whole_volume

import shipgen_core as core
from shipgen_core.files import cad
from shipgen_core.files.meshes import read_mesh
from shipgen_core.reconstruct.reading import Reading
from shipgen_core.reconstruct.scan import scan


def noisy(mesh, count=2500):
    rng = np.random.default_rng(1)
    return mesh.sample(count, rng) + rng.normal(0, 5e-4 * np.ptp(mesh.vertices[:, 0]), (count, 3))


def assert_close(result, truth, volume):
    fitted = core.mesh(result.surface)
    solid = trimesh.Trimesh(fitted.vertices + [0, 0, result.source.keel], fitted.faces)
    gaps = distances(solid.sample(3000), truth) / np.ptp(truth.vertices[:, 0])
    assert solid.is_watertight and np.sqrt(np.mean(gaps**2)) < 0.001
    assert solid.volume == approx(volume, rel=0.01)


@pytest.mark.parametrize("fault", ["none", "one side", "holes", "strays", "no deck", "dense"])
def test_clouds_as_they_come(ship, fault):
    mesh, rng = core.mesh(ship), np.random.default_rng(2)
    points = noisy(mesh, 60_000 if fault == "dense" else 2500)
    if fault == "one side":
        points[:, 1] = -np.abs(points[:, 1])
    elif fault == "holes":
        points = points[np.linalg.norm(points[:, None] - points[:5], axis=2).min(axis=1) > 3.5]
    elif fault == "strays":
        points = np.vstack([points, rng.uniform([-40, -40, -30], [140, 40, 40], (25, 3))])
    elif fault == "no deck":
        points, normals = mesh.scatter(2500, rng)
        points = points[normals[:, 2] < 0.99]
    assert_close(core.fit(points, parameters=False), mesh, whole_volume(ship))


@pytest.mark.parametrize("half", [False, True])
def test_a_sparse_cloud_is_read_rightly_or_refused(any_hull, half):
    read = []
    for seed in range(0, 60, 2):
        points = noisy(core.mesh(any_hull(seed), 2000), 600)
        points[:, 1] = np.abs(points[:, 1]) if half else points[:, 1]
        with suppress(core.ShipGenError):
            read.append(scan(points, Reading()).axes)
    assert len(read) > 20 and {(axes.up, axes.half) for axes in read} == {("+z", half)}


def test_a_fitted_hull_floats_at_the_same_draft(ship):
    fitted = core.mesh(core.fit(noisy(core.mesh(ship)), parameters=False).surface)
    (e,) = core.evaluate(core.shape_from(fitted.vertices, fitted.faces), draft=5)
    assert e.volume == approx(core.evaluate(ship)[0].volume, rel=0.01)


@pytest.mark.parametrize("name", ["DTC-scaled.stl", "dtmb5415.stl"])
def test_real_hulls(benchmark_hull, name):
    mesh = read_mesh(benchmark_hull(name)).mesh
    result = core.fit(noisy(mesh))
    assert_close(result, mesh, trimesh.Trimesh(mesh.vertices, mesh.faces).volume)
    assert core.check(result.parameters)[0].sound and result.parameter_rms > result.rms


def test_command_from_cloud_to_variations(shipgen, ship):
    np.save("scan.npy", 1000 * noisy(core.mesh(ship))[:, [1, 2, 0]] * [1, 1, -1])
    assert "--units" in shipgen("fit", "scan.npy")[2] and not Path("fit").exists()
    (record,) = json.loads(shipgen("fit", "scan.npy", "--units", "mm", "--json")[1])
    assert (record["source"]["up"], record["source"]["bow"]) == ("+y", "-z")
    assert record["rms"] < 0.06 and record["parameter_rms"] < 0.1
    assert trimesh.load("fit/hull.obj").volume == approx(whole_volume(ship), rel=0.01)
    assert whole_volume(core.read_hulls("fit/hulls.csv")[0]) == approx(whole_volume(ship), rel=0.01)
    assert len(trimesh.load("fit/deviation.ply").colors) == 2500
    assert Path("fit/hull.step").exists() == cad.available()
    assert "exists already" in shipgen("fit", "scan.npy", "--out", "fit")[2]
    status, out, _ = shipgen(
        "generate", "--like", "fit/hulls.csv", "--count", 3, "--seed", 1, "--json"
    )
    assert status == 0 and [hull["beam"] for hull in json.loads(out)] == approx([16] * 3, rel=0.01)


def test_what_is_not_a_hull_is_refused(ship):
    points, rng = noisy(core.mesh(ship)), np.random.default_rng(0)
    for cloud, words in (
        (points[:20], "20 points"),
        (points * [1, 1, 0], "flat sheet"),
        (np.vstack([points, [np.nan] * 3]), "NaN"),
        (rng.random((2500, 3)) * [100, 20, 10], "no hull fits"),
        (rng.normal(size=(2500, 3)) * [30, 6, 3], "no hull fits"),
    ):
        with pytest.raises(core.ShipGenError, match=words):
            core.fit(cloud)
