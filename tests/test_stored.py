"""What each version of each format stored must open for ever. Never rewrite these samples."""

import json
import shutil
from pathlib import Path

import pytest
from pytest import approx

import shipgen_core as core
from shipgen_core.analysis.cfd.simulate import read_result
from shipgen_core.learn.train import fit
from shipgen_core.learn.train.dataset import load_dataset
from shipgen_core.learn.train.plans import Training

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("name", ["hulls-1.csv", "hulls-2.csv"])
def test_tables(name):
    header, first, _ = (line.split(",") for line in (STORED / name).read_text().splitlines())
    e = core.evaluate(core.read_hulls(STORED / name))[0]
    assert e.volume == approx(float(first[header.index("volume")]), rel=1e-3)


def test_brief():
    request = core.Request(**core.read_brief(STORED / "brief-1.toml"))
    assert (request.length, request.volume, request.fix) == (40, 430, {"Beta": 5})


@pytest.mark.parametrize("name", ["offsets-1.csv", "surface-1.nurbs"])
def test_surfaces(name):
    assert core.evaluate(core.read_shape(STORED / name), draft=2.5)[0].volume == approx(430, 0.005)


def test_data_set_checkpoint_and_model(tmp_path):
    data = load_dataset(STORED / "dataset-1")
    shutil.copy(STORED / "stopped-1.checkpoint.npz", tmp_path)
    resumed = next(fit.train(data, tmp_path / "stopped-1.npz", Training("tiny")))
    assert len(data.hulls) == 120 and resumed.stage == "Training the classifier"
    assert len(core.generate(1, seed=0, model=STORED / "model-1.npz").hulls) == 1


def test_cloud_model_and_a_run_of_the_loop(shipgen, tmp_path):
    (sample,) = core.sample_clouds(1, seed=0, model=STORED / "clouds-1.npz")
    assert sample.surface.length == approx(2, rel=0.02)
    journal = shutil.copytree(STORED / "improve-1", tmp_path / "run") / "round-1/fast.jsonl"
    before = journal.read_bytes()
    options = "--count", 4, "--rounds", 1, "--out", "run", "--json", "--workers", 1
    (figures,) = json.loads(shipgen("improve", "--model", STORED / "clouds-1.npz", *options)[1])
    assert journal.read_bytes() == before and figures["designs"] == 4


def test_cfd_result():
    assert read_result(STORED / "cfd-1").cells > 10_000
