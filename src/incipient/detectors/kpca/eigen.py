"""Leading eigenpairs of a kernel matrix, centred in feature space."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_TOLERANCE = 1e-2  # of each eigenvalue, for its pair's residual; scores err by far less
_MAX_STEPS = 12
_DIRECTIONS = 6  # added in the first step, for each point that changed


@dataclass
class Eigenpairs:
    """Largest first. The vectors are columns that sum to zero, and `image` is `gram @ vectors`."""

    values: Floats
    vectors: Floats
    image: Floats

    def leading(self, count: int) -> "Eigenpairs":
        parts = (self.values, self.vectors, self.image)
        return Eigenpairs(*(np.ascontiguousarray(part[..., :count]) for part in parts))


def solve(gram: Floats, means: Floats) -> Eigenpairs:
    """All pairs, from nothing. `means` are the matrix's row means."""
    values, vectors = np.linalg.eigh(gram - means - means[:, None] + means.mean())
    values, vectors = values[::-1], _centred(vectors[:, ::-1])
    return Eigenpairs(values, vectors, vectors * values + means @ vectors)


def refine(gram: Floats, pairs: Eigenpairs, *, wanted: int, changed: int) -> Eigenpairs | None:
    """The pairs after `changed` rows and columns were replaced; None if they do not settle.

    Each step widens the old vectors' span by a few directions in which they err most, and solves
    the small problem in that span (Rayleigh-Ritz). The first `wanted` pairs come out accurate.
    """
    count = len(pairs.values)
    for step in range(_MAX_STEPS):
        misses = _centred(pairs.image[:, :wanted]) / pairs.values[:wanted]
        misses -= pairs.vectors[:, :wanted]
        sizes = np.einsum("ij,ij->j", misses, misses)
        if step and np.all(sizes <= _TOLERANCE**2):
            return pairs
        worst = np.argsort(-sizes)[: _DIRECTIONS * changed * 2**step]
        more = _outside(pairs.vectors, misses[:, worst])
        basis, image = np.hstack([pairs.vectors, more]), np.hstack([pairs.image, gram @ more])
        values, rotation = np.linalg.eigh(basis.T @ image)
        rotation = rotation[:, ::-1][:, :count].copy()
        pairs = Eigenpairs(values[::-1][:count].copy(), basis @ rotation, image @ rotation)
    return None


def _outside(basis: Floats, columns: Floats) -> Floats:
    """Orthonormal directions of the columns that the basis lacks."""
    columns = _centred(columns)
    size = np.linalg.norm(columns)
    directions, sizes, _ = np.linalg.svd(columns - basis @ (basis.T @ columns), full_matrices=False)
    directions = _centred(directions[:, sizes > 1e-6 * size])
    return directions - basis @ (basis.T @ directions)


def _centred(columns: Floats) -> Floats:
    return columns - columns.mean(axis=0)
