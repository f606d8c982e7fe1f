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
from ...geometry.arrays import Array
from ...report import plots
from ...report.gallery import gallery
from ...report.page import html_table, page, paragraph
from ...report.summary import Table, figure
from .journal import Outcomes
from .learners import Learner
from .trials import Design, Terms, sized_mesh

OURS = re.compile(r"best-\d\.stl|model\.npz|terms\.json|rounds\.csv|report\.html")


@dataclass(frozen=True)
class Round:
    outcomes: Outcomes
    kept: list[int]  # the designs that join the training set, best first
    diversity: float
    best: list[Design]

    @property
    def drags(self) -> Array:
        """N, of the valid designs."""
        return np.array([each["drag"] for each in self.outcomes.values() if "drag" in each])


def z_test(before: Array, after: Array) -> tuple[float, float]:
    """z of the change in the mean, and its two-sided p."""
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


def describe(terms: Terms) -> str:
    return (
        f"Every design is {figure(terms.length)} m long, {figure(terms.draft)} m "
        f"{'in draft' if terms.afloat else 'high'} and displaces {figure(terms.volume)} m³. "
        f"Its {'total' if terms.waves and terms.afloat else 'viscous'} drag is taken at about "
        f"{figure(terms.speed / KNOT, 3)} kn."
    )


def write_results(
    folder: ResultFolder, terms: Terms, rounds: list[Round], learner: Learner
) -> None:
    """The last model, its best designs at the common size, the figures and the report."""
    rows, parts = records(rounds), [paragraph(describe(terms)), *map(html_table, tables(rounds))]
    curves = [
        plots.distributions("drag", [each.drags for each in rounds]),
        plots.by_round("valid, %", [100 * row["valid"] for row in rows]),
        plots.by_round("diversity", [row["diversity"] for row in rows]),
    ]
    parts.append(f'<div class="plots">{"".join(curves)}</div>')
    with folder.new_files() as draft:
        for number, each in enumerate(rounds, 1):
            meshes = [sized_mesh(design, terms) for design in each.best]
            captions = [f"{figure(each.outcomes[n]['drag'])} N" for n in each.kept]
            parts += [
                f"<h2>The best of round {number}</h2>",
                gallery(meshes, captions, terms.afloat),
            ]
            reasons = Counter(
                o["error"].split(";")[0] for o in each.outcomes.values() if "error" in o
            )
            parts += [
                paragraph(f"{n} invalid: {why}.", "warning") for why, n in reasons.most_common(5)
            ]
        for number, mesh in enumerate(meshes):
            write_triangles(draft / f"best-{number}.stl", mesh)
        with (draft / "model.npz").open("wb") as stream:
            learner.save(stream)
        (draft / "terms.json").write_text(json.dumps(vars(terms), indent=1))
        with (draft / "rounds.csv").open("w", newline="") as table:
            csv.writer(table).writerows([rows[0], *(row.values() for row in rows)])
        (draft / "report.html").write_bytes(page("ShipGen: improving a model", parts).encode())
