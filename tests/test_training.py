import shutil
from itertools import islice

import numpy as np
import pytest
import torch

import shipgen_core
from shipgen_core.analysis.scores import LABELS
from shipgen_core.forms.shipd.checks import passes
from shipgen_core.jobs import finish
from shipgen_core.learn.train import checkpoint, fit
from shipgen_core.learn.train.dataset import Recipe, draw, load_dataset, make_dataset
from shipgen_core.learn.train.evolution import evolve
from shipgen_core.learn.train.plans import Training

RECIPE = Recipe("fair", 2100, 1)  # two shards


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("data")
    finish(make_dataset(path, RECIPE))
    return path


def test_fair_space_runs_from_kayaks_to_tankers():
    hulls, rejects = draw("fair", 5000, np.random.default_rng(0))
    beam, depth = hulls[:, 3], hulls[:, 4]
    assert len(hulls) == 5000 and passes(hulls, "fair").all() and not passes(rejects, "fair").any()
    assert [beam.min(), beam.max()] == pytest.approx([0.04, 0.45], abs=0.01)
    assert [depth.min(), depth.max()] == pytest.approx([0.03, 0.30], abs=0.01)
    assert np.mean((beam > 0.11) & (beam < 0.22) & (depth > 0.05) & (depth < 0.14)) > 0.3


def test_ship_d_recipe_draws_like_the_published_set(reference):
    hulls, rejects = draw("shipd", 3000, np.random.default_rng(0))
    published = reference("shipd-1000")[:, 1:45]
    assert passes(hulls, "feasible").all() and not passes(rejects, "feasible").any()
    # Four standard errors of the difference between the two means.
    assert (np.abs(hulls[:, 1:].mean(0) - published.mean(0)) < 0.15 * published.std(0)).all()


def test_evolution_lowers_drag():
    hulls, labels = evolve(400, 0, np.random.default_rng(0))
    drag = labels[:, LABELS.index("specific_drag")]
    assert passes(hulls, "fair").all() and drag[-100:].mean() < drag[:50].mean() - 0.1


def test_data_set_resumes_to_the_same_result(folder, shipgen, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "shard-00001.npz").unlink()
    assert "unfinished" in shipgen("train", copy, "--out", "model.npz")[2]
    assert "another data set" in shipgen("dataset", "--out", copy)[2]
    assert shipgen("dataset", "--out", copy, "--count", 2100, "--seed", 1)[0] == 0
    assert np.array_equal(load_dataset(copy).labels, load_dataset(folder).labels)


def test_training_does_not_depend_on_the_number_of_cores(folder, tmp_path, monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    data, before = load_dataset(folder), torch.get_num_threads()
    for cores in (2, 1):
        torch.set_num_threads(cores)
        finish(fit.train(data, tmp_path / f"{cores}.npz", Training("tiny", device="cpu")))
    torch.set_num_threads(before)
    assert (tmp_path / "1.npz").read_bytes() == (tmp_path / "2.npz").read_bytes()


def test_training_learns_and_resumes_to_the_same_model(folder, shipgen, tmp_path, monkeypatch):
    data, settings = load_dataset(folder), Training("tiny", device="cpu")
    whole = finish(fit.train(data, tmp_path / "whole.npz", settings))
    assert whole.regressor.error(0)[LABELS.index("volume_full")] < 0.3

    with monkeypatch.context() as patch:
        patch.setattr(checkpoint, "SECONDS", 0)
        assert len(list(islice(fit.train(data, tmp_path / "parts.npz", settings), 170))) == 170
    resumed = next(fit.train(data, tmp_path / "parts.npz", settings))
    assert (resumed.stage, resumed.done) == ("Training the classifier", 21)
    status, out, _ = shipgen("train", folder, "--out", "parts.npz", "--preset=tiny", "--device=cpu")
    assert status == 0 and "held-out" in out
    assert sorted(path.name for path in tmp_path.iterdir()) == ["parts.npz", "whole.npz"]
    fleets = [shipgen_core.generate(2, seed=0, model=f"{name}.npz") for name in ("whole", "parts")]
    assert np.array_equal(fleets[0].parameters, fleets[1].parameters)
