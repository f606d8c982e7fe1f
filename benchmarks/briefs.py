"""How well, and how quickly, hulls are designed to a brief. One core.

python benchmarks/briefs.py named            C-ShipGen's five briefs, and the presets
python benchmarks/briefs.py random [N]       plausible briefs from a seeded generator
python benchmarks/briefs.py ships FOLDER     against DTC-scaled.stl.gz and dtmb5415.stl.gz
"""

import sys
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import shipgen_core as shipgen
from shipgen_core.design.brief import presets

FIELDS = ("length", "beam", "draft", "depth", "volume", "speed")
PUBLISHED = {
    name: dict(zip(FIELDS, values, strict=True))
    for name, values in {
        "carrier": (333, 42.624, 11.28, 29.064, 97561, 16),
        "C-ShipGen kayak": (3.8, 0.787, 0.15, 0.438, 0.166, 1.5),
        "neo-panamax": (366, 50, 15.2, 40, 182114, 10.3),
        "cutter": (127, 16, 6.9, 11, 4488, 14.4),
        "ro-pax": (72, 20, 3.2, 4.8, 3917, 6.17),
    }.items()
}


def plausible(rng):
    """Proportions that follow size and speed as real craft's do, with scatter."""
    length, froude = np.exp(rng.uniform(np.log(4), np.log(380))), rng.uniform(0.13, 0.42)
    beam = length / np.clip(2.2 * length**0.21 * rng.uniform(0.85, 1.25), 2.6, 9)
    draft = beam / (rng.uniform(2.3, 4.0) if length > 20 else rng.uniform(2.8, 5.5))
    depth = draft / (rng.uniform(0.48, 0.72) if length > 20 else rng.uniform(0.35, 0.55))
    block = np.clip(1.05 - 1.68 * froude + rng.uniform(-0.06, 0.04), 0.38, 0.83)
    values = length, beam, draft, depth, block * length * beam * draft
    brief = dict(zip(FIELDS, (*values, froude * np.sqrt(9.81 * length)), strict=True))
    if rng.random() < 0.4:
        brief["lcb"] = np.interp(froude, [0.13, 0.42], [2, -3.5]) + rng.uniform(-1.5, 1.5)
    return brief


def trial(brief):
    """Seconds, hulls found, and the worst errors in per cent, measured afresh."""
    start = time.process_time()
    try:
        fleet = shipgen.generate(12, seed=1, **brief)
    except shipgen.ShipGenError as error:
        return time.process_time() - start, 0, 0, 0, 0, str(error)
    seconds, errors = time.process_time() - start, []
    assert all(verdict.fair for verdict in shipgen.check(fleet.parameters))
    for e in shipgen.evaluate(fleet.parameters, kg=brief.get("kg"), speeds=[1.0], curves=True):
        assert e.gm > 0
        assert e.length < 24 or all(c.value >= c.least for c in e.stability.criteria)
        size = max(abs(getattr(e, name) / brief[name] - 1) for name in FIELDS[:4])
        volume = (
            e.volume / brief["volume"]
            if "volume" in brief
            else e.displacement / brief["displacement"]
        )
        errors.append(
            [
                100 * size,
                100 * abs(volume - 1),
                abs(e.lcb_percent - brief.get("lcb", e.lcb_percent)),
            ]
        )
    return seconds, len(fleet.hulls), *np.max(errors, axis=0), fleet.shortfall


def named():
    for name, brief in (PUBLISHED | {name: shipgen.preset(name) for name in presets()}).items():
        seconds, hulls, size, volume, _, note = trial(brief)
        print(
            f"{name}: {seconds:.1f} s, {hulls} hulls, size {size:.3f}%, volume {volume:.2f}%",
            note,
        )


def random(count=200):
    rng, rows = np.random.default_rng(2027), []
    for brief in (plausible(rng) for _ in range(int(count))):
        *row, note = trial(brief)
        rows.append(row)
        if note:
            print({name: round(float(value), 3) for name, value in brief.items()}, note, flush=True)
    seconds, hulls, *errors = np.transpose(rows)
    print(f"12 hulls for {(hulls == 12).sum()} of {len(rows)} briefs")
    print("seconds: median, 95%, worst", np.percentile(seconds, [50, 95, 100]).round(1))
    print("worst size, volume and LCB errors, %", np.max(errors, axis=1).round(3))


def ships(folder):
    for name, scale, draft, knots in (("DTC-scaled", 59.407, 14.5, 25), ("dtmb5415", 1, 6.15, 20)):
        speeds = [knots * shipgen.KNOT]
        shape = shipgen.read_shape(Path(folder, f"{name}.stl.gz"), scale=scale)
        (real,) = shipgen.evaluate(shape, draft=draft, speeds=speeds)
        same = {key: getattr(real, key) for key in ("lwl", "bwl", "draft", "volume", "kg", "gm")}
        for seed in range(3):
            fleet = shipgen.generate(12, seed=seed, speed=speeds[0], lcb=real.lcb_percent, **same)
            ours, theirs = fleet.hulls[0].evaluation.resistance[0], real.resistance[0]
            print(
                f"{name}, seed {seed}: total {ours.total / theirs.total - 1:+.1%},",
                f"Holtrop {ours.holtrop / theirs.holtrop - 1:+.1%},",
                f"KM {fleet.hulls[0].evaluation.km / real.km - 1:+.1%}",
            )


if __name__ == "__main__":
    with threadpool_limits(1):
        {"named": named, "random": random, "ships": ships}[sys.argv[1]](*sys.argv[2:])
