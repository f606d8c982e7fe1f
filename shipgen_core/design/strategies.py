"""How candidates are made for the pipeline: proposed, and then optimised."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from ..forms.space import DesignSpace
from ..geometry.arrays import Array
from ..geometry.hull import Hull
from ..jobs import Job, Progress, staged
from ..learn.diffusion.model import Model
from ..learn.diffusion.sampler import BATCH
from . import sqp
from .figures import objectives_at
from .problem import Problem
from .programme import HullProgramme
from .propose import propose
from .request import Request
from .sqp import Iterate, Rung

PROPOSALS = 64
_RUNGS = ((8, 4), (4, 5), (2, 16))  # so many leaders take so many steps
_FOLLOWER_STEPS = 3
_STIFFNESS = (0, 0, 0.15, 0.3, 0.6)  # weights of ln KM, which spread the followers' trade-off
_ROUND = 24  # the most hulls sought at a time
_SPARES = 3  # designs optimised beyond those
_ATTEMPTS = 3  # rounds that may find next to nothing
_UNRESTORABLE = 0.02  # a violation that needs new Jacobians
_SAMPLES = 32  # proposals among which objectives are standardised
_SURPLUS, _EXTRA = 2, 64  # without a brief: proposals for each hull asked for, and besides
_PATIENCE = 5  # give up after this many times as many


class Strategy(ABC):
    """The pipeline runs rounds of it until it has `count` hulls, or gives up."""

    shares: tuple[float, float]  # of a round's time, by the ends of proposing and optimising

    def __init__(self, problem: Problem, count: int) -> None:
        self.problem = problem
        self.count = count
        self.proposed = 0
        self.passed = 0  # were valid as proposed
        self.optimised = 0
        self.faults: list[str] = []  # of those that did not end valid

    @abstractmethod
    def next_round(self, found: int) -> tuple[float, float, float] | None:
        """If there is to be one: where it starts in the progress, its size, and the total."""

    @property
    def quota(self) -> int:
        """How many hulls to rank after this round."""
        return self.count

    @abstractmethod
    def propose(self) -> Job[None]: ...

    @abstractmethod
    def optimise(self) -> Job[list[Hull]]:
        """Valid hulls, from the round's proposals."""


class Sampling(Strategy):
    """Without a brief, guidance has done the optimising, and near misses are only repaired."""

    shares = (0.33, 0.35)

    def __init__(
        self, problem: Problem, request: Request, model: Model, rng: np.random.Generator
    ) -> None:
        super().__init__(problem, request.count)
        self._request = request
        self._model = model
        self._rng = rng
        self._wanted = _SURPLUS * request.count + _EXTRA

    def next_round(self, found: int) -> tuple[float, float, float] | None:
        hopeless = self.proposed >= (_PATIENCE * self._wanted if found else BATCH)
        if hopeless or (found == self.count and self.proposed >= self._wanted):
            return None
        passes, done = divmod(self.proposed, self._wanted)
        self._size = min(BATCH, self._wanted - done)
        return self.proposed, self._size, self._wanted * (passes + 1)

    @property
    def quota(self) -> int:
        return self.count if self.proposed >= self._wanted else 1

    def propose(self) -> Job[None]:
        self._table = yield from propose(self._request, self._model, self._size, self._rng)
        self.proposed += self._size

    def optimise(self) -> Job[list[Hull]]:
        form = self._model.form
        self.passed += int(form.valid(self._table).sum())
        table = form.repair(self._table)
        valid = form.valid(table)
        self.faults += [f"gamma, at {self._request.gamma:g}, is too weak"] * int((~valid).sum())
        table = table[valid]
        self.optimised += len(table)
        if self._request.length and len(table):
            table = form.scaled(table, self._request.length / form.overall_ratio(table))
        yield Progress("Repairing", 1, 1)
        return form.hulls(table)


