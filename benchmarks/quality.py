"""How good the shipped models are, judged by the exact evaluators.

python benchmarks/quality.py [guided] [default] [drag] [regressors]
"""

import sys

import numpy as np

import shipgen_core as shipgen
from shipgen_core.analysis.scores import LABELS, SCORES, label
from shipgen_core.forms.hulls import each_hull
from shipgen_core.forms.shipd.checks import passes
from shipgen_core.forms.shipd.parameters import HIGH, LOW
from shipgen_core.forms.spaces import SPACES
from shipgen_core.learn.diffusion.model import shipped_model
from shipgen_core.learn.train.dataset import draw

SEED = 2027  # of nothing that a model was trained on
LIMITS = {"volume_half": 4.78, "volume_full": 3.80}


def scaled(hulls):
    return 2 * (hulls[:, 1:] - LOW[1:]) / (HIGH - LOW)[1:] - 1


def spread(hulls):
    """Root-mean-square distance between two hulls, over that in the fair recipe's draws."""
    drawn = draw("fair", 10_000, np.random.default_rng(SEED))[0]
    return np.sqrt(scaled(hulls).var(axis=0).sum() / scaled(drawn).var(axis=0).sum())


def guided(count=2000):
    for space, form in SPACES.items():
        for favour in ({}, "random", {"wave_drag": 1}):
            hulls = shipgen.sample(count, seed=SEED, space=space, favour=favour)
            print(
                f"{space}, favour {favour}: {passes(hulls, form.learned).mean():.2%} {form.learned}"
            )
            print(f"  bow and stern bulbs: {hulls[:, 31:33].mean(axis=0).round(3)}")


def describe(fleet):
    hulls = fleet.parameters
    fair = np.mean([verdict.fair for verdict in shipgen.check(hulls)])
    print(f"{fleet.proposed} proposed: {fleet.passed} fair, {fleet.repaired} repaired,", end=" ")
    print(f"{fleet.accepted} accepted. {len(hulls)} handed over, {fair:.1%} fair")
    print(f"spread {spread(hulls):.2f}; 5th, 50th and 95th percentiles:")
    for name in ("Bd", "Dd", "Lb", "Beta", "Rk"):
        print(f"  {name} {np.percentile(hulls[:, shipgen.COLUMN[name]], [5, 50, 95]).round(3)}")


def default(count=1000):
    fleet = shipgen.generate(count, seed=SEED)
    describe(fleet)
    print(f"least GM / depth {min(h.evaluation.gm / h.evaluation.depth for h in fleet.hulls):.3f}")
    drawn = draw("fair", count, np.random.default_rng(SEED))[0]
    ours, plain = (
        label(each_hull(h))[:, LABELS.index("specific_drag")] for h in (fleet.parameters, drawn)
    )
    print(
        f"resistance per weight, over the recipe's draws: {np.exp(ours.mean() - plain.mean()):.2f}"
    )


def drag(count=1000):
    request = {"seed": SEED, "favour": {"wave_drag": 1}, "limit": LIMITS, "gm": None}
    fleet = shipgen.generate(count, **request)
    describe(fleet)
    values = shipgen.objectives(fleet.parameters)
    for name in ("wave_drag", *LIMITS):
        v = values[name]
        print(f"{name} {v.mean():.2f} ± {v.std():.2f}, worst {v.max():.3f}")
    stretch = np.array([hull.evaluation.length / hull.parameters[0] for hull in fleet.hulls])
    print(
        f"on overall length: wave_drag {np.mean(values['wave_drag'] - 64 * np.log10(stretch)):.2f},"
    )
    print(f"  volume_half {np.mean(values['volume_half'] + 3 * np.log(stretch)):.3f}")
    raw = shipgen.sample(count, **request)
    values = shipgen.objectives(raw[passes(raw, "sound")])
    print("before ranking:", *(f"{n} {values[n].mean():.2f}" for n in ("wave_drag", *LIMITS)))


def regressors(count=5000):
    for space in SPACES:
        rng, model = np.random.default_rng(SEED), shipped_model(space)
        hulls = draw(space, count, rng)[0]
        hulls = hulls[passes(hulls, "sound")]
        true, predicted = (
            label(each_hull(hulls)),
            model.regressor.predict(model.normaliser.encode(hulls, rng)),
        )
        for name, rows in (("all", slice(None)), ("beam under 0.5 LOA", beams(hulls) < 5)):
            fits = 1 - ((predicted - true)[rows] ** 2).mean(axis=0) / true[rows].var(axis=0)
            print(f"{space}, {name} ({len(true[rows])} hulls): R²", end=" ")
            print(", ".join(f"{name} {fit:.4f}" for name, fit in zip(SCORES, fits, strict=False)))


def beams(hulls):
    return np.array([e.beam for e in shipgen.evaluate(hulls, speeds=[3])])


if __name__ == "__main__":
    studies = {study.__name__: study for study in (guided, default, drag, regressors)}
    for name in sys.argv[1:] or studies:
        print(f"\n## {name}")
        studies[name]()
