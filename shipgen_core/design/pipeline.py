"""The one way to a fleet: propose, optimise, verify and rank."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial

import numpy as np

from ..analysis.scores import SCORES
from ..errors import ShipGenError
from ..jobs import Job, Result, staged
from ..learn.diffusion.model import Model
from .fleet import Fleet, RankedHull
from .problem import problem_of
from .propose import binding_limits, learn_objectives, propose_for_brief
from .rank import evaluate_candidates, rank, score
from .request import Request
from .specification import inherited, specify
from .strategies import Sampling, Shaping, Strategy
from .verify import Candidate, obstacle, verify


def search(
    strategy: Strategy, futile: Callable[[Candidate], bool] = lambda _: False
) -> Job[tuple[list[Candidate], list[Candidate]]]:
    """The hulls to hand over, best first, and every candidate.

    It stops early if the best so far shows that going on is `futile`.
    """
    kept: list[Candidate] = []
    candidates: list[Candidate] = []
    proposed, optimised = strategy.shares
    verified = 0.5 * (optimised + 1)

    def stage(job: Job[Result], start: float, stop: float) -> Job[Result]:
        return staged(job, "Designing", done + start * size, (stop - start) * size, total)

    while not any(map(futile, kept[:1])) and (place := strategy.next_round(len(kept))):
        done, size, total = place
        yield from stage(strategy.propose(), 0, proposed)
        hulls = yield from stage(strategy.optimise(), proposed, optimised)
        fresh = yield from stage(verify(strategy.problem, hulls), optimised, verified)
        yield from stage(
            score(strategy.problem, [c for c in fresh if c.accepted]), verified, verified
        )
        candidates += fresh
        kept = yield from stage(rank(strategy.problem, candidates, strategy.quota), verified, 1)
    return kept, candidates


def _strategy(request: Request, model: Model, rng: np.random.Generator) -> Strategy:
    if not request.shaped:
        net = model.regressor
        scales = dict(zip(net.names, zip(net.mean, net.deviation, strict=True), strict=True))
        return Sampling(replace(problem_of(request), scales=scales), request, model, rng)
    request = inherited(request)
    specification = specify(request)
    proposer = partial(propose_for_brief, request, specification, model, rng=rng)
    space = request.form.space(specification)
    return Shaping(problem_of(request), request.count, space, proposer, rng)


def _ranked(request: Request, candidate: Candidate) -> RankedHull:
    assert candidate.evaluation is not None
    objectives = {name: float(candidate.figures[name]) for name in (*SCORES, *request.objectives)}
    return RankedHull(
        **vars(candidate.hull),
        score=candidate.score,
        objectives=objectives,
        evaluation=candidate.evaluation,
    )


def design(request: Request, model: Model) -> Job[Fleet]:
    """Limits are imposed by constraint generation, each only once hulls have broken it.

    So one that every hull meets changes nothing.
    """
    rng = np.random.default_rng(request.seed)
    imposed: dict[str, float] = {}
    if not request.shaped:
        model = yield from learn_objectives(request, model, rng)
        imposed = yield from binding_limits(request, model)

    def broken(hulls: Sequence[Candidate]) -> dict[str, float]:
        limits = request.limit.items()
        return {name: most for name, most in limits if any(h.figures[name] > most for h in hulls)}

    while True:
        strategy = _strategy(replace(request, limit=imposed), model, deepcopy(rng))
        kept, candidates = yield from search(strategy, lambda best: bool(broken([best])))
        if not broken(kept):
            break
        imposed = imposed | broken(kept)

    problem = strategy.problem
    shortfall = ""
    if len(kept) < request.count:
        cause = yield from obstacle(problem, candidates, strategy.faults)
        if not kept:
            raise ShipGenError(
                f"no hull meets the {'brief' if request.shaped else 'request'}: {cause}"
            )
        shortfall = f"only {len(kept)} of {request.count} hulls were found: {cause}"
    yield from evaluate_candidates(problem, kept)
    return Fleet(
        request=request,
        speed=float(problem.speeds.mean()),
        hulls=tuple(_ranked(request, candidate) for candidate in kept),
        proposed=strategy.proposed,
        passed=strategy.passed,
        repaired=strategy.optimised - strategy.passed,
        accepted=sum(candidate.accepted for candidate in candidates),
        shortfall=shortfall,
        intact=problem.intact,
    )
