"""Deep ADKPCA as a scikit-learn estimator."""

from typing import Self

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.utils import check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from incipient.detectors.base import Detector, Rows
from incipient.detectors.kpca import dynamic, limits, settings, tree
from incipient.detectors.kpca.eigen import Floats
from incipient.detectors.kpca.gate import Flags, Gate
from incipient.detectors.kpca.window import MovingWindow, Points
from incipient.errors import require

BASELINE_SNAPSHOTS = 64  # spread through the baseline; more would only cost time
_MIN_POINTS = 6
_MIN_SNAPSHOTS = 3
_FARTHEST = 1e6  # standard deviations; keeps squares finite in float32


class DeepADKPCA(Detector):
    """Kernel PCA on a moving window, with T2 and SPE in each subspace of a tree.

    `X` is `(points, features)`, scored row by row as it is, or `(snapshots, modes, samples)`,
    where each snapshot is cut into points whose statistics are pooled. A score below 0 is an alarm.

    Parameters
    ----------
    window_length : consecutive samples of all modes in one point; 1 is not dynamic.
    depth : times that each space is split; 0 is plain kernel PCA.
    share : of a space's variance that its principal part holds.
    kernel : "gaussian" or "linear".
    width : the Gaussian's 2 sigma^2, in median squared distances between reference points.
    n_reference : points in the window.
    adaptive : whether the window moves, and so whether there is a `partial_fit`.
    refresh_every : points that enter between updates of the model; the paper's is 1.
    n_admitted : points that a snapshot offers to the window.
    pause_above : share of recent points in alarm above which none enters; the paper's is 1.
    limits : "calibrated" jointly on held-out points, or the "paper"'s F and chi-square.
    confidence : share of healthy rows that should stay under the limits.
    n_calibration : held-out points kept for calibration, at most.
    smoothing : points in the trailing mean of a `control_chart`; 1 is none.
    random_state : seeds the choice of reference points.
    """

    def __init__(
        self,
        *,
        window_length: int = 3,
        depth: int = 2,
        share: float = 0.85,
        kernel: str = "gaussian",
        width: float = 10.0,
        n_reference: int = 512,
        adaptive: bool = True,
        refresh_every: int = 128,
        n_admitted: int = 8,
        pause_above: float = 0.15,
        limits: str = "calibrated",
        confidence: float = 0.95,
        n_calibration: int = 8192,
        smoothing: int = 32,
        random_state: int | None = 0,
    ) -> None:
        self.window_length = window_length
        self.depth = depth
        self.share = share
        self.kernel = kernel
        self.width = width
        self.n_reference = n_reference
        self.adaptive = adaptive
        self.refresh_every = refresh_every
        self.n_admitted = n_admitted
        self.pause_above = pause_above
        self.limits = limits
        self.confidence = confidence
        self.n_calibration = n_calibration
        self.smoothing = smoothing
        self.random_state = random_state

    def check_settings(self) -> None:
        settings.check(self.get_params())

    def fit(self, X: Rows, y: None = None) -> Self:
        """Take the window from every other stretch of healthy points, and limits from the rest."""
        self.check_settings()
        X = self._sample(self._checked(X, reset=True))
        points = self._augmented(X)
        self.mean_, scale = points.mean(axis=0, dtype=float), points.std(axis=0, dtype=float)
        self.scale_ = np.where(scale > 1e-7 * np.abs(self.mean_), scale, scale.max() or 1)
        stretches = dynamic.stretches(self.points(X))
        pool = stretches[::2].reshape(-1, points.shape[1])
        random = check_random_state(self.random_state)
        reference = pool[np.sort(random.permutation(len(pool))[: self.n_reference])]
        self.window_ = MovingWindow(reference, self._gamma(reference))
        self.bands_ = tree.cut(self.window_.variances, self.depth, self.share)
        self.window_.keep(self.bands_[-1].start)
        self.gate_ = Gate(self.pause_above)
        self.offset_ = 0.0
        return self._calibrate(X, stretches[1::2])

    def calibrate(self, X: Rows) -> Self:
        """Take the limits from these healthy rows instead, which `fit` must not have seen."""
        X = self._sample(self._checked(X))
        return self._calibrate(X, dynamic.stretches(self.points(X)))

    @available_if(lambda self: self.adaptive)
    def partial_fit(self, X: Rows, y: None = None) -> Self:
        """Offer points to the window, or `n_admitted` of each snapshot. None in alarm enters."""
        if not hasattr(self, "window_"):
            return self.fit(X)
        X = self._checked(X)
        points = self.points(X)[self._offered(X)]
        self._follow(points, np.ones(len(points), dtype=bool), smoothing=1)
        return self

    def score_samples(self, X: Rows) -> Floats:
        """How far the worst statistic is under its limit, `(rows,)`."""
        X = self._checked(X)
        if self.pools_:
            return -self.pooled_limits_.excess(self._pooled(X))
        return -self.limits_.excess(np.log(self.statistics(self.points(X))))

    def points(self, X: Rows) -> Points:
        """The standardised points of all rows, in order."""
        return self._standardised(self._augmented(np.asarray(X)))

    def statistics(self, points: Points) -> Floats:
        """T2 and SPE of standardised points, with a column for each of `bands_`."""
        return tree.statistics(self.window_, self.bands_, points)

    def follow(self, X: Rows) -> tuple[Floats, Floats]:
        """Judge the points of `X` in order by their trailing means, and adapt on the way.

        Gives the logarithms of the statistics and of the limits in force, `(points, bands)`.
        """
        X = self._checked(X)
        return self._follow(self.points(X), self._offered(X), self.smoothing)

    def _follow(self, points: Points, offered: Flags, smoothing: int) -> tuple[Floats, Floats]:
        logs, levels = np.full((2, len(points), len(self.bands_)), np.nan)
        start = history = smoothing - 1
        while start < len(points):
            # Scoring ahead is cheap, and what lies past the next refresh is scored again.
            stop = start + 4 * self.refresh_every + 16 if self.adaptive else len(points)
            single = np.log(self.statistics(points[start - history : stop]))
            in_force = self.smoothed_limits_ if history else self.limits_
            logs[start:stop] = dynamic.trailing_mean(single, smoothing)
            levels[start:stop] = in_force.level
            if self.adaptive:
                alarms = in_force.excess(logs[start:stop]) > 0
                calm = self.limits_.excess(single[history:]) <= 0
                stop = start + self._adapt(points[start:stop], alarms, calm & offered[start:stop])
            start = stop
        return logs, levels

    def _offered(self, X: Rows) -> Flags:
        """Points a little apart teach more than neighbours, and make the window reach far back."""
        if not self.pools_:
            return np.ones(len(X), dtype=bool)
        offered = np.zeros((len(X), X.shape[2] // self.window_length), dtype=bool)
        offered[:, dynamic.spread(offered.shape[1], self.n_admitted)] = True
        return offered.ravel()

    def _adapt(self, points: Points, alarms: Flags, eligible: Flags) -> int:
        """Take points until the model changes, and say how many were looked at."""
        room = min(self.refresh_every, len(self.window_.points)) - len(self.window_.waiting)
        entering = np.flatnonzero(self.gate_.passes(alarms) & eligible)[:room]
        self.window_.admit(points[entering])
        seen = len(points)
        if len(entering) == room:
            seen = int(entering[-1]) + 1
            self.window_.refresh()
            self._set_limits()
        self.gate_.record(alarms[:seen])
        return seen

    def _calibrate(self, X: Rows, stretches: Points) -> Self:
        chosen = dynamic.spread(len(stretches), self.n_calibration // stretches.shape[1])
        self.held_out_ = stretches[chosen].reshape(-1, stretches.shape[2])
        self._set_limits()
        if self.pools_:
            self.pooled_limits_ = limits.pooled(self._pooled(X), self.confidence)
        return self

    def _set_limits(self) -> None:
        """The held-out points never move, so neither calm points nor a slow fault move the mark."""
        if self.limits == "paper":
            values = self.statistics(self.window_.points)
            self.limits_ = limits.paper(values, self.bands_, self.confidence)
            self.smoothed_limits_ = self.limits_
        else:
            values = self.statistics(self.held_out_)
            logs, smoothing = np.log(values), min(self.smoothing, len(values))
            self.limits_ = limits.calibrated(logs, self.confidence)
            self.smoothed_limits_ = limits.calibrated(logs, self.confidence, smoothing)
        self.typical_ = values.mean(axis=0)

    def _pooled(self, X: Rows) -> Floats:
        """Means, not means of logarithms: impacts are in few points, and must not be outvoted."""
        means = [self.statistics(self.points(modes)).mean(axis=0) for modes in X]
        return np.log(np.array(means) / self.typical_)

    def _gamma(self, reference: Points) -> float | None:
        if self.kernel == "linear":
            return None
        distances = pdist(reference, "sqeuclidean")
        median = np.median(distances[distances > 0]) if distances.any() else 1
        return float(1 / (self.width * median))

    def _augmented(self, X: Rows) -> Points:
        return dynamic.augment(X, self.window_length) if self.pools_ else X

    def _standardised(self, points: Points) -> Points:
        dtype = np.result_type(points, np.float32)
        standard = (points - self.mean_.astype(dtype)) / self.scale_.astype(dtype)
        return np.clip(standard, -_FARTHEST, _FARTHEST, out=standard)

    def _sample(self, X: Rows) -> Rows:
        """Enough of a baseline to learn from."""
        if self.pools_:
            require(
                len(X) >= _MIN_SNAPSHOTS,
                f"the baseline has {len(X)} snapshots; it needs {_MIN_SNAPSHOTS}",
            )
            X = X[dynamic.spread(len(X), BASELINE_SNAPSHOTS)]
        count = len(X) * (X.shape[2] // self.window_length if self.pools_ else 1)
        require(count >= _MIN_POINTS, f"the baseline has {count} samples; it needs {_MIN_POINTS}")
        return X

    def _checked(self, X: Rows, *, reset: bool = False) -> Rows:
        if not reset:
            check_is_fitted(self)
        X = validate_data(self, X, reset=reset, allow_nd=True, dtype=[np.float64, np.float32])
        if reset:
            self.pools_ = X.ndim > 2
        shape = "(snapshots, modes, samples)" if self.pools_ else "(points, features)"
        require(X.ndim == 2 + self.pools_, f"expected {shape}, not the shape {X.shape}")
        require(
            not self.pools_ or X.shape[2] >= self.window_length,
            f"window_length is {self.window_length}, but snapshots have {X.shape[-1]} samples",
        )
        return X
