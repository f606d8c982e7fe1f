"""A hull floats by its weight: it sinks and trims until its buoyancy lies under that."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Array, Indices, divided
from ..geometry.envelope import Envelope

_MOST_STEPS = 80
_CLOSE = 2e-3  # of its breadth or height: after a step this short, what is left is of second order


@dataclass(frozen=True)
class Loading:
    volume: float  # of water that weighs as much, m³
    gravity: Array  # (3,): its centre, m


@dataclass(frozen=True)
class Attitudes:
    """A loaded hull held at each of k angles of heel, and free otherwise. In m and radians."""

    heel: Array  # to starboard
    trim: Array  # by the bow
    level: Array  # of the water, along `up`
    gz: Array  # towards port
    gm: Array  # the rate at which that grows with heel

    def __getitem__(self, chosen: slice | Indices) -> "Attitudes":
        return Attitudes(*(values[chosen] for values in vars(self).values()))

    def __add__(self, other: "Attitudes") -> "Attitudes":
        """Both sets, from upright outwards."""
        both = Attitudes(*map(np.append, vars(self).values(), vars(other).values()))
        return both[np.abs(both.heel).argsort()]

    @property
    def up(self) -> Array:
        """(k, 3), in the hull's axes."""
        return _frames(self.heel, self.trim)[:, 2]


def _frames(heel: Array, trim: Array) -> Array:
    """(k, 3, 3): the level and upright axes, in those of a hull that heels and then trims."""
    ch, sh, ct, st = np.cos(heel), np.sin(heel), np.cos(trim), np.sin(trim)
    rows = [[ct, st * sh, st * ch], [0 * ch, ch, -sh], [-st, ct * sh, ct * ch]]
    return np.array(rows).transpose(2, 0, 1)


def settle(envelope: Envelope, loading: Loading, heel: Array, flotation: Array) -> Attitudes:
    """By Newton's method, from water planes through a (3,) point.

    Each has a trust radius, which halves when a step turns back.
    """
    length, *girths = np.ptp(envelope.mesh.points, axis=1)
    girth = min(girths)
    draft = flotation[2] - envelope.mesh.points[2].min()
    trim, gz, gm = np.zeros((3, len(heel)))
    pivots = np.tile(flotation, (len(heel), 1))
    radius = np.full((2, len(heel)), 0.25 * girth)
    last = np.zeros_like(radius)
    active = np.arange(len(heel))
    for _ in range(_MOST_STEPS):
        frames = _frames(heel[active], trim[active])
        heights = np.einsum("ki,ki->k", frames[:, 2], pivots[active])
        wet = envelope.immerse(frames, heights)
        gravity = (frames @ loading.gravity).T
        lacking = loading.volume - wet.volume
        cut = wet.waterplane_area > 1e-9 * length * girth

        # Where the buoyancy will be once the layer that it lacks is added.
        layer = np.vstack([wet.flotation, heights])
        buoyancy = wet.buoyancy + (layer - wet.buoyancy) * lacking / loading.volume
        offset = gravity - buoyancy
        stiffness = np.maximum(wet.inertia[0] - loading.volume * offset[2], 0.2 * wet.inertia[0])
        sinkage = np.where(cut, divided(lacking, wet.waterplane_area), np.sign(lacking) * girth)
        tilt = cut * divided(loading.volume * offset[0], stiffness)
        wanted = np.array([sinkage, 0.5 * length * tilt])
        radius[:, active] *= np.where(wanted * last[:, active] < 0, 0.5, 1.1)
        last[:, active] = step = np.clip(wanted, -radius[:, active], radius[:, active])

        trim[active] += 2 * step[1] / length
        place = np.where(cut, layer, np.vstack([gravity[:2], heights]))
        pivots[active] = np.einsum("kij,ik->kj", frames, place + [[0], [0], [1]] * step[0])
        gz[active] = offset[1] - tilt * wet.product / loading.volume
        eased = divided(wet.product**2, stiffness)  # by the trim that heeling brings
        gm[active] = (wet.inertia[1] - eased) / loading.volume - offset[2]
        active = active[np.abs(step).max(axis=0) > _CLOSE * min(girth, 4 * draft)]
        if not len(active):
            break
    level = np.einsum("ki,ki->k", _frames(heel, trim)[:, 2], pivots)
    return Attitudes(heel, trim, level, gz, gm)
