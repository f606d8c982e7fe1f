"""Whether a cloud model collapses or copies, and which constructor fits which shape.

python benchmarks/clouds.py quality TRAINING_FOLDER HELD_OUT_FOLDER [MODEL ...]
python benchmarks/clouds.py constructors HELD_OUT_FOLDER [MODEL]
"""

import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

import shipgen_core as shipgen
from shipgen_core.geometry.solid import solid
from shipgen_core.learn.gan.explore import shape_of
from shipgen_core.learn.gan.model import cloud_model
from shipgen_core.learn.gan.networks import LATENT
from shipgen_core.learn.improve.trials import underwater_part
from shipgen_core.learn.train.examples import mesh_files
from shipgen_core.reconstruct.reading import OUR_AXES

COUNT, SHORTLIST = 200, 6
rng = np.random.default_rng(2027)
PROBES = rng.uniform([-0.5, -0.2, -0.1], [0.5, 0.2, 0.1], (200, 3))


def surface_of(file):
    return solid(shipgen.read_shape(file, **vars(OUR_AXES))).surface


class Clouds:
    """2,500 points on each surface, centred and 1 long. Distances to probes shortlist them."""

    def __init__(self, surfaces):
        self.trees = []
        for surface in surfaces:
            low, high = surface.vertices.min(axis=0), surface.vertices.max(axis=0)
            self.trees.append(
                KDTree((surface.sample(2500, rng) - (low + high) / 2) / (high - low)[0])
            )
        self.marks = np.array([tree.query(PROBES)[0] for tree in self.trees])

    def nearest(self, others):
        """For each cloud, the nearest of the others, and their Chamfer distance in % of L."""
        found = []
        for tree, near in zip(
            self.trees, KDTree(others.marks).query(self.marks, SHORTLIST)[1], strict=True
        ):
            pairs = [((tree, others.trees[n]), (others.trees[n], tree)) for n in near]
            gaps = [50 * sum(a.query(b.data[:600])[0].mean() for a, b in pair) for pair in pairs]
            found.append((near[np.argmin(gaps)], min(gaps)))
        return np.transpose(found)


def quality(training, held, *models):
    taught = Clouds(map(surface_of, mesh_files(Path(training))))
    surfaces = list(map(surface_of, mesh_files(Path(held))[:COUNT]))
    unseen, count = Clouds(surfaces), len(surfaces)

    def novelty(clouds):
        return np.percentile(clouds.nearest(taught)[1], [0, 5, 50]).round(3)

    def report(name, clouds):
        coverage = len(set(clouds.nearest(unseen)[0])) / count
        print(
            f"{name}: coverage {coverage:.0%}, Chamfer {unseen.nearest(clouds)[1].mean():.3f}%",
            end="",
        )
        print(f"; to the nearest training shape (least, 5%, median) {novelty(clouds)}", flush=True)

    print(f"Two samplings of one surface: {unseen.nearest(Clouds(surfaces))[1].mean():.3f}%")
    print("Held-out shapes to the nearest training shape:", novelty(unseen))
    report("Training shapes", Clouds(map(surface_of, mesh_files(Path(training))[:count])))
    for path in models or [None]:
        model, valid, twins = cloud_model(path), 0, 0
        shapes = [shape_of(model, o, 1) for o in model.outputs(rng.standard_normal((500, LATENT)))]
        for shape in shapes:
            try:
                twins += len(underwater_part(shape, model.kind == "hull")[0].hulls()) > 1
                valid += 1
            except shipgen.ShipGenError:
                pass
        print(f"{path or 'shipped'}: {valid} of {len(shapes)} valid as drawn, {twins} twin")
        report("  its samples", Clouds(shape.mesh() for shape in shapes[:count]))


def constructors(held, model=None):
    found = defaultdict(list)
    for file in mesh_files(Path(held))[:60]:
        surface, shape = surface_of(file), shipgen.read_shape(file, **vars(OUR_AXES))
        twin = len(shape.body.slices().below(0.5 * shape.depth).hulls()) > 1
        kind = "body" if model else "twin" if twin else "single"
        cloud = surface.sample(2500, rng)
        for name in ("wrap", "sphere", "auto"):
            start = time.perf_counter()
            try:
                fit = shipgen.fit(cloud, False, name, model, **vars(OUR_AXES))
            except shipgen.ShipGenError:
                found[kind, name].append([np.nan] * 3)
                continue
            seconds, volume = time.perf_counter() - start, shipgen.mesh(fit.surface).volume
            found[kind, name].append(
                [
                    100 * fit.rms / fit.surface.length,
                    100 * abs(volume / surface.volume - 1),
                    seconds,
                ]
            )
    for (kind, name), rows in sorted(found.items()):
        fitted = np.array(rows)[np.isfinite(rows).all(axis=1)]
        print(
            f"{kind}, {name}: {len(fitted)} of {len(rows)}; median RMS %, volume %, s:",
            np.median(fitted, axis=0).round(3) if len(fitted) else "",
        )


if __name__ == "__main__":
    {"quality": quality, "constructors": constructors}[sys.argv[1]](*sys.argv[2:])
