"""Condition indicators as a detector."""

from typing import Self

import numpy as np
from numpy.typing import NDArray

from incipient.detectors.base import Detector, Rows, flattened


class Indicator(Detector):
    """A row's largest value is its score: higher is worse."""

    def fit(self, X: Rows, y: None = None) -> Self:
        values = flattened(X)
        self.mean_, self.deviation_ = values.mean(axis=0), values.std(axis=0) + 1e-30
        self.level_cells = values.shape[1]
        scores = self.score_samples(X)
        self.offset_ = float(scores.mean() - 3 * scores.std())
        return self

    def score_samples(self, X: Rows) -> NDArray[np.float64]:
        return -flattened(X).max(axis=1)

    def evidence(self, X: Rows) -> NDArray[np.float64]:
        """Each value in standard deviations of the baseline's, for an alarm to accumulate."""
        return (flattened(X) - self.mean_) / self.deviation_
