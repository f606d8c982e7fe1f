"""The geometry and evaluators against reference tables, and against themselves refined.

python benchmarks/accuracy.py FOLDER    with shipd-1000, constraints, offsets and measures.csv
"""

import sys
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import shipgen_core as shipgen
from shipgen_core.analysis.objectives import DRAFTS, objectives_of, wave_coefficients
from shipgen_core.forms.shipd.checks import passes
from shipgen_core.forms.shipd.slicing import Resolution, slice_hulls


def load(name):
    return np.loadtxt(Path(sys.argv[1]) / f"{name}.csv", delimiter=",", skiprows=1)


published, vectors, points = load("shipd-1000"), load("constraints"), load("offsets")
hulls, measures = published[:, :45], load("measures")
print(f"constraints: {np.abs(shipgen.constraints(vectors[:, :45]) - vectors[:, 45:]).max():.1e}")
misses = [shipgen.offsets(hulls[int(row)], 10 - aft, z) - y for row, aft, z, y in points]
print(f"offsets: {np.abs(misses).max():.1e} m")

chosen, ours = hulls[measures[:, 0].astype(int)], []
for hull, slices in zip(chosen, slice_hulls(chosen, DRAFTS), strict=True):
    (afloat,) = shipgen.evaluate(hull, draft=slices.edges[-1] / 2)
    ours.append([afloat.volume, afloat.wetted_area, *wave_coefficients(slices, 10)[2, 1::2]])
errors = np.percentile(100 * np.abs(ours / measures[:, [2, 3, 9, 10, 11, 12]] - 1), 95, axis=0)
print("95th percentile, %: volume, wetted area, Cw at Fn 0.15 to 0.45", errors.round(3))

sound = published[passes(hulls, "sound")]
values = shipgen.objectives(sound[:, :45])
fine = slice_hulls(sound[:200, :45], DRAFTS, Resolution(segments=192, bands=20, sweep=0.025))
refined = np.array([objectives_of(slices, 10) for slices in fine])
for (name, v), theirs, better in zip(values.items(), sound[:, 45:].T, refined.T, strict=True):
    print(
        f"{name}: mean {v.mean():.3f} (published {theirs.mean():.3f}),",
        f"rank correlation {spearmanr(v, theirs)[0]:.3f},",
        f"change when refined fourfold {np.percentile(np.abs(v[:200] - better), 95):.4f} (95%)",
    )
ratio = values["max_box"] / sound[:, 50]
print("MaxBox over the published: least, median, 95%", np.percentile(ratio, [0, 50, 95]).round(3))
