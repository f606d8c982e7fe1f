"""The optimiser, on problems with known answers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import lsq_linear

from shipgen_core.design import sqp
from shipgen_core.design.derivatives import Secants, forward_differences
from shipgen_core.design.interior_point import solve_qp
from shipgen_core.jobs import finish


class Textbook(sqp.Programme):
    """Each kind of term is a function of the variables, which run from `low` to `high`."""

    least_radius = 1e-5

    def __init__(self, low, high, **kinds):
        self.scaled = lambda x: low + (high - low) * x
        self.kinds = kinds

    def terms(self, x, objectives=True):
        given = {kind: np.column_stack(f(*self.scaled(x).T)) for kind, f in self.kinds.items()}
        return sqp.Terms.of(len(x), **given)

    def solve(self, *x, steps=60):
        iterates = finish(sqp.start(self, np.array([x], dtype=float)))
        finish(sqp.minimise(self, iterates, steps))
        return self.scaled(iterates[0].x)


def test_quadratic_programme_of_nocedal_and_wright():
    """Their example 16.4: the point of a polygon nearest to (1, 2.5)."""
    normals = np.array([[[-1.0, 2], [1, 2], [1, -2]]])
    bounds = np.zeros((1, 2)), np.full((1, 2), 10.0)
    hessian, gradient = 2 * np.eye(2)[None], np.array([[-2.0, -5]])
    found, converged = solve_qp(
        hessian, gradient, normals, np.array([[2.0, 6, 2]]), np.full(3, 1e9), bounds
    )
    assert converged.all() and found[0] == approx([1.4, 1.7], abs=1e-5)


@given(seed=st.integers(0, 10**6))
def test_bounded_least_squares_against_scipy(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.normal(size=(3, 12, 6)), 3 * rng.normal(size=(3, 12))
    bounds = -rng.random((3, 6)), rng.random((3, 6))
    hessian, gradient = a.transpose(0, 2, 1) @ a, -np.einsum("nk,nkv->nv", b, a)
    found, converged = solve_qp(hessian, gradient, a[:, :0], b[:, :0], np.zeros(0), bounds, 1e-11)
    assert converged.all()
    for ours, *problem, low, high in zip(found, a, b, *bounds, strict=True):
        assert ours == approx(lsq_linear(*problem, (low, high), method="bvls").x, abs=1e-5)


def test_conflicting_constraints_share_the_miss_by_their_penalties():
    """d ≤ -1 and d ≥ 1, the second three times as firm."""
    one = np.ones((1, 1))
    normals, penalties = np.array([[[1.0], [-1]]]), np.array([1e6, 3e6])
    problem = one[None], 0 * one, normals, -np.ones((1, 2)), penalties, (-5 * one, 5 * one)
    assert solve_qp(*problem)[0] == approx(0.5, abs=1e-5)
    assert not solve_qp(*problem, tolerance=0)[1].any()


def test_hock_and_schittkowski_71():
    problem = Textbook(
        1,
        5,
        objectives=lambda a, b, c, d: [(a * d * (a + b + c) + c) / 17],
        equalities=lambda a, b, c, d: [(a * a + b * b + c * c + d * d) / 40 - 1],
        inequalities=lambda a, b, c, d: [1 - a * b * c * d / 25],
    )
    # Forward differences are of first order, in a step of 0.008 here.
    assert problem.solve(0, 1, 1, 0) == approx([1, 4.7430, 3.8211, 1.3794], abs=0.01)


def test_rosenbrock_as_least_squares():
    problem = Textbook(-2, 2, residuals=lambda a, b: [10 * (b - a * a), 1 - a])
    assert problem.solve(0.2, 0.75) == approx([1, 1], abs=1e-4)


@pytest.mark.parametrize("kind", ["inequalities", "rules"])
def test_lowest_point_of_a_disc(kind):
    disc = {kind: lambda a, b: [a * a + b * b - 1]}
    found = Textbook(-2, 2, objectives=lambda a, b: [0.3 * a + 0.4 * b], **disc).solve(0.9, 0.8)
    assert found == approx([-0.6, -0.8], abs=0.01) and found @ found < 1


def test_a_preference_holds_against_the_cost_but_gives_way_to_a_constraint():
    kinds = {"objectives": lambda a: [a], "preferences": lambda a: [0.5 - a]}
    assert Textbook(0, 1, **kinds).solve(0.9) == approx([0.5], abs=0.001)
    assert Textbook(0, 1, **kinds, inequalities=lambda a: [a - 0.3]).solve(0.9) == approx(
        [0.3], abs=0.003
    )


def test_restoration_is_the_least_move():
    line = Textbook(0, 1, equalities=lambda a, b: [a + 2 * b - 1])
    iterates = finish(sqp.start(line, np.array([[0.4, 0.3]])))
    sqp.step(line, iterates)
    sqp.restore(line, iterates, sqp.Terms.of(1, equalities=np.array([[0.1]])))
    assert iterates[0].x == approx([0.38, 0.26], abs=1e-4)


def test_successive_halving_finds_the_deepest_of_several_hollows():
    waves = Textbook(0, 1, objectives=lambda a: [(a - 0.6) ** 2 - 0.1 * np.cos(30 * (a - 0.6))])
    starts = finish(sqp.start(waves, np.linspace(0.03, 0.97, 8)[:, None]))
    rungs = [sqp.Rung(waves, 8, 8), sqp.Rung(waves, 4, 10), sqp.Rung(waves, 2, 30)]
    best, _ = finish(sqp.successive_halving(starts, rungs))
    assert best.x == approx([0.6], abs=0.003)


def test_differences_skip_held_variables_and_jumps():
    x, free = np.array([[0.2, 1.0, 0.3]]), np.array([[True, True, False]])
    _, (jacobian,) = forward_differences(
        lambda at: [np.column_stack([at @ [1, 2, 3], at[:, 0] > 0.2001])], x, free
    )
    assert jacobian[0] == approx(np.array([[1, 2, 0], [0, 0, 0]]))


def test_secants_serve_nearby_designs_only():
    secants, free = Secants(lambda x: x**2, step=0.02, reuse=0.1), np.array([True])
    slopes = [secants.jacobian(np.array([at]), free).item() for at in (0.2, 0.25, 0.4)]
    assert slopes == approx([0.42, 0.42, 0.82])
