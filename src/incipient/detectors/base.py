"""What every detector shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OutlierMixin

Rows = NDArray[Any]


def flattened(X: Rows) -> NDArray[np.float64]:
    """`(snapshots, features)`, whatever the shape of a row."""
    return np.asarray(X, dtype=np.float64).reshape(len(X), -1)


class Detector(OutlierMixin, BaseEstimator):
    """Subclasses write `fit`, which sets `offset_`, and `score_samples`: higher is more normal.

    A `Monitor` needs only those two methods, and takes its own limit from held-out scores.
    `predict` serves use without one, as in a scikit-learn `Pipeline`.
    """

    offset_: float

    def check_settings(self) -> None:
        """Raise `IncipientError` for an impossible parameter, before any long work starts."""

    def score_samples(self, X: Rows) -> NDArray[np.float64]:
        raise NotImplementedError

    def decision_function(self, X: Rows) -> NDArray[np.float64]:
        """Negative for outliers."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: Rows) -> NDArray[np.int_]:
        """+1 for normal rows, -1 for outliers."""
        return np.where(self.decision_function(X) >= 0, 1, -1)
