"""Low-drag hulls are too rare to draw by chance, so part of the fair data set is evolved.

The method is the cross-entropy method, with a Gaussian whose deviation is held fixed.
"""

import numpy as np

from ...analysis.scores import LABELS, label
from ...forms.shipd.checks import passes
from ...forms.shipd.fair_space import BEAM, DEPTH, HOLLOW_KEELS, KEEL, TRAITS, build
from ...forms.spaces import DEFAULT_FORM
from ...geometry.arrays import Array
from ..diffusion.normaliser import normal_cdf

_POPULATION = 50
_ELITE = 12
_DEVIATION = 0.8  # never narrowed, so that the hulls stay varied
_WAVE_PER_VOLUME = 64 / np.log(10)  # wave_drag gained per ln(volume) by widening a hull


def _cost(labels: Array, for_waves: bool) -> Array:
    """Lower is better, and neither measure rewards a hull for being small."""
    named = dict(zip(LABELS, labels.T, strict=True))
    if for_waves:
        return named["wave_drag"] + _WAVE_PER_VOLUME * named["volume_half"]
    return named["specific_drag"]


def evolve(count: int, line: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Every hull of one evolving line, with its labels.

    Lines take turns: two for specific drag at fixed proportions, then two for wave drag at any
    depth, the second of them with a hollow keel.
    """
    for_waves = line % 4 >= 2
    hollow = line % 4 == 3
    centre = np.zeros(TRAITS)
    spread = np.full(TRAITS, _DEVIATION)
    held = [BEAM] if for_waves else [BEAM, DEPTH]
    centre[held] = rng.normal(0.2, 0.4 if for_waves else 0.9, len(held))
    spread[held] = 0.5
    free = ~np.isin(np.arange(TRAITS), held)
    hulls: list[Array] = []
    labels = []
    while sum(map(len, hulls)) < count:
        samples = rng.normal(centre, spread, (20 * _POPULATION, TRAITS))
        traits = normal_cdf(samples)
        traits[:, KEEL] = 0 if hollow else 2 * HOLLOW_KEELS
        population = build(traits)
        kept = np.flatnonzero(passes(population, "fair"))[:_POPULATION]
        hulls.append(population[kept])
        labels.append(label(DEFAULT_FORM.hulls(population[kept])))
        elite = kept[_cost(labels[-1], for_waves).argsort()[:_ELITE]]
        if len(elite):
            centre[free] = 0.985 * samples[elite].mean(axis=0)[free]  # idle traits drift back
    return np.vstack(hulls)[:count], np.vstack(labels)[:count]
