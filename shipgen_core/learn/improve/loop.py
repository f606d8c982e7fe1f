"""Generate, mesh, evaluate, replace part of the training set with the best, retrain, repeat."""

import hashlib
import io
import json
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
from scipy.cluster.vq import kmeans, vq

from ...analysis.cfd import openfoam
from ...analysis.cfd.case import Flow
from ...analysis.hydrostatics import volume
from ...analysis.water import GRAVITY
from ...archives import read_arrays
from ...atomic import new_file
from ...batches import LOCAL, Workers
from ...errors import ShipGenError
from ...files.folders import ResultFolder
from ...geometry.arrays import Array, Indices
from ...jobs import Job, Progress, staged
from .journal import Outcomes, evaluated
from .learners import Learner, learner_of
from .rounds import Round, write_results
from .settings import Loop
from .trials import Design, Terms, diversity, in_water, sized, trial

FORMAT = 1
_MANIFEST = "improve.json"
_FROUDE = 0.28
_SIZED, _COMPARED = 100, 400  # designs of a round that show its usual size, and its diversity
_SHORTLIST = 1.5  # screened designs for each one that is kept


def _claim(folder: Path, learner: Learner, loop: Loop, flow: Flow) -> None:
    """Start a run in a new folder, or make sure that the one there is this one."""
    learner.save(weights := io.BytesIO())
    arrays = np.load(io.BytesIO(weights.getvalue()))
    model = hashlib.sha256(b"".join(arrays[name].tobytes() for name in sorted(arrays)))
    about = {"format": FORMAT, "model": model.hexdigest()[:16], **asdict(loop), **asdict(flow)}
    del about["rounds"], about["time_limit"]
    if (folder / _MANIFEST).exists():
        found = json.loads((folder / _MANIFEST).read_bytes())
        if differing := [name for name in about if found.get(name) != about[name]]:
            raise ShipGenError(
                f"{folder} holds a run with another {differing[0]} ({found.get(differing[0])}); "
                "choose another folder"
            )
    elif any(folder.glob("[!.]*")):
        raise ShipGenError(f"{folder} is in use; choose an empty folder")
    else:
        with new_file(folder / _MANIFEST) as stream:
            stream.write(json.dumps(about, indent=1).encode())


def _terms(designs: list[Design], learner: Learner, loop: Loop) -> Terms:
    sizes, length = [], loop.length or learner.length
    for design in designs[:_SIZED]:
        try:
            wet, own = in_water(design, learner.afloat)
        except ShipGenError:
            continue
        sizes.append([wet.edges[-1] * length / own, volume(wet) * (length / own) ** 3])
    if not sizes:
        raise ShipGenError("the model gives no design that can be evaluated; train it longer")
    draft, displaced = (float(f"{median:.3g}") for median in np.median(sizes, axis=0))
    speed = loop.speed or _FROUDE * (GRAVITY * length) ** 0.5
    given = loop.draft or draft, loop.volume or displaced
    return Terms(learner.afloat, float(length), *given, speed, loop.drag == "total")


def _niches(traits: Array, count: int) -> Indices:
    """Each design's cluster, by k-means."""
    centres = kmeans(traits.astype(float), min(count, len(traits)), iter=3, seed=0)[0]
    return vq(traits, centres)[0]


def _best(outcomes: Outcomes, niches: Indices, count: int) -> list[int]:
    """So many valid designs, best first: about the same share of the best in each niche."""
    ranked = sorted(
        (n for n in outcomes if "drag" in outcomes[n]), key=lambda n: outcomes[n]["drag"]
    )
    own, standing = niches[ranked], np.zeros(len(ranked))
    for niche in set(own):
        standing[own == niche] = np.linspace(0, 1, (own == niche).sum() + 2)[1:-1]
    return [ranked[place] for place in sorted(standing.argsort(kind="stable")[:count])]


def _judge(
    folder: Path,
    designs: list[Design],
    niches: Indices,
    terms: Terms,
    loop: Loop,
    flow: Flow,
    workers: Workers,
) -> Job[Round]:
    fast, simulated = partial(trial, terms, None), partial(trial, terms, (flow, folder / "cases"))
    first, kept = (
        "cfd" if loop.evaluator == "cfd" else "fast",
        max(round(loop.keep * loop.count), 1),
    )
    evaluate = simulated if first == "cfd" else fast
    outcomes = yield from evaluated(
        folder / f"{first}.jsonl", evaluate, dict(enumerate(designs)), workers, flow.time_limit
    )
    best = _best(outcomes, niches, kept)
    if loop.evaluator == "screened":
        shortlist = {n: designs[n] for n in _best(outcomes, niches, round(_SHORTLIST * kept))}
        checked = yield from evaluated(
            folder / "cfd.jsonl", simulated, shortlist, workers, flow.time_limit
        )
        outcomes |= {n: outcome for n, outcome in checked.items() if "error" in outcome}
        best = _best(checked, niches, kept)
    if not best:
        reason = next(outcome["error"] for outcome in outcomes.values() if "error" in outcome)
        raise ShipGenError(f"no design in {folder} is valid; the first: {reason}")
    yield Progress("Measuring diversity", 0, 1)
    valid = [n for n in outcomes if "drag" in outcomes[n]]
    varied = diversity([sized(designs[n], terms)[0] for n in valid[:_COMPARED]])
    return Round(outcomes, best, varied, [designs[n] for n in best[:8]])


def _proposals(path: Path, learner: Learner, count: int, seed: int) -> Job[Array]:
    if not path.exists():
        rows = yield from learner.propose(count, seed)
        with new_file(path) as stream:
            np.savez(stream, designs=rows)
    return read_arrays(path, "a round's designs")["designs"]


def improve(
    model: Path | str, out: ResultFolder, loop: Loop, flow: Flow, workers: Workers = LOCAL
) -> Job[tuple[Terms, list[Round]]]:
    """Run the rounds that `out` still lacks. The result does not depend on interruptions."""
    learner, rounds, folder = learner_of(model), list[Round](), out.path.absolute()
    if loop.evaluator != "fast" and not workers.cluster:
        openfoam.find()
    if flow.angle and (learner.afloat or loop.evaluator == "fast"):
        raise ShipGenError("an angle of attack needs a model of bodies, and OpenFOAM to evaluate")
    _claim(folder, learner, loop, flow)
    training = np.array((yield from learner.training_set()))
    rows = training[:0]
    for number in range(loop.rounds):
        here, rng = folder / f"round-{number + 1}", np.random.default_rng([loop.seed, number])
        seeds = rng.integers(2**32, size=2).tolist()
        if rounds:
            size = max(round(loop.replace * len(training)), 1)
            slots = rng.choice(len(training), size, replace=False)
            training[slots] = rows[np.resize(rounds[-1].kept, size)]
            if not (here / "model.npz").exists():
                retrained = yield from learner.retrain(training, loop.effort, seeds[0])
                with new_file(here / "model.npz") as stream:
                    retrained.save(stream)
            learner = learner_of(here / "model.npz")
        rows = yield from _proposals(here / "designs.npz", learner, loop.count, seeds[1])
        designs = list(map(learner.design, rows))
        if not rounds:
            terms = _terms(designs, learner, loop)
        judging = _judge(
            here, designs, _niches(learner.traits(rows), loop.niches), terms, loop, flow, workers
        )
        rounds.append((yield from staged(judging, f"Round {number + 1}", 0, 1, 1)))
    write_results(out, terms, rounds, learner)
    return terms, rounds
