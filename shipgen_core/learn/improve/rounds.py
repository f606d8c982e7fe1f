"""What each round achieved, and the files that say so."""

import csv
import json
import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from ...analysis.water import KNOT
from ...files.folders import ResultFolder
from ...files.geometry import write_triangles
from ...forms.hulls import HullLike
from ...geometry.arrays import Array
from ...geometry.mesh import Mesh
from ...report import plots
from ...report.gallery import gallery
from ...report.page import html_table, page, paragraph
from ...report.summary import Table, figure
from .journal import Outcomes
from .learners import Learner
from .trials import TrialCondition, rescaled_mesh

OURS = re.compile(r"best-\d\.stl|model\.npz|terms\.json|rounds\.csv|report\.html")


@dataclass(frozen=True)
class Round:
    outcomes: Outcomes
    kept: list[int]  # the designs that join the training set, best first
    diversity: float
    best: list[HullLike]

    @property
    def drags(self) -> Array:
        """N, of the valid designs."""
        return np.array([each["drag"] for each in self.outcomes.values() if "drag" in each])


def z_test(before: Array, after: Array) -> tuple[float, float]:
    """Welch's z of the change in the mean, and its two-sided p."""
    error = math.sqrt(sum(sample.var() / max(len(sample) - 1, 1) for sample in (before, after)))
    z = float(after.mean() - before.mean()) / error if error else 0.0
    return z, math.erfc(abs(z) / math.sqrt(2))


def records(rounds: list[Round]) -> list[dict[str, Any]]:
    """Each round's figures. z and p compare it with the one before."""
    found = []
    for number, each in enumerate(rounds):
        z, p = z_test(rounds[number - 1].drags, each.drags) if number else (None, None)
        found.append(
            {
                "round": number + 1,
                "designs": len(each.outcomes),
                "valid": len(each.drags) / len(each.outcomes),
                "mean": float(each.drags.mean()),
                "deviation": float(each.drags.std()),
                "median": float(np.median(each.drags)),
                "least": float(each.drags.min()),
                "change": float(each.drags.mean() / rounds[0].drags.mean() - 1),
                "diversity": each.diversity,
                "z": z,
                "p": p,
            }
        )
    return found


def _p(value: float) -> str:
    return f"{value:.2g}" if value > 1e-15 else "< 1e-15"


def tables(rounds: list[Round]) -> list[Table]:
    forces = ("mean", "deviation", "median", "least")
    figures = [["round", "valid", *(f"{name} N" for name in forces), "change", "diversity"]]
    for r in records(rounds):
        drags = [figure(r[name]) for name in forces]
        figures.append(
            [
                str(r["round"]),
                f"{r['valid']:.1%}",
                *drags,
                f"{r['change']:+.1%}",
                f"{r['diversity']:.3f}",
            ]
        )
    tests = [["rounds", "z", "p"]]
    for a, b in combinations(range(len(rounds)), 2):
        if a == 0 or b == a + 1:
            z, p = z_test(rounds[a].drags, rounds[b].drags)
            tests.append([f"{a + 1} to {b + 1}", f"{z:.2f}", _p(p)])
    return [figures, tests][: min(len(rounds), 2)]


def describe(condition: TrialCondition) -> str:
    height = "in draft" if condition.afloat else "high"
    drag = "total" if condition.waves and condition.afloat else "viscous"
    return (
        f"Every design is {figure(condition.length)} m long, {figure(condition.draft)} m {height} "
        f"and displaces {figure(condition.volume)} m³. "
        f"Its {drag} drag is taken at about {figure(condition.speed / KNOT, 3)} kn."
    )


def _round_parts(number: int, result: Round, meshes: list[Mesh], afloat: bool) -> list[str]:
    """A round's best designs, and the commonest reasons why others were invalid."""
    captions = [f"{figure(result.outcomes[n]['drag'])} N" for n in result.kept]
    errors = [outcome["error"] for outcome in result.outcomes.values() if "error" in outcome]
    reasons = Counter(error.split(";")[0] for error in errors)
    return [
        f"<h2>The best of round {number}</h2>",
        gallery(meshes, captions, afloat),
        *(paragraph(f"{n} invalid: {why}.", "warning") for why, n in reasons.most_common(5)),
    ]


def write_results(
    folder: ResultFolder, condition: TrialCondition, rounds: list[Round], learner: Learner
) -> None:
    """The last model, its best designs at the common size, the figures and the report."""
    rows = records(rounds)
    curves = [
        plots.distributions("drag", [each.drags for each in rounds]),
        plots.by_round("valid, %", [100 * row["valid"] for row in rows]),
        plots.by_round("diversity", [row["diversity"] for row in rows]),
    ]
    parts = [paragraph(describe(condition)), *map(html_table, tables(rounds))]
    parts.append(f'<div class="plots">{"".join(curves)}</div>')
    for number, result in enumerate(rounds, 1):
        meshes = [rescaled_mesh(design, condition) for design in result.best]
        parts += _round_parts(number, result, meshes, condition.afloat)
    with folder.new_files() as draft:
        for number, mesh in enumerate(meshes):  # the last round's
            write_triangles(draft / f"best-{number}.stl", mesh)
        with (draft / "model.npz").open("wb") as stream:
            learner.save(stream)
        (draft / "terms.json").write_text(json.dumps(vars(condition), indent=1))
        with (draft / "rounds.csv").open("w", newline="") as table:
            csv.writer(table).writerows([rows[0], *(row.values() for row in rows)])
        (draft / "report.html").write_bytes(page("ShipGen: improving a model", parts).encode())
