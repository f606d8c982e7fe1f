"""Whether hulls meet a problem by the exact evaluators, and if not, what is in the way."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..analysis.evaluation import Evaluation
from ..analysis.scores import SCORES
from ..geometry.hull import Hull
from ..jobs import Job, Progress
from .figures import measure
from .intact import CRITERIA, exact_criteria
from .problem import Problem

_STRIDE = 6  # hulls measured between reports of progress
_EXAMINED = 48  # candidates whose criteria are checked to explain a shortfall


@dataclass(eq=False)
class Candidate:
    """The intact criteria cost most to check, so they wait until a hull is to be handed over."""

    hull: Hull
    figures: dict[str, Any]
    accepted: bool  # it meets every constraint that has been checked
    score: float = np.nan
    evaluation: Evaluation | None = None


def verify(problem: Problem, hulls: Sequence[Hull]) -> Job[list[Candidate]]:
    candidates = []
    for first in range(0, len(hulls), _STRIDE):
        some = hulls[first : first + _STRIDE]
        figures = measure(problem, some, [*SCORES, *problem.own])
        accepted = np.ones(len(some), dtype=bool)
        for constraint in problem.constraints:
            if constraint.figure in figures:
                accepted &= constraint.excess(figures) <= 0
        for row, hull in enumerate(some):
            own = {name: values[row] for name, values in figures.items()}
            candidates.append(Candidate(hull, own, bool(accepted[row])))
        yield Progress("Measuring", len(candidates), len(hulls))
    return candidates


def check_criteria(problem: Problem, candidate: Candidate) -> Job[None]:
    figures = candidate.figures
    if problem.intact and not figures.keys() >= CRITERIA.keys():
        figures |= exact_criteria(candidate.hull, figures["kg"])
        candidate.accepted &= all(each.excess(figures) <= 0 for each in problem.criteria)
        yield Progress("Checking stability", 0, 1)


def obstacle(problem: Problem, candidates: Sequence[Candidate], faults: Sequence[str]) -> Job[str]:
    """Which constraint turned most candidates away, and the best value reached."""
    commonest = "".join(f"; most often, {fault}" for fault, _ in Counter(faults).most_common(1))
    if not candidates:
        return f"no candidate passed the checks{commonest}"
    for candidate in candidates[:_EXAMINED]:
        yield from check_criteria(problem, candidate)
    constraints = problem.constraints
    excess = np.full((len(candidates), len(constraints)), -np.inf)  # where it was not checked
    for row, candidate in enumerate(candidates):
        for column, constraint in enumerate(constraints):
            if constraint.figure in candidate.figures:
                excess[row, column] = constraint.excess(candidate.figures)
    excess[np.isnan(excess)] = np.inf
    missed = excess > 0
    checked = excess > -np.inf
    if problem.ranked_by_drag and missed.any(axis=1).sum() + len(faults) < 0.5 * len(candidates):
        return "the brief leaves too little freedom for more that really differ"
    if not missed.any():
        return f"too few candidates passed the checks{commonest}"
    # An inequality that cannot be met pulls hulls off the equalities, so it is the likelier cause.
    shares = missed.sum(axis=0) / checked.sum(axis=0)
    shares[: len(problem.equalities)] *= 0.6
    least = np.where(missed, excess, np.inf).min(axis=0)
    column = max(np.flatnonzero(shares).tolist(), key=lambda at: (shares[at], least[at]))
    rows = np.flatnonzero(missed[:, column]).tolist()
    best = min(rows, key=lambda row: (missed[row].sum(), excess[row, column]))
    share = f"{len(rows)} of {checked[:, column].sum()} candidates"
    return f"{share} missed {constraints[column].missed(candidates[best].figures)}"