class Shaping(Strategy):
    """A few leaders race downhill by SQP, and followers take some steps from near them."""

    shares = (0.1, 0.85)

    def __init__(
        self,
        problem: Problem,
        count: int,
        space: DesignSpace,
        proposer: Callable[[int], Job[Array]],
        rng: np.random.Generator,
    ) -> None:
        """`proposer` gives so many rows of values for the space's variables."""
        super().__init__(problem, count)
        self._space = space
        self._proposer = proposer
        self._rng = rng
        self._pool: list[Iterate] = []
        self._leaders: list[Iterate] = []
        self._found = 0
        self._size = 0
        self._failures = 0

    def next_round(self, found: int) -> tuple[float, float, float] | None:
        self._failures += found - self._found < 0.25 * self._size
        if found >= self.count or self._failures >= _ATTEMPTS:
            return None
        self._found = found
        self._size = min(self.count - found, _ROUND)
        return found, self._size, self.count

    def propose(self) -> Job[None]:
        if len(self._pool) >= self._size + _SPARES + PROPOSALS // 3:  # the last third is poor
            return
        values = yield from staged(self._proposer(PROPOSALS), "Proposing", 0, 0.8, 1)
        x = self._space.shares(values)
        if not self.proposed:
            if self.problem.steering:
                samples = objectives_at(self.problem, self._space, x[:_SAMPLES])
                self.problem = self.problem.standardised(samples)
                yield Progress("Proposing", 0.8, 1)
            self._programme = HullProgramme(self.problem, self._space)
        self.proposed += PROPOSALS
        pool = yield from staged(sqp.start(self._programme, x), "Proposing", 0.8, 0.2, 1)
        self._pool = self._varied(pool)

    def optimise(self) -> Job[list[Hull]]:
        racing = not self.optimised and self._space.parent is None
        if racing:
            self._leaders = yield from staged(self._lead(), "Optimising", 0, 0.5, 1)
        wanted = self._size + _SPARES - racing
        starts, self._pool = self._pool[:wanted], self._pool[wanted:]
        followers = yield from staged(self._follow(starts), "Optimising", 0.5, 0.35, 1)
        iterates = self._leaders * racing + followers
        yield from staged(self._close(iterates), "Optimising", 0.85, 0.15, 1)
        table = self._space.build(np.array([iterate.x for iterate in iterates]))
        valid = self._space.valid(table)
        self.optimised += len(table)
        self.faults += self._space.faults(table[~valid])
        return self._space.hulls(table[valid])

    def _varied(self, iterates: Sequence[Iterate]) -> list[Iterate]:
        """In order of merit, but with some of each setting of the switches early on."""
        ordered = sqp.by_merit(iterates)
        kinds = [iterate.x[self._space.switches].tolist() for iterate in ordered]
        handicaps = [0.04 * np.sqrt(kinds[:place].count(kind)) for place, kind in enumerate(kinds)]
        order = np.argsort(np.add([iterate.merit for iterate in ordered], handicaps))
        return [ordered[place] for place in order]

    def _promote(self, iterates: Sequence[Iterate], rung: int) -> list[Iterate]:
        """The final is between the winner's two settings of the last raced switch."""
        ordered = self._varied(iterates)
        if rung < len(_RUNGS) - 1 or not self._space.raced.any():
            return ordered
        switch = np.flatnonzero(self._space.raced)[-1]
        twin = copy(ordered[0])
        twin.x = twin.x.copy()
        twin.x[switch] = 1 - twin.x[switch]
        return [ordered[0], twin]

    def _lead(self) -> Job[list[Iterate]]:
        """The best plain proposal starts with every setting of the raced switches."""
        raced = self._space.raced
        plain = min(self._pool, key=lambda it: it.x[self._space.switches & ~raced].sum())
        x = np.tile(plain.x, (2 ** raced.sum(), 1))
        x[:, raced] = np.arange(len(x))[:, None] >> np.arange(raced.sum()) & 1
        others = [iterate.x for iterate in self._pool[1 : 1 + _RUNGS[0][0] - len(x)]]
        # The first rung is the broadest, so it leaves out the costly objectives.
        first = self._programme
        if self.problem.steering:
            first = HullProgramme(replace(self.problem, weights={}, limits={}), self._space)
        rungs = [Rung(self._programme if n else first, *sizes) for n, sizes in enumerate(_RUNGS)]
        starts = yield from staged(sqp.start(first, np.vstack([x, *others])), "Optimising", 0, 0, 1)
        return (yield from sqp.successive_halving(starts, rungs, self._promote))

    def _follow(self, starts: Sequence[Iterate]) -> Job[list[Iterate]]:
        """Designs that keep much of their own character, and that may value KM beside the cost."""
        x = np.array([iterate.x for iterate in starts])
        if self._leaders and not self._failures:  # part of the way to a leader
            goals = np.resize([leader.x for leader in self._leaders], x.shape)
            part = self._rng.uniform(0.2, 0.6, (len(x), 1))
            switched = self._rng.random((len(x), 1)) < 0.6
            x = x + np.where(self._space.switches, switched, part) * (goals - x)
        followers = yield from staged(sqp.start(self._programme, x), "Optimising", 0, 0, 1)
        for follower, weight in zip(followers, self._rng.choice(_STIFFNESS, len(x)), strict=True):
            follower.proximal = 0.02 if self._space.parent is None else 0.4
            follower.weights = weight
        yield from sqp.minimise(self._programme, followers, _FOLLOWER_STEPS)
        return followers

    def _close(self, iterates: list[Iterate]) -> Job[None]:
        """Restore the constraints: by their estimates, and then twice exactly."""
        programme = self._programme
        for done, exact in enumerate((False, True, True)):
            size = (3 if exact else 6) * programme.stride
            for first in range(0, len(iterates), size):
                some = iterates[first : first + size]
                x = np.array([iterate.x for iterate in some])
                terms = programme.exact_terms(x) if exact else programme.terms(x, objectives=False)
                sqp.restore(programme, some, terms)
                yield Progress("Closing", done + first / len(iterates), 3)
            if not exact:  # a last step may have crossed a constraint that had seemed far off
                crossed = [iterate for iterate in iterates if iterate.violation > _UNRESTORABLE]
                yield from staged(sqp.seek_feasibility(programme, crossed), "Closing", 1, 0, 3)
