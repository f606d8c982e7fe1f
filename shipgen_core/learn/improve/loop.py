"""Generate, mesh, evaluate, replace part of the training set with the best, retrain, repeat."""

import hashlib
import io
import json
from collections.abc import Iterable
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
from ...forms.hulls import HullLike
from ...geometry.arrays import Array, Indices
from ...jobs import Job, Progress, staged
from ..train.descent import single_threaded
from .journal import Outcomes, evaluated
from .learners import Learner, learner_of
from .rounds import Round, write_results
from .settings import Loop
from .trials import TrialCondition, diversity, rescaled, score, underwater_part

FORMAT = 1
_MANIFEST = "improve.json"
_FROUDE = 0.28
_MEASURED = 100  # designs of the first round that show its usual size
_COMPARED = 400  # designs of a round that show its diversity
_SHOWN = 8  # the best of a round, in its report
_SHORTLIST = 1.5  # screened designs for each one that is kept


def _start_or_resume(folder: Path, learner: Learner, loop: Loop, flow: Flow) -> None:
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


def _trial_condition(designs: list[HullLike], learner: Learner, loop: Loop) -> TrialCondition:
    """What `loop` does not fix is the median of these designs."""
    length = loop.length or learner.length
    sizes = []
    for design in designs[:_MEASURED]:
        try:
            wet, own_length = underwater_part(design, learner.afloat)
        except ShipGenError:
            continue
        scale = length / own_length
        sizes.append([wet.edges[-1] * scale, volume(wet) * scale**3])
    if not sizes:
        raise ShipGenError("the model gives no design that can be evaluated; train it longer")
    draft, displaced = (float(f"{median:.3g}") for median in np.median(sizes, axis=0))
    speed = loop.speed or _FROUDE * (GRAVITY * length) ** 0.5
    return TrialCondition(
        afloat=learner.afloat,
        length=float(length),
        draft=loop.draft or draft,
        volume=loop.volume or displaced,
        speed=speed,
        waves=loop.drag == "total",
    )


def _niches(features: Array, count: int) -> Indices:
    """Each design's cluster, by k-means."""
    centres = kmeans(features.astype(float), min(count, len(features)), iter=3, seed=0)[0]
    return vq(features, centres)[0]


def _select(outcomes: Outcomes, niches: Indices, count: int) -> list[int]:
    """So many valid designs, best first: about the same share of the best in each niche."""
    ranked = sorted(
        (n for n in outcomes if "drag" in outcomes[n]), key=lambda n: outcomes[n]["drag"]
    )
    niche_of = niches[ranked]
    quantiles = np.zeros(len(ranked))  # of each design within its niche
    for niche in set(niche_of):
        members = niche_of == niche
        quantiles[members] = np.linspace(0, 1, members.sum() + 2)[1:-1]
    return [ranked[place] for place in sorted(quantiles.argsort(kind="stable")[:count])]


def _evaluate_round(
    folder: Path,
    designs: list[HullLike],
    niches: Indices,
    condition: TrialCondition,
    loop: Loop,
    flow: Flow,
    workers: Workers,
) -> Job[Round]:
    """Score the designs, and select those that join the training set."""

    def scored(evaluator: str, numbers: Iterable[int]) -> Job[Outcomes]:
        cfd = (flow, folder / "cases") if evaluator == "cfd" else None
        journal = folder / f"{evaluator}.jsonl"
        chosen = {number: designs[number] for number in numbers}
        return evaluated(journal, partial(score, condition, cfd), chosen, workers, flow.time_limit)

    kept = max(round(loop.keep * loop.count), 1)
    outcomes = yield from scored("cfd" if loop.evaluator == "cfd" else "fast", range(len(designs)))
    best = _select(outcomes, niches, kept)
    if loop.evaluator == "screened":
        checked = yield from scored("cfd", _select(outcomes, niches, round(_SHORTLIST * kept)))
        outcomes |= {n: outcome for n, outcome in checked.items() if "error" in outcome}
        best = _select(checked, niches, kept)
    if not best:
        reason = next(outcome["error"] for outcome in outcomes.values() if "error" in outcome)
        raise ShipGenError(f"no design in {folder} is valid; the first: {reason}")
    yield Progress("Measuring diversity", 0, 1)
    valid = [n for n in outcomes if "drag" in outcomes[n]]
    varied = diversity([rescaled(designs[n], condition)[0] for n in valid[:_COMPARED]])
    return Round(outcomes, best, varied, [designs[n] for n in best[:_SHOWN]])


def _proposals(path: Path, learner: Learner, count: int, seed: int) -> Job[Array]:
    if not path.exists():
        rows = yield from learner.propose(count, seed)
        with new_file(path) as stream:
            np.savez(stream, designs=rows)
    return read_arrays(path, "a round's designs")["designs"]


def improve(
    model: Path | str, out: ResultFolder, loop: Loop, flow: Flow, workers: Workers = LOCAL
) -> Job[tuple[TrialCondition, list[Round]]]:
    """Run the rounds that `out` still lacks. The result does not depend on interruptions."""
    learner = learner_of(model)
    folder = out.path.absolute()
    if loop.evaluator != "fast" and not workers.cluster:
        openfoam.find()
    if flow.angle and (learner.afloat or loop.evaluator == "fast"):
        raise ShipGenError("an angle of attack needs a model of bodies, and OpenFOAM to evaluate")
    _start_or_resume(folder, learner, loop, flow)
    training = np.array((yield from learner.training_set()))
    rows = training[:0]
    rounds: list[Round] = []
    for number in range(loop.rounds):
        here = folder / f"round-{number + 1}"
        rng = np.random.default_rng([loop.seed, number])
        training_seed, sampling_seed = rng.integers(2**32, size=2).tolist()
        if rounds:
            size = max(round(loop.replace * len(training)), 1)
            slots = rng.choice(len(training), size, replace=False)
            training[slots] = rows[np.resize(rounds[-1].kept, size)]
            if not (here / "model.npz").exists():
                with single_threaded():
                    retrained = yield from learner.retrain(training, loop.effort, training_seed)
                with new_file(here / "model.npz") as stream:
                    retrained.save(stream)
            learner = learner_of(here / "model.npz")
        rows = yield from _proposals(here / "designs.npz", learner, loop.count, sampling_seed)
        designs = list(map(learner.design, rows))
        if not rounds:
            condition = _trial_condition(designs, learner, loop)
        niches = _niches(learner.features(rows), loop.niches)
        scoring = _evaluate_round(here, designs, niches, condition, loop, flow, workers)
        rounds.append((yield from staged(scoring, f"Round {number + 1}", 0, 1, 1)))
    write_results(out, condition, rounds, learner)
    return condition, rounds
