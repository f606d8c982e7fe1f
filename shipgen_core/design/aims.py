"""A request in terms of a regressor's columns. The same aims steer, filter and rank."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..analysis.condition import DEFAULT_KG
from ..analysis.objectives import OBJECTIVES
from ..forms.shipd.parameters import SHIPD_LENGTH
from ..geometry.arrays import Array, Indices, Mask
from ..learn.diffusion.guidance import Bound, Performance, upper_bound
from ..learn.diffusion.regressor import Regressor
from .brief import DEFAULT_GM
from .request import Request

DEFAULT_FAVOUR = {"specific_drag": 1.0}
USUAL_DEPTH = 0.15  # of LOA; with no aims given, deeper hulls would be tubs rather than ships
# Strengths of the performance guide: as firm as leaves the vectors valid, when weights are given.
GENTLE, BROAD, FIRM = 1.0, 4.0, {"fair": 12.0, "shipd": 5.0}
PAPER = 0.1  # about the reciprocal of an objective's range, in standard deviations


@dataclass(frozen=True)
class Aims:
    """Labels here are (n, regressor.names), whether predicted or measured."""

    request: Request
    regressor: Regressor
    hints: tuple[Bound, ...] = ()  # that only steer

    def column(self, name: str) -> int:
        return self.regressor.names.index(name)

    def _vector(self, weights: Mapping[str, float]) -> Array:
        vector = np.array([weights.get(name, 0) for name in self.regressor.names], dtype=float)
        return vector / (vector.sum() or 1)

    @property
    def strength(self) -> float:
        if self.request.strength is not None:
            return self.request.strength
        if self.request.update == "paper":
            return PAPER
        favour = self.request.favour
        return (
            GENTLE if favour is None else BROAD if favour == "random" else FIRM[self.request.space]
        )

    def scale(self, labels: Array) -> Array:
        """(n,): the LOA in m that gives each hull the overall length asked for."""
        if self.request.length is None:
            return np.full(len(labels), SHIPD_LENGTH)
        return self.request.length * np.exp(-labels[:, self.column("overall")])

    def _depth(self, labels: Array) -> Array:
        return self.scale(labels) * np.exp(labels[:, self.column("depth")])

    def _kg(self, depth: Array) -> Array | float:
        return DEFAULT_KG * depth if self.request.kg is None else self.request.kg

    def gm(self, labels: Array) -> Array:
        depth = self._depth(labels)
        return depth * np.exp(labels[:, self.column("km")]) - self._kg(depth)

    def _stability(self, labels: Array) -> tuple[Array, Array]:
        """ln(least KM / KM), and its gradient."""

        def least_km(depth: Array) -> Array:
            gm = DEFAULT_GM * depth if self.request.gm == "auto" else self.request.gm or 0.0
            return np.log(np.maximum((self._kg(depth) + gm) / depth, 1e-6))

        depth, direction = self._depth(labels), np.zeros_like(labels)
        direction[:, self.column("km")] = -1
        direction[:, self.column("depth")] = (least_km(1.001 * depth) - least_km(depth)) / 0.001
        return least_km(depth) - labels[:, self.column("km")], direction

    @property
    def _limits(self) -> Mapping[str, float]:
        request = self.request
        plain = request.favour is None and not request.limit and request.space == "fair"
        return {"depth": np.log(USUAL_DEPTH)} if plain else request.limit

    @property
    def bounds(self) -> dict[str, Bound]:
        """By objective, with the stability rule under "gm"."""
        bounds = {name: upper_bound(self.column(name), v) for name, v in self._limits.items()}
        return bounds if self.request.gm is None else bounds | {"gm": self._stability}

    def guide(self, count: int, rng: np.random.Generator) -> Performance | None:
        favour = self.request.favour
        if favour is None:
            favour = DEFAULT_FAVOUR if self.request.space == "fair" else {}
        if favour == "random":
            weights = np.array(
                [self._vector({n: rng.random() for n in OBJECTIVES}) for _ in range(count)]
            )
        else:
            weights = np.tile(self._vector(favour), (count, 1))
        if not weights.any() and not self.bounds and not self.hints:
            return None
        return Performance(self.regressor, weights, (*self.bounds.values(), *self.hints))

    def score(self, labels: Array) -> Array:
        """(n,): the weighted objectives, in standard deviations from the data set's means."""
        favour = self.request.favour
        if favour == "random":
            favour = dict.fromkeys(OBJECTIVES, 1.0)
        elif not favour or not any(favour.values()):
            favour = DEFAULT_FAVOUR
        return (labels - self.regressor.mean) / self.regressor.deviation @ self._vector(favour)

    def _missed(self, labels: Array) -> dict[str, Mask]:
        """For each bound, the rows that do not meet it."""
        return {name: ~(bound(labels)[0] <= 0) for name, bound in self.bounds.items()}

    def within(self, labels: Array) -> Indices:
        """The rows that meet every bound."""
        missed = [np.zeros(len(labels), dtype=bool), *self._missed(labels).values()]
        return np.flatnonzero(~np.any(missed, axis=0))

    def obstacle(self, labels: Array) -> str:
        """Which demand turned most of these hulls away, and the best value reached."""
        missed = self._missed(labels)
        if not any(rows.any() for rows in missed.values()):
            return f"too few proposals passed the checks with gamma at {self.request.gamma:g}"
        name = max(missed, key=lambda name: missed[name].sum())
        share = f"{missed[name].sum()} of {len(labels)} candidates missed"
        others = np.sum([rows for other, rows in missed.items() if other != name], axis=0)
        rivals = labels[np.broadcast_to(others == np.min(others), len(labels))]  # nearest otherwise
        if name == "gm":
            return f"{share} the least GM (gm, kg); the best GM was {self.gm(rivals).max():.4g} m"
        if name not in self.request.limit:
            return f"{share} the usual depth of {USUAL_DEPTH} LOA, which any favour or limit lifts"
        best = rivals[:, self.column(name)].min()
        return f"{share} the limit {name}={self.request.limit[name]:g}; the best was {best:.4g}"
