"""Shape hulls to a brief: the model proposes, and the evaluators close and polish."""

from dataclasses import replace

import numpy as np

from ..errors import ShipGenError
from ..forms.shipd.checks import passes
from ..forms.shipd.offsets import offsets
from ..forms.shipd.parameters import COLUMN
from ..forms.shipd.variables import INDEX, SWITCHES
from ..geometry.arrays import Array, Indices
from ..jobs import Job, Progress, Result, staged
from ..learn.diffusion.model import Model
from .aims import Aims
from .conditioned import proposals
from .fleet import Fleet, RankedHull, measure, report_on
from .polish import Designs, Polisher
from .problem import Problem
from .propose import learn_objectives
from .request import Request
from .target import Target, resolve
from .verdict import meets, obstacle

DIFFERENT = 0.02  # root mean square gap between two hulls' offsets, over the half-breadth
PROPOSALS = 64
_HEATS = ((8, 4), (4, 5), (2, 16))  # so many leaders take so many steps
_FRESH_REACH = 0.2  # at the start of a heat, so that a variable that stalled can move again
_FOLLOWER_STEPS, _MOST_STEPS = 3, 9
_BATCH, _SPARES, _ATTEMPTS = 24, 3, 3
_STRIDE = 3  # designs improved between reports of progress
_CURVE = np.linspace(0.4, 1.3, 37)  # speeds of each drag curve, over the top speed of the brief


def _merit(designs: Designs) -> Array:
    return designs.cost + 2 * designs.astray


def _promising(designs: Designs) -> Designs:
    """In order of merit, but with some of each kind of bulb and stern early on."""
    order = _merit(designs).argsort()
    kinds = designs.x[order, -len(SWITCHES) :] @ 2.0 ** np.arange(len(SWITCHES))
    repeats = np.array([(kinds[:place] == kind).sum() for place, kind in enumerate(kinds)])
    return designs[order[(_merit(designs)[order] + 0.04 * np.sqrt(repeats)).argsort()]]


def _descend(
    polisher: Polisher, designs: Designs, steps: int, drag: bool, settle: bool = True
) -> Job[None]:
    """To `settle`, the last steps are short, and designs that are still astray go on."""
    for step in range(max(steps, _MOST_STEPS * settle)):
        rows = np.flatnonzero((step < steps) | (designs.astray > 0.01))
        for start in range(0, len(rows), _STRIDE):
            some = designs[rows[start : start + _STRIDE]]
            if settle:
                longest = 0.05 * np.maximum(steps - step, 1) + 2 * some.astray
                some.reach = np.minimum(some.reach, longest[:, None])
            polisher.improve(some, drag and step < steps)
            designs[rows[start : start + _STRIDE]] = some
            yield Progress("Polishing", min(step + start / len(rows), steps), steps)


def lead(polisher: Polisher, designs: Designs) -> Job[Designs]:
    """Race the most promising designs downhill, and keep those that end lowest."""
    # A bulb or an elliptic run shows its worth only once it is tuned, so every kind gets a start.
    kinds = np.tile(designs.x[designs.x[:, INDEX["bit_SB"]].argmin()], (4, 1))
    for name, on in (("bit_BB", [0, 0, 1, 1]), ("bit_EP_T", [0, 1, 0, 1])):
        kinds[:, INDEX[name]] = np.array(on) * (polisher.span[INDEX[name]] > 0)
    starts = np.unique(kinds, axis=0)
    designs = polisher.start(np.vstack([starts, designs.x[1 : 1 + _HEATS[0][0] - len(starts)]]))
    yield Progress("Polishing", 0, 1)
    for heat, (count, steps) in enumerate(_HEATS):
        designs = _promising(designs)[:count]
        if heat == len(_HEATS) - 1 and polisher.span[run := INDEX["bit_EP_T"]]:
            designs[1:] = designs[:1]  # the final is between the winner's two kinds of run
            designs.x[1:, run] = 1 - designs.x[0, run]
        designs.reach = np.maximum(designs.reach, _FRESH_REACH)
        job = _descend(polisher, designs, steps, drag=True, settle=heat == len(_HEATS) - 1)
        yield from staged(job, "Polishing", heat, 1, len(_HEATS))
        hulls = polisher.hulls(designs.x[_merit(designs).argsort()])
        yield Progress(
            "Polishing", heat + 1, len(_HEATS), next(iter(hulls[passes(hulls, "fair")]), None)
        )
    return designs[_merit(designs).argsort()]


def _follow(
    polisher: Polisher, x: Array, leaders: Designs | None, drag: bool, rng: np.random.Generator
) -> Job[Designs]:
    """Designs that keep much of their own character, and that may value KM beside drag."""
    if leaders is not None:  # begin part of the way to a leader, some with its bulbs and stern
        goal = leaders.x[np.arange(len(x)) % len(leaders.x)]
        share = np.repeat(rng.uniform(0.2, 0.6, (len(x), 1)), x.shape[1], axis=1)
        share[:, -len(SWITCHES) :] = rng.random((len(x), 1)) < 0.6
        x = x + share * (goal - x)
    designs = polisher.start(x)
    yield Progress("Polishing", 0, 1)
    designs.loyalty += 0.02 if polisher.problem.target.model is None else 0.4
    designs.stability += rng.choice([0, 0, 0.15, 0.3, 0.6], len(x))
    yield from _descend(polisher, designs, _FOLLOWER_STEPS, drag)
    return designs


