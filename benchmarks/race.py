"""Other ways to the best hull for a brief, with our variables, rules, closing step and evaluator.

python benchmarks/race.py [BRIEF ...]    needs cma and pymoo; one core

A rival is timed until it holds a hull that meets the brief and is within 0.5% of our best by the
cost that all of them minimise. It is stopped at LIMIT times our time for twelve hulls.
"""

import sys
import time

import cma
import numpy as np
from briefs import PUBLISHED
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.problem import Problem as Black
from threadpoolctl import threadpool_limits

import shipgen_core as shipgen
from shipgen_core.design import sqp
from shipgen_core.design.api import prepare
from shipgen_core.design.problem import problem_of
from shipgen_core.design.programme import HullProgramme
from shipgen_core.design.propose import propose_for_brief
from shipgen_core.design.specification import specify
from shipgen_core.forms.shipd.variables import describe
from shipgen_core.jobs import finish

SEEDS, LIMIT, NEAR = range(5), 12, 0.005
MET = 0.004  # slack in the brief; the exact closing would do the rest


def cheapest(cost, violation):
    """The least cost among the hulls that meet the brief."""
    return cost[violation == 0].min(initial=np.inf)


class Course:
    def __init__(self, brief):
        request = shipgen.Request(**brief)
        self.specification = specify(request)
        self.space = request.form.space(self.specification)
        self.programme = HullProgramme(problem_of(request), self.space)
        self.free = np.flatnonzero(self.space.span > 0)
        self.best = np.inf
        self.start = time.perf_counter()

    def judge(self, x):
        """Costs and violations."""
        terms = self.programme.terms(x)
        parts = (
            np.abs(terms.equalities) - MET,
            terms.inequalities,
            terms.preferences - sqp.LEEWAY,
            terms.rules.clip(max=0.2) - 1e-9,
        )
        violation = np.nan_to_num(sum(part.clip(0).sum(axis=1) for part in parts), nan=9)
        return np.nan_to_num(terms.objectives[:, 0], nan=99), violation

    def run(self, x):
        """Close a population, with the slopes at its best member, and note the best hull."""
        if x.shape[1] == len(self.free):
            x, free = np.zeros((len(x), len(self.space.span))), x.clip(0, 1)
            x[:, self.free] = free
        x = np.where(self.space.switches, x.round(), x)
        cost, violation = self.judge(x)
        _, jacobians = self.programme.linearise(x[[(cost + 5 * violation).argmin()]], False)
        population = [sqp.Iterate(design, 0, 0) for design in x]
        for member in population:
            member.jacobians = sqp.Terms(*(jacobian[0] for jacobian in jacobians))
        sqp.restore(self.programme, population, self.programme.terms(x, objectives=False))
        cost, violation = self.judge(np.array([member.x for member in population]))
        self.best = min(self.best, cheapest(cost, violation))
        return cost, violation


def cma_es(course, seed, *_):
    for restart in range(99):
        options = {
            "bounds": [0, 1],
            "seed": 1 + seed + 100 * restart,
            "verbose": -9,
            "popsize": 32,
            "tolfun": 1e-3,
        }
        search = cma.CMAEvolutionStrategy([0.5] * len(course.free), 0.25, options)
        while not search.stop():
            cost, violation = course.run(np.array(asked := search.ask()))
            yield search.tell(asked, (cost + 5 * violation).tolist())


def nsga2(course, seed, *_):
    class Hulls(Black):
        def _evaluate(self, x, out):
            out["F"], out["G"] = course.run(x)

    search = NSGA2(pop_size=48)
    search.setup(
        Hulls(n_var=len(course.free), n_ieq_constr=1, xl=0, xu=1),
        seed=seed,
        termination=("n_gen", 10**6),
    )
    while True:
        yield search.next()


def sampling(course, seed, brief, strength):
    request, model = prepare(shipgen.Request(seed=seed, strength=strength, **brief))
    rng = np.random.default_rng(seed)
    while True:
        x = course.space.shares(
            finish(propose_for_brief(request, course.specification, model, 64, rng))
        )
        best = sqp.by_merit(finish(sqp.start(course.programme, x)))[:8]
        for _ in range(3):
            sqp.step(course.programme, best, objectives=False)
        yield course.run(np.array([iterate.x for iterate in best]))


def race(name, brief):
    table = {"CMA-ES": [], "NSGA-II": [], "guided": [], "unguided": []}
    for seed in SEEDS:
        start = time.perf_counter()
        fleet = shipgen.generate(12, seed=seed, **brief)
        seconds, course = time.perf_counter() - start, Course(brief)
        ours = cheapest(*course.judge(course.space.shares(describe(fleet.parameters))))
        rivals = (cma_es, LIMIT, 0), (nsga2, LIMIT, 0), (sampling, 1, None), (sampling, 1, 0)
        for rows, (rival, limit, strength) in zip(table.values(), rivals, strict=True):
            course = Course(brief)
            for _ in rival(course, seed, brief, strength):
                spent = (time.perf_counter() - course.start) / seconds
                if spent > limit or (limit > 1 and course.best <= ours + NEAR):
                    break
            rows.append(f"{spent:.1f}x {np.expm1(course.best - ours):+.1%}")
    for rival, rows in table.items():
        print(f"{name:<16}{rival:<10}", " | ".join(rows), flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        for name in sys.argv[1:] or PUBLISHED:
            race(name, PUBLISHED[name])
