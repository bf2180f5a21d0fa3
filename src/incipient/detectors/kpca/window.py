"""Kernel PCA on a moving window of reference points."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from incipient.detectors.kpca import eigen
from incipient.detectors.kpca.eigen import Floats
from incipient.errors import require

Points = NDArray[np.floating[Any]]

_ROUNDING = 1e-10  # of the largest eigenvalue: anything smaller is not a direction
_SINGLE_PRECISION = 1e-4  # of the kernel's size: the smallest eigenvalue that float32 resolves
_SPARE = 16  # eigenvectors tracked beyond those in use
_BLOCK = 256  # points whose kernel rows stay in the processor's cache


class MovingWindow:
    """The kernel is exp(-gamma |x - y|^2), or x . y where `gamma` is None.

    New points wait in `admit` until `refresh`, so that the model is always that of `points`.
    """

    def __init__(self, points: Points, gamma: float | None) -> None:
        self.points = np.array(points, dtype=np.float64)
        self.gamma = gamma
        self.waiting = self.points[:0].copy()
        self.oldest = 0
        self.gram = self._kernel(self.points)
        self.means = self.gram.mean(axis=1)
        self.pairs = eigen.solve(self.gram, self.means)
        largest = self.pairs.values[0]
        require(largest > _ROUNDING, "the baseline does not vary, so there is nothing to learn")
        self.floor = float(_ROUNDING * largest)
        self.n_components = int(np.sum(self.pairs.values > self.floor))

    @property
    def values(self) -> Floats:
        """The eigenvalues in use."""
        return np.maximum(self.pairs.values[: self.n_components], self.floor)

    @property
    def variances(self) -> Floats:
        """Of the window's points along each component in use."""
        return self.values / (len(self.points) - 1)

    def keep(self, n_components: int) -> None:
        """Use only the leading components from now on."""
        self.pairs = self.pairs.leading(min(n_components + _SPARE, self.n_components))
        self.n_components = n_components

    def admit(self, points: Points) -> None:
        self.waiting = np.concatenate([self.waiting, points], dtype=float)[-len(self.points) :]

    def refresh(self) -> None:
        """Put the waiting points in place of the oldest, and update the eigenvectors."""
        size = len(self.points)
        slots = (self.oldest + np.arange(len(self.waiting))) % size
        self.points[slots] = self.waiting
        rows = self._kernel(self.waiting)
        change = rows - self.gram[slots]
        self.gram[slots], self.gram[:, slots] = rows, rows.T
        self.means += change.sum(axis=0) / size
        self.means[slots] = rows.mean(axis=1)
        self.pairs.image += change.T @ self.pairs.vectors[slots]
        self.pairs.image[slots] = rows @ self.pairs.vectors
        self.oldest, self.waiting = (self.oldest + len(slots)) % size, self.waiting[:0].copy()
        # The last eigenvectors are a good guess, and pay off while they are few.
        count, pairs = len(self.pairs.values), None
        if count < size / 3:
            pairs = eigen.refine(self.gram, self.pairs, wanted=self.n_components, changed=len(rows))
        self.pairs = pairs or eigen.solve(self.gram, self.means).leading(count)

    def project(self, points: Points) -> tuple[Points, Points]:
        """Component scores, and each point's squared distance from the mean in feature space."""
        values, vectors = self.values, self.pairs.vectors[:, : self.n_components]
        if np.any(values < _SINGLE_PRECISION * self.gram.diagonal().max()):
            points = points.astype(np.float64)
        # The vectors sum to zero, which does half of the centring. A last column takes row means.
        mean = np.full(len(self.points), 1 / len(self.points))
        weights = np.column_stack([vectors / np.sqrt(values), mean]).astype(points.dtype)
        means = self.means.astype(points.dtype)
        scores = np.empty((len(points), weights.shape[1]), points.dtype)
        left, right = self._factors(points)
        for start in range(0, len(points), _BLOCK):
            rows = self._finish(left[start : start + _BLOCK] @ right)
            rows -= means
            np.matmul(rows, weights, out=scores[start : start + _BLOCK])
        own = np.square(points).sum(axis=1) if self.gamma is None else 1
        return scores[:, :-1], own - float(self.means.mean()) - 2 * scores[:, -1]

    def _kernel(self, points: Floats) -> Floats:
        left, right = self._factors(points)
        return np.asarray(self._finish(left @ right), dtype=np.float64)

    def _factors(self, points: Points) -> tuple[Points, Points]:
        """Two matrices whose one product gives x . y, or -gamma |x - y|^2."""
        left, right = points, self.points
        if self.gamma is not None:
            near, far = np.square(left).sum(axis=1), np.square(right).sum(axis=1)
            left = np.column_stack([left, near, np.ones_like(near)])
            right = -self.gamma * np.column_stack([-2 * right, np.ones_like(far), far])
        return left, np.ascontiguousarray(right.T, dtype=points.dtype)

    def _finish(self, product: Points) -> Points:
        return product if self.gamma is None else np.exp(product, out=product)