def closed(polisher: Polisher, designs: Designs) -> Job[Array]:
    """(n, 45) hulls, closed on the exact figures if they could be."""
    x = designs.x
    for done, exact in enumerate((False, True, True)):
        x = polisher.close(x, designs.slopes, exact)
        yield Progress("Closing", done + 1, 3)
    return polisher.hulls(x)


def _outline(hull: Array) -> Array:
    """Offsets on a fixed grid, over the half-breadth."""
    x, z = (
        hull[0] * np.linspace(-0.01, 1.03, 27),
        hull[0] * hull[COLUMN["Dd"]] * np.linspace(0.05, 0.95, 7),
    )
    return offsets(hull, x[:, None], z).ravel() / (0.5 * hull[0] * hull[COLUMN["Bd"]])


def _distinct(outlines: Array, order: Indices, count: int) -> list[int]:
    kept: list[int] = []
    for row in order.tolist():
        gaps = np.mean((outlines[kept] - outlines[row]) ** 2, axis=1)
        if len(kept) < count and (gaps > DIFFERENT**2).all():
            kept.append(row)
    return kept


def _ranked(aims: Aims, target: Target, hulls: Array, labels: Array) -> Job[list[RankedHull]]:
    """With their evaluations. Unless objectives are favoured, the score is the mean drag, N."""
    speeds = target.speeds
    band = speeds if len(speeds) > 1 else speeds[:0]
    curve = np.minimum(speeds.max() * _CURVE, 200)
    found = yield from report_on(aims, hulls, labels, [speeds.mean(), *curve, *band])
    if aims.request.favour:
        return found
    points = slice(-len(band), None) if len(band) else slice(1)
    drags = [np.mean([p.total for p in hull.evaluation.resistance[points]]) for hull in found]
    return [replace(hull, score=float(drag)) for hull, drag in zip(found, drags, strict=True)]


def shape(request: Request, model: Model) -> Job[Fleet]:
    rng, target, count = np.random.default_rng(request.seed), resolve(request), request.count
    regressor = yield from learn_objectives(request, model, rng)
    aims = Aims(replace(request, gm=None, favour=request.favour or {}), regressor)
    polisher, drag = Polisher(problem := Problem(target)), not request.favour
    labelled, leaders, pool, proposed, failures = [], None, None, 0, 0
    tried: list[Array] = []
    outlines: list[Array] = []
    found: list[RankedHull] = []
    kept: list[int] = []
    while len(kept) < count and failures < _ATTEMPTS:
        before, size = len(kept), min(count - len(kept), _BATCH)

        def part(
            job: Job[Result], start: float, stop: float, at: int = before, of: int = size
        ) -> Job[Result]:
            return staged(job, "Designing", at + start * of, (stop - start) * of, count)

        wanted, batches = size + _SPARES, []
        if pool is None or len(pool.x) < wanted + PROPOSALS // 3:  # the last third is poor
            job = proposals(request, polisher, model, regressor, PROPOSALS, rng)
            pool, proposed = polisher.start((yield from part(job, 0, 0.1))), proposed + PROPOSALS
            pool = _promising(pool) if drag else pool
        if not tried and drag and target.model is None:
            leaders = yield from part(lead(polisher, pool), 0.1, 0.5)
            batches.append((yield from part(closed(polisher, leaders), 0.5, 0.55)))
            wanted -= len(leaders.x) - 1
        x, pool = pool.x[:wanted], pool[wanted:]
        guides = None if failures else leaders
        followers = yield from part(_follow(polisher, x, guides, drag, rng), 0.55, 0.85)
        batches.append((yield from part(closed(polisher, followers), 0.85, 0.9)))
        tried.append(np.vstack(batches))

        hulls = tried[-1][meets(problem, tried[-1])]
        yield Progress("Designing", before + 0.9 * size, count)
        labelled.append((yield from part(measure(request, hulls, len(regressor.names)), 0.9, 0.95)))
        within = aims.within(labelled[-1])
        found += yield from part(
            _ranked(aims, target, hulls[within], labelled[-1][within]), 0.95, 1
        )
        outlines += map(_outline, hulls[within])
        kept = _distinct(np.array(outlines), np.argsort([hull.score for hull in found]), count)
        failures += len(kept) - before < 0.25 * size

    shortfall, labels, candidates = "", np.vstack(labelled), np.vstack(tried)
    if len(kept) < count:
        limited = len(found) < 0.5 * len(labels)
        cause = aims.obstacle(labels) if limited else obstacle(problem, candidates, len(labels))
        if not kept:
            raise ShipGenError(f"no hull meets the brief: {cause}")
        shortfall = f"only {len(kept)} of {count} hulls were found: {cause}"
    best, speed = tuple(found[row] for row in kept), float(target.speeds.mean())
    return Fleet(request, speed, best, proposed, 0, len(candidates), len(found), shortfall)
