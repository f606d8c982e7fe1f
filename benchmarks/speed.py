"""Times on one core, each beside a baseline from the same run. Needs a POSIX system.

python benchmarks/speed.py
"""

import os
import subprocess
import sys
import tempfile
import time
import timeit

import numpy as np
from threadpoolctl import threadpool_limits

import shipgen_core as shipgen
from shipgen_core.diffusion.model import shipped_model
from shipgen_core.hull.checks import passes
from shipgen_core.train.dataset import draw
from shipgen_core.train.shipd_space import plain_draws


def best(action, repeat=3):
    return min(timeit.repeat(action, number=1, repeat=repeat))


def show(what, seconds, baseline, other):
    ratio = seconds / other
    print(f"{what:<44}{1000 * seconds:>11.5g} ms{ratio:>10.3g} x {baseline}")


def command(*arguments):
    """Seconds and peak MB of a fresh Python process."""
    start, threads = time.perf_counter(), {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    child = subprocess.Popen(
        [sys.executable, *arguments], stdout=subprocess.DEVNULL, env=os.environ | threads
    )
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def plain_wave_drag(hull):
    """The 32 conditions as Ship-D describes them: 301 x 51 offsets and 21 angles for each."""
    x, secant = np.linspace(-2, 12, 301), 1 / np.cos(np.linspace(0, 1.5, 21))
    for draft in 10 * hull[4] * np.array([0.25, 0.33, 0.5, 0.67]):
        z = np.linspace(0, draft, 51)
        slope = np.gradient(shipgen.offsets(hull, x[:, None], z), axis=0)
        for k0 in 0.1 / np.linspace(0.1, 0.45, 8) ** 2:
            down = slope @ np.exp(np.outer(z - draft, k0 * secant**2))
            np.abs((down * np.exp(1j * k0 * np.outer(x, secant))).sum(axis=0)) ** 2 @ secant**3


def commands():
    bare = min(command("-c", "import numpy, trimesh") for _ in range(3))
    with tempfile.TemporaryDirectory() as folder:
        table = f"{folder}/160/hulls.csv"
        for name, line in {
            "generate, 16 hulls": f"generate --seed 1 --out {folder}/16",
            "generate, 160 hulls": f"generate --seed 1 --count 160 --out {folder}/160",
            "check, 160 hulls": f"check {table} --json",
            "evaluate, 160 hulls": f"evaluate {table} --json",
            "export": f"export {table} {folder}/hull.stl",
        }.items():
            seconds, memory = command("-m", "shipgen_core", *line.split())
            show(f"shipgen {name}, {memory:.0f} MB", seconds, "importing numpy, trimesh", bare[0])


def library():
    rng = np.random.default_rng(7)
    vectors = np.ascontiguousarray(plain_draws(1_000_000, rng))
    copy = best(vectors.copy)
    show("49 values, a million vectors", best(lambda: shipgen.constraints(vectors)), "a copy", copy)
    show("feasible or not, the same", best(lambda: passes(vectors, "feasible")), "a copy", copy)

    for space in ("shipd", "fair"):
        hulls = draw(space, 500, rng)[0]
        hulls = hulls[passes(hulls, "sound")]
        plain = best(lambda h=hulls: [plain_wave_drag(hull) for hull in h[:20]]) / 20
        batch = best(lambda h=hulls: shipgen.objectives(h)) / len(hulls)
        one = best(lambda h=hulls: [shipgen.objectives(hull) for hull in h[:50]]) / 50
        show(f"seven objectives, {space}, each in a batch", batch, "plain wave drag", plain)
        show(f"seven objectives, {space}, one hull", one, "plain wave drag", plain)

    matrix, model = rng.random((1024, 1024), dtype="f4"), shipped_model("fair")
    rate = 2 * 1024**3 / best(lambda: matrix @ matrix)
    networks = model.denoiser, model.classifier, model.regressor.weights
    sizes = [sum(array.size for array in weights.values()) for weights in networks]
    ideal = 2 * 64 * 48 * np.dot(sizes, [1, 2, 2]) / rate
    guided = best(lambda: shipgen.sample(64, seed=1, favour="random"))
    show("sampling 64 guided hulls", guided, f"its products at {rate / 1e9:.0f} GFLOP/s", ideal)
    paper = best(lambda: shipgen.sample(64, seed=1, favour="random", update="paper"), 1)
    show("the same", guided, "the paper's 1,000 steps", paper)


if __name__ == "__main__":
    commands()  # first, since a child's peak memory starts from its parent's
    with threadpool_limits(1):
        library()
