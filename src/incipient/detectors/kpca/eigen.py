"""Leading eigenpairs of a kernel matrix, centred in feature space."""

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

Floats = NDArray[np.float64]

_TOLERANCE = 1e-2
_MAX_STEPS = 12


def solve(gram: Floats, means: Floats) -> tuple[Floats, Floats]:
    """All eigenvalues, largest first, and their vectors as columns. `means` are the row means."""
    values, vectors = np.linalg.eigh(gram - means - means[:, None] + means.mean())
    return values[::-1].copy(), np.ascontiguousarray(vectors[:, ::-1])


def refine(gram: Floats, start: Floats, wanted: int) -> tuple[Floats, Floats] | None:
    """As many eigenpairs as `start` has columns, by subspace iteration from those guesses.

    The first `wanted` are accurate, and the rest speed them up. None if they do not settle.
    """
    image = _times(gram, start)
    for _ in range(_MAX_STEPS):
        basis = image / np.linalg.norm(image, axis=0)
        image = _times(gram, basis)
        try:
            values, rotation = linalg.eigh(basis.T @ image, basis.T @ basis, check_finite=False)
        except linalg.LinAlgError:  # the window has lost rank
            return None
        values, rotation = values[::-1].copy(), np.ascontiguousarray(rotation[:, ::-1])
        vectors, image = basis @ rotation, image @ rotation
        misses = np.linalg.norm((image - vectors * values)[:, :wanted], axis=0)
        if np.all(misses <= _TOLERANCE * values[:wanted]):
            return values, vectors
    return None


def _times(gram: Floats, centred: Floats) -> Floats:
    """The centred kernel matrix times columns that sum to zero."""
    product = gram @ centred
    return product - product.mean(axis=0)
