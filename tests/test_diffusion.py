import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

import shipgen_core as shipgen
from shipgen_core.analysis.scores import label
from shipgen_core.forms.shipd.checks import passes
from shipgen_core.forms.spaces import SPACES
from shipgen_core.jobs import finish
from shipgen_core.learn.diffusion import model as models
from shipgen_core.learn.diffusion.network import forward, initial_weights, level, pull_back
from shipgen_core.learn.diffusion.normaliser import Normaliser
from shipgen_core.learn.train.dataset import draw


@pytest.mark.parametrize("space", SPACES)
def test_normaliser_round_trip(space):
    rng = np.random.default_rng(0)
    hulls = draw(space, 3000, rng)[0]
    normaliser = Normaliser.fit(hulls, SPACES[space])
    codes = normaliser.encode(hulls, rng)
    decoded = normaliser.decode(codes)
    assert np.abs(codes.mean(axis=0)).max() < 0.15
    assert_allclose(codes.std(axis=0), 0.85, atol=0.25)
    assert np.percentile(np.abs(decoded - hulls), 99) < 1e-3
    for name in ("Beta", "bit_BB", "Lbb"):  # shared values come back exactly
        column = shipgen.COLUMN[name]
        assert np.array_equal(decoded[:, column] == 0, hulls[:, column] == 0)


def test_numpy_network_matches_torch_and_its_autograd():
    rng = np.random.default_rng(0)
    weights, tape = initial_weights(44, 24, 32, 3, 5, rng), []
    codes, wanted = rng.standard_normal((7, 44), "f4"), rng.standard_normal((7, 5), "f4")
    levels = level(rng.random(7))
    ours = forward(weights, codes, levels, tape=tape)

    inputs = torch.tensor(codes, requires_grad=True)
    tensors = {name: torch.tensor(array) for name, array in weights.items()}
    theirs = forward(tensors, inputs, torch.tensor(levels), torch.sigmoid)
    theirs.backward(torch.tensor(wanted))
    assert_allclose(ours, theirs.detach().numpy(), atol=1e-6)
    assert_allclose(pull_back(weights, tape, wanted @ weights["head"].T), inputs.grad, atol=1e-6)


def test_gradient_of_an_added_head_against_finite_differences():
    rng = np.random.default_rng(0)
    codes, regressor = rng.standard_normal((600, 44)), models.shipped_model("fair").regressor
    regressor = finish(regressor.with_head("own", codes, np.abs(codes[:, 7]), rng))
    at, step = codes[:20], 1e-3 * rng.standard_normal((20, 44))
    wanted = rng.random((20, len(regressor.names)))
    change = regressor.read(at + step, 0.2)[0] - regressor.read(at - step, 0.2)[0]
    expected = 2 * (regressor.read(at, 0.2)[1](wanted) * step).sum(axis=1)
    assert_allclose((change * wanted).sum(axis=1), expected, atol=1e-4)


@pytest.mark.parametrize("space", SPACES)
def test_shipped_regressor_still_describes_the_evaluators(space):
    rng, model = np.random.default_rng(99), models.shipped_model(space)
    hulls = draw(space, 100, rng)[0]
    hulls = hulls[passes(hulls, "sound")]
    misses = model.regressor.predict(model.normaliser.encode(hulls, rng)) - label(
        model.form.hulls(hulls)
    )
    assert (np.median(np.abs(misses), axis=0) < 0.15 * model.regressor.deviation).all()


def test_feasibility_guide_raises_the_share_of_feasible_vectors():
    plain, guided = (
        passes(shipgen.sample(200, seed=0, space="shipd", gamma=gamma), "feasible").mean()
        for gamma in (0, 0.5)
    )
    assert 0.4 < plain < 0.95 and guided >= 0.985


def test_the_papers_update():
    hulls = shipgen.sample(24, seed=0, space="shipd", update="paper")
    assert passes(hulls, "feasible").mean() > 0.8


def test_shipped_models_fit_their_budget():
    assert sum(file.stat().st_size for file in models._SHIPPED.iterdir()) < 10e6


def test_foreign_and_future_model_files(tmp_path):
    (tmp_path / "text.npz").write_text("not a model")
    np.savez(tmp_path / "pickle.npz", about=np.array([{}]))
    np.savez(tmp_path / "future.npz", about='{"format": 99}')
    for name, words in {"text": "not a model", "pickle": "not a model", "future": "99"}.items():
        with pytest.raises(shipgen.ShipGenError, match=words):
            shipgen.sample(model=tmp_path / f"{name}.npz")
