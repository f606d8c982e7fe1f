"""The best of the verified hulls, in order."""

from collections.abc import Sequence

import numpy as np

from ..analysis.condition import Condition
from ..analysis.evaluation import evaluate_each
from ..errors import ShipGenError
from ..jobs import Job, Progress, staged
from .problem import Problem
from .verify import Candidate, check_criteria

DIFFERENT = 0.02  # root mean square gap between two hulls' offsets, over the half-breadth
_PATIENCE = 32  # unstable hulls, with no stable one, after which the rest are not checked


def evaluate_candidates(problem: Problem, candidates: Sequence[Candidate]) -> Job[None]:
    """At the mean speed, then along the curve, and then at each of several design speeds."""
    several = problem.speeds if len(problem.speeds) > 1 else ()
    speeds = [problem.speeds.mean(), *problem.curve, *several]
    condition = Condition(kg=problem.kg, water=problem.water, speeds=speeds)
    waiting = [candidate for candidate in candidates if candidate.evaluation is None]
    for done, evaluation in enumerate(evaluate_each([c.hull for c in waiting], condition)):
        if isinstance(evaluation, ShipGenError):
            raise evaluation
        waiting[done].evaluation = evaluation
        yield Progress("Evaluating", done + 1, len(waiting))


def score(problem: Problem, candidates: Sequence[Candidate]) -> Job[None]:
    """The mean resistance in N, priced for any favoured objectives; or those objectives alone."""
    if problem.ranked_by_drag:
        yield from evaluate_candidates(problem, candidates)
    for candidate in candidates:
        candidate.score = float(problem.favoured(candidate.figures))
        if candidate.evaluation is not None:
            points = candidate.evaluation.resistance
            points = points[:1] if len(problem.speeds) == 1 else points[-len(problem.speeds) :]
            candidate.score = float(np.mean([p.total for p in points]) * np.exp(candidate.score))


def _resembles(candidate: Candidate, others: Sequence[Candidate]) -> bool:
    if "offsets" not in candidate.figures or not others:
        return False
    gaps = np.array([other.figures["offsets"] for other in others]) - candidate.figures["offsets"]
    return bool(np.mean(gaps**2, axis=1).min() <= DIFFERENT**2)


def rank(problem: Problem, candidates: Sequence[Candidate], count: int) -> Job[list[Candidate]]:
    """Up to so many that are stable, best first. Optimised hulls must also really differ."""
    kept: list[Candidate] = []
    ordered = sorted((c for c in candidates if c.accepted), key=lambda c: c.score)
    for place, candidate in enumerate(ordered):
        if len(kept) == count or (place == _PATIENCE and not kept):
            break
        if not _resembles(candidate, kept):
            yield from staged(check_criteria(problem, candidate), "Ranking", len(kept), 1, count)
            kept += [candidate] * candidate.accepted
    return kept
