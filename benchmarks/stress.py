"""Vectors in and out of range, through check, evaluate and mesh: right figures, or a refusal.

python benchmarks/stress.py [COUNT]
"""

import re
import sys
import warnings
from collections import Counter

import numpy as np

import shipgen_core as shipgen
from shipgen_core.batches import spread
from shipgen_core.forms.shipd.parameters import BITS, HIGH, LOW
from shipgen_core.forms.shipd.shipd_space import plain_draws
from shipgen_core.learn.train.dataset import draw

BATCH = 500
ODD = [0, -0.0, 1, -1, 0.5, 90, 180, 1e-300, 1e-12, 1e12, -1e300, 1e300, np.inf, np.nan]


def vectors(rng):
    """Plain draws, and real hulls that are disturbed, put on a bound, or given an odd value."""
    real = np.vstack([draw(space, BATCH // 10, rng)[0] for space in ("fair", "shipd")])
    hulls, kind = real[rng.integers(len(real), size=BATCH)], rng.integers(8, size=(BATCH, 1))
    noise = (HIGH - LOW) * rng.normal(size=hulls.shape) * 10 ** rng.uniform(-1.5, 0.5, (BATCH, 1))
    noise[:, BITS] = 0
    few = rng.random(hulls.shape) < rng.uniform(0.04, 0.4, (BATCH, 1))
    edge = np.where(rng.random(hulls.shape) < 0.5, LOW, HIGH)
    hulls = np.select(
        [kind < 2, kind < 4, (kind < 6) & few, (kind >= 6) & few],
        [plain_draws(BATCH, rng), hulls + noise, edge, rng.choice(ODD, hulls.shape)],
        hulls,
    )
    hulls[:, 0] *= 10 ** rng.uniform(-2, 2, BATCH)
    return hulls


def outcome(hull):
    try:
        (verdict,) = shipgen.check(hull)
        if not verdict.sound:
            for call in (shipgen.evaluate, shipgen.mesh):
                try:
                    call(hull)
                    return "FAULT: an unsound hull was accepted"
                except shipgen.ShipGenError:
                    pass
            return "refused as unsound" if verdict.violations else "FAULT: no reason"
        (e,) = shipgen.evaluate(hull, speeds=[0.25 * (9.81 * hull[0]) ** 0.5])
        (whole,) = shipgen.evaluate(hull, draft=e.depth, speeds=[hull[0] ** 0.5])
        mesh, drag = shipgen.mesh(hull), e.resistance[0].total
        figures = [v for v in vars(e).values() if isinstance(v, float)]
        if not (np.isfinite([*figures, drag]).all() and drag > 0 and e.volume > 0):
            return "FAULT: a figure is not finite and positive"
        return (
            "measured" if abs(mesh.volume / whole.volume - 1) < 0.005 else "FAULT: volumes differ"
        )
    except shipgen.ShipGenError as error:
        return f"refused: {re.sub(r'row .* must', 'a value must', str(error))[:60]}"
    except Exception as error:
        return f"FAULT: {error!r}"


def batch(seed):
    warnings.simplefilter("error")
    return [outcome(hull) for hull in vectors(np.random.default_rng(seed))]


if __name__ == "__main__":
    tally = Counter()
    for seed, outcomes in spread(
        batch, range(int(sys.argv[1] if sys.argv[1:] else 100_000) // BATCH)
    ):
        tally.update(outcomes)
        for row, said in enumerate(outcomes):
            if said.startswith("FAULT"):
                print(f"batch {seed}, row {row}: {said}", flush=True)
    print(*(f"{count:7,} {said}" for said, count in tally.most_common()), sep="\n")
