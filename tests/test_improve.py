"""The loop, and the batches that it runs on."""

import json
import os
import signal
import subprocess
import sys
import time
from functools import partial

import numpy as np
import pytest
from distributed import LocalCluster
from pytest import approx
from scipy import stats

import shipgen_core as core
from shipgen_core.analysis.hydrostatics import volume
from shipgen_core.batches import Workers, spread
from shipgen_core.geometry.sphere import SphereSurface
from shipgen_core.learn.improve.rounds import z_test
from shipgen_core.learn.improve.trials import TrialCondition, diversity, rescaled, score
from shipgen_core.learn.train.dataset import Recipe, load_dataset, make_dataset

CONDITION = TrialCondition(afloat=True, length=80, draft=4, volume=2500, speed=8, waves=True)


def test_shrinking_or_thinning_earns_nothing():
    (sample,) = core.sample_clouds(1, seed=0)
    scales = ([1, 1, 1], [0.5, 0.5, 0.5], [1, 0.5, 1], [1, 1, 0.3])
    designs = [SphereSurface(sample.surface.vertices * scale) for scale in scales]
    drags = [score(CONDITION, None, design)["drag"] for design in designs]
    assert drags == approx([drags[0]] * 4, rel=2e-3)
    assert volume(rescaled(designs[2], CONDITION)[0]) == approx(2500)


def test_the_score_is_the_evaluators_own_drag(ship):
    (e,) = core.evaluate(ship, speeds=[7.2, 8, 8.8])
    own = TrialCondition(True, e.length, e.draft, e.volume, 8, True)
    assert score(own, None, ship)["drag"] == approx(np.mean([r.total for r in e.resistance]), 1e-4)


def test_diversity_is_the_share_of_volume_not_in_common(hull):
    wide, narrow = (
        rescaled(hull(), TrialCondition(True, 10, 1, size, 1, True))[0] for size in (10, 5)
    )
    assert diversity([wide, wide]) == 0
    assert diversity([wide, narrow]) == approx(1 / 3, rel=0.03)


def test_z_is_welchs_statistic():
    before, after = np.random.default_rng(0).normal([[0], [0.1]], [[1], [2]], (2, 1000))
    welch = stats.ttest_ind(after, before, equal_var=False)
    assert z_test(before, after) == approx((welch.statistic, welch.pvalue), rel=0.01)


@pytest.mark.parametrize("model", ["clouds", "fair"])
def test_both_models_improve(shipgen, model):
    options = "--count", 120, "--rounds", 2, "--replace", 1, "--keep", 0.15, "--effort", 0.25
    status, out, _ = shipgen("improve", "--model", model, *options, "--niches", 1, "--json")
    first, last = json.loads(out)
    assert status == 0 and last["change"] < -0.08 and last["p"] < 0.01 and first["valid"] > 0.97
    use = ("cloud", "sample") if model == "clouds" else ("generate", "--raw")
    assert shipgen(*use, "--count", 2, "--model", "improved/model.npz")[0] == 0


def test_a_killed_run_resumes_and_repeats_no_evaluation(gliders, shipgen, tmp_path):
    command = [
        "improve",
        "--model",
        gliders[1],
        "--count",
        "30",
        "--rounds",
        "2",
        "--effort",
        "0.01",
    ]
    journal = tmp_path / "a/round-2/fast.jsonl"
    with subprocess.Popen([sys.executable, "-m", "shipgen_core", *command, "--out", "a"]) as run:
        while run.poll() is None and not (journal.exists() and journal.stat().st_size > 100):
            time.sleep(0.005)
        run.kill()
    done = journal.read_bytes()
    journal.write_bytes(done + b'{"design": 29, "dr')
    resumed, whole = (shipgen(*command, "--out", out, "--json", "--workers", 1) for out in "ab")
    assert journal.read_bytes().startswith(done) and done.count(b"\n") < 30
    assert journal.read_bytes().count(b"\n") == 30 and resumed[:2] == whole[:2] and not whole[0]
    assert "another count" in shipgen(*command, "--out", "a", "--count", 31)[2]


def test_a_killed_local_worker_is_an_error_and_not_a_hang():
    with pytest.raises(core.ShipGenError, match="killed"):
        list(spread(os._exit, [1, 1], Workers(2)))


@pytest.mark.skipif(os.name == "nt", reason="it sends SIGKILL")
def test_a_cluster_outlives_one_of_its_workers(tmp_path):
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    designs = [each.surface for each in core.sample_clouds(40, seed=0)]
    evaluate = partial(score, CONDITION, None)
    with LocalCluster(n_workers=2, scheduler_port=0, **options) as cluster:
        workers, found = Workers(cluster=cluster.scheduler_address), {}
        for number, outcome in spread(evaluate, designs, workers):
            found[number] = outcome["drag"]
            if len(found) == 5:
                os.kill(cluster.workers[0].pid, signal.SIGKILL)
        list(make_dataset(tmp_path / "far", Recipe(count=20), workers))
    list(make_dataset(tmp_path / "near", Recipe(count=20)))
    assert found == approx({number: evaluate(d)["drag"] for number, d in enumerate(designs)})
    assert load_dataset(tmp_path / "far").labels == approx(load_dataset(tmp_path / "near").labels)
