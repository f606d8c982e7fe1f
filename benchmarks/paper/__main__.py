"""Reproduce Bagazinski and Ahmed (2023), and rewrite the tables and figures of docs/paper.md.

python benchmarks/paper [--count N] [--effort F] [--reference SHIP-D.csv] [--docs DIR] [--work DIR]

Each study's vectors are kept in the work folder, so a second run resumes.
"""

import argparse
from importlib.util import find_spec
from pathlib import Path

import figures
import methods
import numpy as np
from methods import nearest, scaled
from scipy import stats

import shipgen_core as shipgen
from shipgen_core.analysis.objectives import OBJECTIVES
from shipgen_core.atomic import new_file
from shipgen_core.forms.shipd.checks import passes
from shipgen_core.forms.shipd.parameters import COLUMN, NAMES
from shipgen_core.forms.shipd.shipd_space import feasible_draws, infeasible_draws, plain_draws
from shipgen_core.learn.diffusion.model import shipped_model

SEED = 2027  # of nothing that a model was trained on
GAMMAS = (0, 0.2, 0.35, 0.5, 0.65, 0.8, 1.0)
PAPER = {  # feasible share and coverage
    "Random vectors": ("0.66%", ""),
    "A fresh draw of the data": ("", "1.000"),
    "Midpoints of random hulls": ("93.1%", "0.965"),
    "Midpoints of neighbours": ("93.8%", "1.059"),
    "CTGAN": ("0.7%", "0.940"),
    "Plain DDPM": ("51.1%", "0.984"),
    "γ = 0.2": ("83.9%", "0.982"),
    "γ = 0.35": ("96.2%", "0.967"),
    "γ = 0.5": ("99.5%", "0.925"),
    "γ = 0.65": ("100%", "0.817"),
    "γ = 0.8": ("100%", "0.589"),
    "γ = 1": ("100%", "−0.005"),
}
PAPER_FITS = (0.973, 0.983, 0.982, 0.988, 0.986, 0.784, 0.765)
PAPER_DATA = (-73.40, -1.71, -1.09, 4.78, 3.80, -0.407, 2.43)
PAPER_GUIDED = (-107.45, -2.46, -1.75, 6.26, 4.88, -0.384, 2.61)  # in natural logarithms
BEYOND = {
    "favour": {"wave_drag": 3, "max_box": 2, "curvature": 1, "area_half": 5, "area_full": 5},
    "limit": {"volume_half": 4.78, "volume_full": 3.80},
    "strength": 9,
    "gm": None,
}


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        f"| {' | '.join(line)} |".replace(" -", " −").replace("−--", "---") for line in lines
    )


def share(passed):
    """With Wilson's 95% interval."""
    low, high = stats.binomtest(int(passed.sum()), len(passed)).proportion_ci(method="wilson")
    return f"{passed.mean():.1%} ({low:.1%} to {high:.1%})".replace("% to", " to")


def mean(values):
    """With its 95% interval."""
    digits = 1 if abs(values.mean()) > 10 else 2 + (values.std() < 0.25)
    return f"{values.mean():.{digits}f} ± {1.96 * stats.sem(values):.{digits}f}"


def measured(hulls):
    """(n, 7) objectives, of those that are sound."""
    return np.column_stack(list(shipgen.objectives(hulls[passes(hulls, "sound")]).values()))


