"""A target as an optimiser sees it: a cost, residuals to zero, and excesses to keep below zero."""

from dataclasses import dataclass

import numpy as np

from ..analysis.condition import DEFAULT_KG
from ..analysis.hydrostatics import hydrostatics
from ..analysis.resistance.drag import drag
from ..forms.shipd.checks import excess
from ..forms.shipd.form import Form
from ..forms.shipd.parameters import as_hulls
from ..forms.shipd.slicing import sketch, slice_hulls
from ..forms.shipd.variables import build, overhangs
from ..forms.shipd.waterline import waterlines
from ..geometry.arrays import Array, quietly
from .brief import BRIEF_GM, DEFAULT_GM
from .habits import habits
from .target import Target

REFEREE = 0.4  # of what Holtrop's total exceeds the headline by counts against a hull
_SOFTNESS = 0.03
_BAND = np.array([0.95, 1.0, 1.05])  # about a single speed, so that no hollow can win
_CHUNK = 48  # hulls whose temporaries fit the cache
Figures = dict[str, Array]


@dataclass(frozen=True)
class Outcome:
    """For n hulls. Residuals and demands are relative errors, by name."""

    cost: Array  # ln(resistance / volume)
    km: Array  # ln
    residuals: Array  # (n, figures of the target)
    demands: Array  # (n, DEMANDS)
    habits: Array
    rules: Array  # of fairness


def _box_room(form: Form, box: Array) -> Array:
    """The greatest breadth that a box of this length and height can have, m."""
    levels, places = np.array([1.0, 0.67, 0.33, 0.0]), np.linspace(0.02, 0.98, 25)
    z = np.maximum(form.depth[:, None] - box[2] * levels, 0).ravel()
    lines = waterlines(form.repeated(len(levels)), z)
    first = places[:, None] * np.repeat(form.length - box[0], len(levels))
    fore, aft = (
        lines.half_breadth(x).reshape(len(places), -1, len(levels)).min(axis=2)
        for x in (first, first + box[0])
    )
    # The best place is where the ends are equally broad, between two of those tried.
    gap = fore - aft
    share = np.clip(gap[:-1] / (gap[:-1] - gap[1:] - 1e-300), 0, 1)
    between = np.minimum(
        fore[:-1] + share * np.diff(fore, axis=0), aft[:-1] + share * np.diff(aft, axis=0)
    )
    return 2 * np.maximum(between, np.minimum(fore, aft)[1:]).max(axis=0)


class Problem:
    def __init__(self, target: Target) -> None:
        self.target, brief = target, target.brief
        self.band = target.speeds * _BAND if len(target.speeds) == 1 else target.speeds
        self.demands = ["gm"] * (brief.gm is not None) + ["box"] * (brief.box is not None)
        self._tolerated: Array | float = 0.0
        if target.model is not None:  # a hull to resemble may keep its own habits
            hull = as_hulls(brief.like)  # type: ignore[arg-type]
            figures = self.sketched(hull, form := Form(hull), cost=False)
            own = habits(target, target.model[None], form, figures)
            self._tolerated = np.fmax(own + 0.002, 0)

    def hulls(self, variables: Array) -> Array:
        return build(variables, self.target.brief.fix)

    def least_gm(self, figures: Figures) -> Array:
        gm = self.target.brief.gm
        usual = np.minimum(DEFAULT_GM * figures["depth"], BRIEF_GM * figures["beam"])
        return usual if gm == "auto" else 0 * usual + (gm or 0.0)

    def _completed(self, figures: Figures, form: Form) -> Figures:
        brief = self.target.brief
        figures["depth"] = form.depth
        figures["gm"] = figures["km"] - (DEFAULT_KG * form.depth if brief.kg is None else brief.kg)
        if brief.box is not None:
            figures["box"] = _box_room(form, np.asarray(brief.box, dtype=float))
        return figures

    @quietly
    def sketched(self, hulls: Array, form: Form, cost: bool) -> Figures:
        """Quick figures, good to some tenths of a per cent."""
        parts = []
        for start in range(0, len(hulls), _CHUNK):
            wet = sketch(hulls[start : start + _CHUNK])
            afloat = hydrostatics(wet)
            parts.append(vars(afloat) | {"cost": 0 * afloat.volume})
            if cost:
                forces = drag(wet, afloat, self.band, self.target.water)
                total = forces.total.mean(axis=1)
                doubt = np.log(np.fmax(forces.holtrop_total.mean(axis=1) / total, 0.5))
                doubt = _SOFTNESS * np.logaddexp(0, doubt / _SOFTNESS)
                parts[-1]["cost"] = np.log(total / afloat.volume) + REFEREE * doubt
        figures = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        figures["length"] = form.length + sum(overhangs(form))
        figures["beam"] = 2 * form.midship.half_breadth(form.depth)
        return self._completed(figures, form)

    @quietly
    def measured(self, hulls: Array) -> Figures:
        """The figures of sound hulls, as `evaluate` gives them."""
        form, rows = Form(hulls), []
        for slices, draft in zip(
            slice_hulls(hulls, (form.draft / form.depth)[:, None]), form.draft, strict=True
        ):
            sizes = {"length": np.ptp(slices.x), "beam": 2 * slices.y.max()}
            rows.append(vars(hydrostatics(slices.below(draft))) | sizes)
        return self._completed(
            {name: np.array([row[name] for row in rows]) for name in rows[0]}, form
        )

    def misses(self, figures: Figures) -> tuple[Array, Array]:
        """The residuals, and the excesses of the demands."""
        residuals = [
            (figures[name] - wanted) / 100
            if name == "lcb_percent"
            else np.log(figures[name] / wanted)
            for name, wanted in self.target.figures.items()
        ]
        demands = [
            (self.least_gm(figures) - figures["gm"]) / figures["km"]
            if name == "gm"
            else (self.target.brief.box[1] - figures["box"]) / figures["beam"]  # type: ignore[index]
            for name in self.demands
        ]
        count = len(figures["km"])
        return np.reshape(residuals, (-1, count)).T, np.reshape(demands, (-1, count)).T

    @quietly
    def __call__(self, variables: Array, cost: bool = True) -> Outcome:
        """For (n, VARIABLES). A hull that is too broken to measure has NaN for its figures."""
        hulls = self.hulls(variables)
        form = Form(hulls)
        figures = self.sketched(hulls, form, cost)
        customs = habits(self.target, variables, form, figures) - self._tolerated
        rules = excess(hulls, "fair")
        return Outcome(
            figures["cost"], np.log(figures["km"]), *self.misses(figures), customs, rules
        )
