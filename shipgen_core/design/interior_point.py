"""A batch of convex quadratic programmes, by a primal-dual interior-point method.

It is the infeasible path-following method of Nocedal and Wright, Numerical Optimization (2006),
section 16.6. Each inequality is a quadratic penalty, so every programme has a solution.
"""

import numpy as np

from ..geometry.arrays import Array, Mask

_CENTRING = 0.1
_TO_BOUNDARY = 0.995
_MOST_ITERATIONS = 40
_BOUND_PENALTY = 1e9
_BOUND_ROOM = 1e-7  # so that equal bounds have an interior


def solve_qp(
    hessian: Array,
    gradient: Array,
    normals: Array,
    limits: Array,
    penalties: Array,
    bounds: tuple[Array, Array],
    tolerance: float = 1e-7,
) -> tuple[Array, Mask]:
    """Minimise ½·d·H·d + g·d + ½·Σ penalty·max(normal·d - limit, 0)², within bounds on d.

    hessian : (n, v, v), positive definite; gradient and each of the bounds : (n, v)
    normals : (n, k, v); limits : (n, k); penalties : (k,)

    Returns the (n, v) solutions, and whether each converged: the mean complementarity, and the
    share that is left of the first residuals, are within the tolerance.
    """
    count, size = gradient.shape
    low, high = bounds
    eye = np.broadcast_to(np.eye(size), (count, size, size))
    a = np.concatenate([normals, eye, -eye], axis=1)
    a_transposed = a.transpose(0, 2, 1)
    b = np.hstack([limits, high + _BOUND_ROOM, _BOUND_ROOM - low])[..., None]
    compliance = 1 / np.append(penalties, np.full(2 * size, _BOUND_PENALTY))[:, None]

    d = np.zeros((count, size, 1))
    slack = np.maximum(b, 0.1)
    dual = np.full_like(b, 1 + np.abs(gradient).max(axis=1)[:, None, None])
    residual = np.ones((count, 1, 1))  # the equations are linear, so it falls as 1 - step length
    for _ in range(_MOST_ITERATIONS):
        complementarity = (slack * dual).mean(axis=1, keepdims=True)
        converged = np.maximum(complementarity, residual) <= tolerance
        if converged.all():
            break
        # Newton's step towards the central path, with the slacks and duals eliminated.
        centre = _CENTRING * complementarity
        weight = 1 / (slack / dual + compliance)
        pull = weight * (a @ d - b + slack + centre / dual)
        system = hessian + a_transposed @ (weight * a)
        d_step = np.linalg.solve(system, -(hessian @ d + gradient[..., None] + a_transposed @ pull))
        dual_step = pull + weight * (a @ d_step) - dual
        slack_step = (centre - slack * dual_step) / dual - slack
        shrinkage = np.maximum(-dual_step / dual, -slack_step / slack).max(axis=1, keepdims=True)
        length = ~converged * _TO_BOUNDARY / np.maximum(shrinkage, _TO_BOUNDARY)
        d += length * d_step
        dual += length * dual_step
        slack += length * slack_step
        residual *= 1 - length
    return np.clip(d[..., 0], low, high), converged.ravel()
