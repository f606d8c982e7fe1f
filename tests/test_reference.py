"""Agreement with Ship-D's published hulls, and with converged values computed for them."""

import numpy as np
from numpy.testing import assert_allclose

import shipgen_core as shipgen
from shipgen_core.analysis.objectives import DRAFTS, wave_coefficients
from shipgen_core.forms.shipd.checks import passes
from shipgen_core.forms.shipd.slicing import slice_hulls


def test_constraint_values(reference):
    table = reference("constraints")
    assert_allclose(shipgen.constraints(table[:, :45]), table[:, 45:], atol=1e-6)


def test_unsound_hulls_of_the_data_set(reference):
    verdicts = shipgen.check(reference("shipd-1000")[:, :45])
    assert all(verdict.feasible for verdict in verdicts)
    unsound = [row for row, verdict in enumerate(verdicts) if not verdict.sound]
    assert unsound == [33, 213, 253, 336, 401, 418, 483, 558, 563, 572]


def test_offsets(reference):
    hulls, points = reference("shipd-1000")[:, :45], reference("offsets")
    for row in np.unique(points[:, 0]):
        _, aft, z, y = points[points[:, 0] == row].T
        assert_allclose(shipgen.offsets(hulls[int(row)], 10 - aft, z), y, atol=1e-6)


def test_hydrostatics_and_wave_drag_at_half_depth(reference):
    table = reference("measures")
    hulls = reference("shipd-1000")[table[:, 0].astype(int), :45]
    ours = []
    for hull, slices in zip(hulls, slice_hulls(hulls, DRAFTS), strict=True):
        (e,) = shipgen.evaluate(hull, draft=slices.edges[-1] / 2, speeds=[1])
        figures = [e.volume, e.wetted_area, e.waterplane_area, e.lwl, e.bwl, 10 - e.lcb, e.kb]
        ours.append([*figures, *wave_coefficients(slices, 10)[2, 1::2]])
    percent = np.percentile(100 * np.abs(ours / table[:, 2:] - 1), 95, axis=0)
    assert (percent < [0.05, 0.5, 0.05, 0.25, 0.1, 0.05, 0.05, 2, 1, 1, 1]).all(), percent


def test_objectives_beside_the_published_labels(reference):
    table = reference("shipd-1000")[:200]
    table = table[passes(table[:, :45], "sound")]
    ours = shipgen.objectives(table[:, :45])
    assert np.median(np.abs(ours["wave_drag"] - table[:, 45])) < 1  # theirs has only 21 angles
    assert np.median(np.abs(ours["volume_full"] - table[:, 49])) < 0.002
    # Their search often stops short; where it does not, the two differ by their grids.
    assert (ours["max_box"] / table[:, 50]).min() > 0.98


def test_examples_are_sound_and_measurable(reference):
    for evaluation in shipgen.evaluate(reference("shipd-examples", header=0)):
        assert 0 < evaluation.block_coefficient < 1.1
        assert all(0 < point.total < np.inf for point in evaluation.resistance)
