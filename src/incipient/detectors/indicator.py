"""A condition indicator as a detector."""

from typing import Self

import numpy as np
from numpy.typing import NDArray

from incipient.detectors.base import Detector, Rows


class Indicator(Detector):
    """The row's largest value is the score: higher is worse, and nothing else is learned."""

    def fit(self, X: Rows, y: None = None) -> Self:
        scores = self.score_samples(X)
        self.offset_ = float(scores.mean() - 3 * scores.std())
        return self

    def score_samples(self, X: Rows) -> NDArray[np.float64]:
        return -np.asarray(X, dtype=np.float64).reshape(len(X), -1).max(axis=1)
