"""The pieces of robust least squares that the fitters share."""

import numpy as np

from ..geometry.arrays import Array


def cauchy_weights(residuals: Array, scale: float) -> Array:
    """Factors on the residuals, for iteratively reweighted least squares with Cauchy's loss.

    Holland and Welsch (1977), Robust regression using iteratively reweighted least-squares.
    """
    return 1 / np.sqrt(1 + (residuals / scale) ** 2)


def solve_block_tridiagonal(matrix: Array, right: Array, size: int) -> Array:
    """For a positive definite matrix that couples only neighbouring blocks of this size.

    Block elimination, as in Golub and Van Loan's Matrix Computations. It overwrites both arrays.
    """
    if len(right) <= size:
        return np.linalg.solve(matrix, right).astype(float)
    coupling = matrix[:size, size : 2 * size]
    solved = np.linalg.solve(matrix[:size, :size], np.column_stack([coupling, right[:size]]))
    eliminated = coupling.T @ solved
    matrix[size : 2 * size, size : 2 * size] -= eliminated[:, :-1]
    right[size : 2 * size] -= eliminated[:, -1]
    later = solve_block_tridiagonal(matrix[size:, size:], right[size:], size)
    return np.concatenate([solved[:, -1] - solved[:, :-1] @ later[:size], later])