class Study:
    def __init__(self, count, effort, work):
        self.count, self.effort, self.work = count, effort, work / f"{count}-{effort:g}"
        self.data = self.kept("data", lambda rng: feasible_draws(30 * count, rng))
        self.labels = self.kept("labels", lambda _: measured(self.data[: 5 * count]))

    def kept(self, name, make):
        if not (path := self.work / f"{name}.npz").exists():
            print(name, flush=True)
            made = make(np.random.default_rng([SEED, *name.encode()]))
            with new_file(path) as stream:
                np.savez(stream, *made if isinstance(made, tuple) else (made,))
        arrays = list(np.load(path).values())
        return arrays if arrays[1:] else arrays[0]

    def samples(self):
        """Each method's vectors by name, and the feasibility on the way for each γ."""
        count, data, kept = self.count, self.data, self.kept

        def conditional(rng):
            rejects, steps = infeasible_draws(20 * count, rng), round(8000 * self.effort)
            return methods.ddpm(
                count, 0, rng, methods.conditional_model(data, rejects, steps, rng)
            )[0]

        runs = [kept(f"gamma-{g}", lambda rng, g=g: methods.ddpm(count, g, rng)) for g in GAMMAS]
        epochs = max(round(50 * self.effort), 1)
        vectors = [
            kept("random", lambda rng: plain_draws(count, rng)),
            kept("fresh", lambda rng: feasible_draws(count, rng)),
            kept("midpoints", lambda rng: methods.midpoints(data, count, rng, False)),
            kept("neighbours", lambda rng: methods.midpoints(data, count, rng, True)),
            kept("ctgan", lambda _: methods.ctgan(data, count, epochs))
            if find_spec("ctgan")
            else None,
            *(hulls for hulls, _ in runs),
        ]
        found = {name: v for name, v in zip(PAPER, vectors, strict=True) if v is not None}
        found["Conditional DDPM"] = kept("conditional", conditional)
        found["Our sampler"] = kept(
            "ours", lambda _: shipgen.sample(count, seed=SEED, space="shipd")
        )
        return found, dict(zip(GAMMAS, (shares for _, shares in runs), strict=True))

    def sampling(self, samples):
        """Of equally many vectors by each method. The anchors are fresh draws of as many."""
        points, rng = scaled(self.data), np.random.default_rng(SEED)
        count = len(samples["Our sampler"])
        worst = nearest(points, points.mean(axis=0, keepdims=True)).mean()
        fresh = [scaled(feasible_draws(count, rng)) for _ in range(8 if count == self.count else 2)]
        bests = [nearest(points, each).mean() for each in fresh]
        usual, rows, scores = nearest(np.vstack(fresh)[: len(points)], points), [], {}
        for name, hulls in samples.items():
            distance, apart = nearest(points, scaled(hulls)).mean(), nearest(scaled(hulls), points)
            scores[name] = coverage, realism = (
                (distance - worst) / (np.mean(bests) - worst),
                (usual.max() - apart.mean()) / np.ptp(usual),
            )
            spread = np.sqrt(scaled(hulls).var(axis=0).sum() / points.var(axis=0).sum())
            theirs, feasible = PAPER.get(name, ("", "")), share(passes(hulls, "feasible"))
            ours = [f"{distance:.2f}", f"{coverage:.3f}", theirs[1], f"{realism:.2f}"]
            bulbs = hulls[:, COLUMN["bit_BB"]].mean()
            rows.append([name, feasible, theirs[0], *ours, f"{spread:.2f}", f"{bulbs:.0%}"])
        header = ["", "Feasible", "Paper", "Chamfer", "Coverage", "Paper", "Realism", "Spread"]
        words = f"{count:,} samples each, against {len(points):,} hulls, "
        words += f"whose centroid scores {worst:.1f}."
        if len(bests) > 2:
            scatter = 1.96 * np.std(bests, ddof=1) / (worst - np.mean(bests))
            words += f" Coverage has a 95% interval of ±{scatter:.3f}."
        return f"{table([*header, 'Bow bulbs'], rows)}\n\n{words}", scores

    def full_size(self):
        """Our sampler is quick enough for as many samples as the paper takes."""
        found = {}
        for name, gamma in (("Plain DDPM", 0), ("Our sampler", shipgen.Request.gamma)):
            request = {"count": len(self.data), "seed": SEED, "space": "shipd", "gamma": gamma}
            found[name] = self.kept(f"full-{gamma}", lambda _, r=request: shipgen.sample(**r))
        return self.sampling(found)[0]

    def fits(self):
        model, hulls = shipped_model("shipd"), self.data[: 5 * self.count]
        codes = model.normaliser.encode(hulls[passes(hulls, "sound")], np.random.default_rng(0))
        predicted = model.regressor.predict(codes)[:, : len(OBJECTIVES)]
        fits = 1 - ((predicted - self.labels) ** 2).mean(axis=0) / self.labels.var(axis=0)
        rows = [
            [f"Ours, on {len(codes):,} fresh hulls", *fits],
            ["Paper, on its training data", *PAPER_FITS],
        ]
        return table(self.header(), [[row[0], *(f"{v:.3f}" for v in row[1:])] for row in rows])

    @staticmethod
    def header(*more):
        return ["", *more, *(f"`{name}`" for name in OBJECTIVES)]

    def guided(self):
        request = {"seed": SEED, "space": "shipd", "favour": "random"}
        rows = [
            ["Paper's data", "", *map("{:.4g}".format, PAPER_DATA)],
            ["Paper's guided hulls", "83.9%", *map(str, PAPER_GUIDED)],
            ["Our data", "", *map(mean, self.labels.T)],
        ]
        for name, update in (("The paper's update", "paper"), ("Our sampler", "tilted")):
            hulls = self.kept(
                update, lambda _, u=update: shipgen.sample(self.count, **request, update=u)
            )
            values = self.kept(f"{update}-labels", lambda _, hulls=hulls: measured(hulls))
            rows.append([name, f"{passes(hulls, 'feasible').mean():.1%}", *map(mean, values.T)])
        return table(self.header("Feasible"), rows), self.kept("paper", None)

    def beyond(self):
        rows, count = [["Our data", "", *map(mean, self.labels.T), ""]], self.count // 2
        for name, space in (("Ship-D's space", "shipd"), ("The fair space", "fair")):
            request = BEYOND | {"seed": SEED, "space": space}
            hulls = self.kept(f"beyond-{space}", lambda _, r=request: shipgen.sample(count, **r))
            values, ratios = measured(hulls), []
            for area, volume in ((1, 3), (2, 4)):
                order = np.abs(values[:, [volume]] - self.labels[:, volume]).argsort()
                usual = np.median(self.labels[order[:, : self.count // 10], area], axis=1)
                ratios.append(mean(np.exp(values[:, area] - usual)))
            feasible = f"{passes(hulls, 'feasible').mean():.1%}"
            rows.append([name, feasible, *map(mean, values.T), "; ".join(ratios)])
        return table([*self.header("Feasible"), "Area at equal volume, half; full"], rows)

    def against(self, reference):
        theirs = np.unique(shipgen.read_hulls(reference), axis=0)
        tests = [stats.ks_2samp(a, b) for a, b in zip(theirs.T[1:], self.data.T[1:], strict=True)]
        unlike = [
            f"`{n}` ({t.statistic:.2f})"
            for n, t in zip(NAMES[1:], tests, strict=True)
            if t.pvalue < 0.05 / 44
        ]
        rows = [
            [f"{len(theirs):,} published hulls", *map(mean, measured(theirs).T)],
            ["Our data", *map(mean, self.labels.T)],
        ]
        return (
            f"{table(self.header(), rows)}\n\nBy the Kolmogorov-Smirnov test, at 5% for all "
            f"44 together, the parameters that differ are: {', '.join(unlike) or 'none'}."
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--effort", type=float, default=1.0, help="of the two rivals' training")
    parser.add_argument("--reference", type=Path, help="published Ship-D hulls, to check our data")
    parser.add_argument("--docs", type=Path, default=Path(__file__).parents[2] / "docs")
    parser.add_argument("--work", type=Path, default=Path("build/paper"))
    arguments = parser.parse_args()
    study = Study(arguments.count, arguments.effort, arguments.work)
    (samples, progress), (guided, steered) = study.samples(), study.guided()
    sampling, scores = study.sampling(samples)
    blocks = {
        "sampling": sampling,
        "fits": study.fits(),
        "guided": guided,
        "beyond": study.beyond(),
    }
    blocks["full"] = study.full_size()
    if arguments.reference:
        blocks["data"] = study.against(arguments.reference)
    figures.components(
        study.data, samples | {"Performance guidance": steered}, arguments.docs / "paper-pca.png"
    )
    figures.curves(progress, list(scores.values())[-9:-2], arguments.docs / "paper-gamma.png")
    page = (arguments.docs / "paper.md").read_text(encoding="utf-8")
    for name, text in blocks.items():
        head, mark, rest = page.partition(f"<!-- {name} -->\n")
        page = f"{head}{mark}{text}\n{rest[rest.index('<!-- end -->') :]}"
    with new_file(arguments.docs / "paper.md", overwrite=True) as stream:
        stream.write(page.encode())


main()
