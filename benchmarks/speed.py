"""Times on one core, each beside a baseline from the same run. Needs a POSIX system.

python benchmarks/speed.py [commands] [calls] [library]
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
import timeit
import tracemalloc
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

import shipgen_core as shipgen
from shipgen_core.analysis.objectives import slice_at_drafts, wave_coefficients
from shipgen_core.analysis.resistance import michell
from shipgen_core.forms.hulls import each_hull
from shipgen_core.forms.shipd.checks import passes
from shipgen_core.forms.shipd.shipd_space import plain_draws
from shipgen_core.learn.diffusion.model import shipped_model
from shipgen_core.learn.train.dataset import draw


def best(action, repeat=3):
    return min(timeit.repeat(action, number=1, repeat=repeat))


def show(what, seconds, baseline, other):
    ratio = seconds / other
    print(f"{what:<76}{1000 * seconds:>11.5g} ms{ratio:>10.3g} x {baseline}")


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
    """Each on a usual input, and on one ten times the size."""
    bare = min(command("-c", "import numpy, trimesh") for _ in range(3))[0]
    print(f"Starting Python with numpy and trimesh takes {bare:.2f} s")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for n in (1, 10):
            table, mesh, cloud = f"h{n}/hulls.csv", f"m{n}.stl", f"c{n}.ply"
            for line in (
                f"generate --seed 1 --count {16 * n} --out h{n}",
                f"generate --seed 1 --count {12 * n} --preset ferry --length 83 --out b{n}",
                f"check {table} --json",
                f"evaluate {table} --json",
                f"export {table} {mesh} --quads {9800 * n}",
                f"export {table} {cloud} --points {25_000 * n}",
                f"evaluate {mesh} --draft 0.3 --report r{n}.html",
                f"export {mesh} l{n}.pdf",
                f"fit {cloud} --out f{n}",
                f"cloud sample --seed 1 --count {100 * n} --out s{n}",
                f"cloud blend {mesh} s{n}/hull-000.stl --out x{n}",
                f"dataset --count {200 * n} --out d{n}",
                *[f"export {table} a.step"] * (n == 1),
            ):
                seconds, memory = command("-m", "shipgen_core", *line.split())
                show(f"{line}, {memory:.0f} MB", seconds, "that start", bare)


def calls():
    """The same from Python, with the peak of what each allocates."""
    ship = shipgen.generate(1, seed=2, **shipgen.preset("trawler")).parameters[0]
    for n in (1, 10):
        hulls, mesh = (
            draw("fair", 16 * n, np.random.default_rng(n))[0],
            shipgen.mesh(ship, 9800 * n),
        )
        shape, cloud = (
            shipgen.shape_from(*vars(mesh).values()),
            shipgen.point_cloud(ship, 25_000 * n),
        )
        for what, action in {
            f"generate {16 * n}": partial(shipgen.generate, 16 * n, seed=1),
            f"a brief, {12 * n}": partial(
                shipgen.generate, 12 * n, seed=1, **shipgen.preset("ferry")
            ),
            f"check {16 * n}": partial(shipgen.check, hulls),
            f"evaluate {16 * n}": partial(shipgen.evaluate, hulls, curves=True),
            f"quad_mesh, {9800 * n}": partial(shipgen.quad_mesh, ship, 9800 * n),
            "evaluate that mesh": partial(shipgen.evaluate, shape, draft=2, curves=True),
            f"fit {len(cloud)} points": partial(shipgen.fit, cloud),
            f"sample_clouds {100 * n}": partial(shipgen.sample_clouds, 100 * n, seed=1),
            "blend_shapes": partial(shipgen.blend_shapes, shape, shape),
        }.items():
            seconds = min(timeit.repeat(action, number=1, repeat=2 if n == 1 else 1))
            tracemalloc.start()
            action()
            memory = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            show(f"{what}, {memory:.0f} MB", seconds, "a 1024³ matrix product", PRODUCT)


def michell_products(slices):
    """The operations in the two matrix products that tabulate the amplitude for four drafts."""
    rows, (cells, columns) = len(slices.z), michell._transform(256).shape
    return 2 * rows * columns * (cells + 4 * len(michell._LOG_DECAY))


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

    model, rate = shipped_model("fair"), 2 * 1024**3 / PRODUCT
    stacks = [each.below(0.67 * each.edges[-1]) for each in slice_at_drafts(each_hull(hulls[:100]))]
    whole, ideal = (
        list(slice_at_drafts(each_hull(hulls[:100]))),
        np.mean(list(map(michell_products, stacks))) / rate,
    )
    waves = best(lambda: [wave_coefficients(each, 10) for each in whole]) / len(whole)
    show("Michell's integral, 32 conditions", waves, "its products at that rate", ideal)
    show("the same", waves, "plain wave drag", plain)
    networks = model.denoiser, model.classifier, model.regressor.weights
    sizes = [sum(array.size for array in weights.values()) for weights in networks]
    ideal = 2 * 64 * 48 * np.dot(sizes, [1, 2, 2]) / rate
    guided = best(lambda: shipgen.sample(64, seed=1, favour="random"))
    show("sampling 64 guided hulls", guided, f"its products at {rate / 1e9:.0f} GFLOP/s", ideal)
    paper = best(lambda: shipgen.sample(64, seed=1, favour="random", update="paper"), 1)
    show("the same", guided, "the paper's 1,000 steps", paper)


if __name__ == "__main__":
    with threadpool_limits(1):
        matrix = np.ones((1024, 1024), dtype="f4")
        PRODUCT = best(lambda: matrix @ matrix, 10)
        # Commands come first, since a child's peak memory starts from its parent's.
        for name in sys.argv[1:] or ("commands", "calls", "library"):
            globals()[name]()
