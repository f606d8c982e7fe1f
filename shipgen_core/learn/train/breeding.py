"""Low-drag hulls are too rare to draw by chance, so part of the fair data set is bred."""

import numpy as np

from ...analysis.scores import LABELS, label
from ...forms.shipd.checks import passes
from ...forms.shipd.fair_space import BEAM, DEPTH, HOLLOW_KEELS, KEEL, TRAITS, build
from ...geometry.arrays import Array
from ..diffusion.normaliser import normal_cdf

_BROOD, _PARENTS = 50, 12
_SPREAD = 0.8  # never narrowed, so that the hulls stay varied
_WAVE_PER_VOLUME = 64 / np.log(10)  # wave_drag gained per ln(volume) by widening a hull


def _fitness(labels: Array, for_waves: bool) -> Array:
    """Lower is better, and neither measure rewards a hull for being small."""
    named = dict(zip(LABELS, labels.T, strict=True))
    if for_waves:
        return named["wave_drag"] + _WAVE_PER_VOLUME * named["volume_half"]
    return named["specific_drag"]


def breed(count: int, line: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Every hull of one evolving line, with its labels.

    Lines take turns: two for specific drag at fixed proportions, then two for wave drag at any
    depth, the second of them with a hollow keel.
    """
    for_waves, hollow = line % 4 >= 2, line % 4 == 3
    centre, spread = np.zeros(TRAITS), np.full(TRAITS, _SPREAD)
    held = [BEAM] if for_waves else [BEAM, DEPTH]
    centre[held], spread[held] = rng.normal(0.2, 0.4 if for_waves else 0.9, len(held)), 0.5
    free = ~np.isin(np.arange(TRAITS), held)
    hulls: list[Array] = []
    labels = []
    while sum(map(len, hulls)) < count:
        genes = rng.normal(centre, spread, (20 * _BROOD, TRAITS))
        traits = normal_cdf(genes)
        traits[:, KEEL] = 0 if hollow else 2 * HOLLOW_KEELS
        brood = build(traits)
        kept = np.flatnonzero(passes(brood, "fair"))[:_BROOD]
        hulls.append(brood[kept])
        labels.append(label(brood[kept]))
        parents = kept[_fitness(labels[-1], for_waves).argsort()[:_PARENTS]]
        if len(parents):
            centre[free] = 0.985 * genes[parents].mean(axis=0)[free]  # idle traits drift back
    return np.vstack(hulls)[:count], np.vstack(labels)[:count]
