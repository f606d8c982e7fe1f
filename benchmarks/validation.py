"""OpenFOAM as the judge.

python benchmarks/validation.py mesh HULL DRAFT    the form factor on each preset's mesh
python benchmarks/validation.py gain RUN           of `shipgen improve --drag viscous --out RUN`
"""

import json
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
from scipy import stats

import shipgen_core as shipgen
from shipgen_core.analysis.cfd.bodies import body_of
from shipgen_core.analysis.cfd.case import PRESETS, Flow
from shipgen_core.analysis.cfd.simulate import simulate
from shipgen_core.analysis.condition import Condition
from shipgen_core.batches import spread
from shipgen_core.jobs import finish
from shipgen_core.learn.improve.learners import learner_of
from shipgen_core.learn.improve.trials import TrialCondition, score

CHECKED = 20


def mesh(hull, draft):
    body = body_of(shipgen.read_shape(hull), "hull", Condition(float(draft)), 0)
    for preset in PRESETS:
        start, result = time.perf_counter(), finish(simulate(body, Flow(preset), Path("build/cfd")))
        print(f"{preset}, {time.perf_counter() - start:.0f} s: {result}", flush=True)


def gain(run):
    """On the first designs of each round, which are as random as any, and not its best."""
    run = Path(run).absolute()
    terms, learner = (
        TrialCondition(**json.loads((run / "terms.json").read_bytes())),
        learner_of(run / "model.npz"),
    )
    folders = sorted(run.glob("round-*"), key=lambda folder: int(folder.name[6:]))
    rows = [
        np.load(folder / "designs.npz")["designs"][:CHECKED] for folder in (folders[0], folders[-1])
    ]
    designs = list(map(learner.design, np.vstack(rows)))
    fast = np.array([score(terms, None, design).get("drag", np.nan) for design in designs])
    outcomes = dict(spread(partial(score, terms, (Flow("quick"), run / "checked")), designs))
    slow = np.array([outcomes[n].get("drag", np.nan) for n in range(len(designs))])
    print(*(o["error"] for o in outcomes.values() if "error" in o), sep="\n")
    valid, last = np.isfinite(fast + slow), np.arange(len(designs)) >= CHECKED
    for name, drags in (("fast", fast), ("OpenFOAM", slow)):
        before, after = drags[valid & ~last], drags[valid & last]
        p = stats.ttest_ind(before, after, equal_var=False).pvalue
        print(
            f"{name}: {len(before)} and {len(after)} designs,",
            f"{after.mean() / before.mean() - 1:+.1%} (p = {p:.2g}),",
            end=" ",
        )
        print(f"median {np.median(after) / np.median(before) - 1:+.1%}")
    for name, rows in (("all", valid), ("first", valid & ~last), ("last", valid & last)):
        print(f"rank correlation, {name}: {stats.spearmanr(fast[rows], slow[rows]).statistic:.2f}")
    print(f"OpenFOAM over fast, median: {np.nanmedian(slow / fast):.2f}")


if __name__ == "__main__":
    {"mesh": mesh, "gain": gain}[sys.argv[1]](*sys.argv[2:])
