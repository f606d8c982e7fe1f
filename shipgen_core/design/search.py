"""Without a brief: check, repair, measure, filter and rank what the networks propose."""

import numpy as np

from ..analysis.water import GRAVITY
from ..errors import ShipGenError
from ..forms.shipd.checks import Grade, passes
from ..forms.shipd.parameters import SHIPD_LENGTH
from ..forms.shipd.repair import repair
from ..jobs import Job, staged
from ..learn.diffusion.model import Model
from ..learn.diffusion.sampler import BATCH
from .aims import Aims
from .fleet import CURVE, Fleet, measure, report_on
from .propose import learn_objectives, propose
from .request import Request
from .target import DEFAULT_FROUDE

_SURPLUS, _SPARES = 2, 64  # proposals: so many for each hull asked for, and these besides
_PATIENCE = 5  # give up after this many times as many


def search(request: Request, model: Model) -> Job[Fleet]:
    """Propose more hulls than are wanted, and keep the best of those that meet the request."""
    rng = np.random.default_rng(request.seed)
    aims = Aims(request, (yield from learn_objectives(request, model, rng)))
    grade: Grade = "fair" if request.space == "fair" else "sound"
    wanted = _SURPLUS * request.count + _SPARES
    found, measured, proposed, passed, accepted = [], [], 0, 0, 0
    while proposed < wanted or accepted < request.count:
        size = min(BATCH, wanted - proposed % wanted)
        total = wanted * (proposed // wanted + 1)
        job = propose(aims, model, size, rng)
        hulls = yield from staged(job, "Designing", proposed, size / 3, total)
        passed += int(passes(hulls, grade).sum())
        hulls = repair(hulls, grade)
        found.append(hulls[passes(hulls, grade)])
        job = measure(request, found[-1], len(aims.regressor.names))
        labels = yield from staged(job, "Designing", proposed + size / 3, size / 1.5, total)
        measured.append(labels)
        proposed, accepted = proposed + size, accepted + len(aims.within(labels))
        if proposed >= _PATIENCE * wanted or (proposed >= BATCH and not accepted):
            break

    hulls, labels = np.vstack(found), np.vstack(measured)
    if not accepted:
        raise ShipGenError(f"no hull meets the request: {aims.obstacle(labels)}")
    rows = aims.within(labels)
    best = rows[aims.score(labels[rows]).argsort()[: request.count]]
    critical = float(np.sqrt(GRAVITY * (request.length or SHIPD_LENGTH)))
    speed = DEFAULT_FROUDE * critical if request.speed is None else float(np.mean(request.speed))
    hulls[:, 0] = aims.scale(labels)
    ranked = yield from report_on(aims, hulls[best], labels[best], [speed, *critical * CURVE])
    shortfall = ""
    if accepted < request.count:
        shortfall = f"only {accepted} of {request.count} hulls were found: {aims.obstacle(labels)}"
    repaired = len(hulls) - passed
    return Fleet(request, speed, tuple(ranked), proposed, passed, repaired, accepted, shortfall)
