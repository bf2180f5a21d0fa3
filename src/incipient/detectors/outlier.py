"""Any outlier detector of scikit-learn or PyOD, on standardised features."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.covariance import EmpiricalCovariance
from sklearn.preprocessing import StandardScaler

from incipient.detectors.base import Detector, Rows, flattened
from incipient.errors import require


class Outlier(Detector):
    """Wraps `estimator`: a scikit-learn outlier detector or covariance, or a PyOD detector."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def check_settings(self) -> None:
        require(
            self._scorer(),
            f"{type(self.estimator).__name__} cannot score new snapshots: it needs score_samples "
            "or decision_function (for LocalOutlierFactor, set novelty: true)",
        )

    def fit(self, X: Rows, y: None = None) -> Self:
        self.check_settings()
        self.scaler_ = StandardScaler().fit(flattened(X))
        self.estimator_ = clone(self.estimator).fit(self.scaler_.transform(flattened(X)))
        self.offset_ = float(np.quantile(self.score_samples(X), 0.01))
        return self

    def score_samples(self, X: Rows) -> NDArray[np.float64]:
        scorer = self._scorer()
        scores = getattr(self.estimator_, scorer)(self.scaler_.transform(flattened(X)))
        if scorer == "mahalanobis":
            return -np.sqrt(np.abs(scores))
        return np.asarray(scores if scorer == "score_samples" else -scores, dtype=np.float64)

    def worst_score(self) -> float:
        """Of rows absurdly far from the baseline. A kernel's or a forest's scores level off."""
        signs = np.random.default_rng(0).choice([-1, 1], (64, self.scaler_.n_features_in_))
        return float(-self.score_samples(self.scaler_.inverse_transform(1e6 * signs)).min())

    def _scorer(self) -> str:
        """Higher is more normal in `score_samples`, and worse in PyOD's `decision_function`."""
        if isinstance(self.estimator, EmpiricalCovariance):
            return "mahalanobis"
        methods = ("score_samples", "decision_function")
        return next((name for name in methods if hasattr(self.estimator, name)), "")
