"""The paper's use of the detector: points in time order, each judged and then learned from."""

from copy import deepcopy
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from incipient.detectors.base import Rows
from incipient.detectors.kpca.dynamic import trailing_mean
from incipient.detectors.kpca.eigen import Floats
from incipient.detectors.kpca.estimator import DeepADKPCA
from incipient.detectors.kpca.tree import Band


@dataclass(frozen=True)
class ControlChart:
    """Smoothed statistics and the limits in force, `(points, bands)`.

    Both are NaN for the first points, until the trailing mean is full.
    """

    bands: list[Band]
    statistics: Floats
    limits: Floats

    @property
    def judged(self) -> NDArray[np.bool_]:
        return np.isfinite(self.statistics[:, 0])

    @property
    def alarms(self) -> NDArray[np.bool_]:
        return np.any(self.statistics > self.limits, axis=1)


def control_chart(detector: DeepADKPCA, X: Rows) -> ControlChart:
    """Follow the points of `X` with a copy of a fitted detector. None in alarm is learned from."""
    detector = deepcopy(detector)
    points, history = detector.points(X), detector.smoothing - 1
    logs, levels = np.full((2, len(points), len(detector.bands_)), np.nan)
    start = history
    while start < len(points):
        # Scoring ahead is cheap, and what lies past the next refresh is scored again.
        stop = start + 2 * detector.refresh_every + 32 if detector.adaptive else len(points)
        ahead = np.log(detector.statistics(points[start - history : stop]))
        logs[start:stop] = trailing_mean(ahead, detector.smoothing)
        levels[start:stop] = detector.smoothed_limits_.level
        if detector.adaptive:
            room = detector.n_until_refresh()
            calm = start + np.flatnonzero(detector.smoothed_limits_.excess(logs[start:stop]) <= 0)
            if len(calm) >= room:
                stop = int(calm[room - 1]) + 1
            detector.admit(points[calm[:room]])
        start = stop
    return ControlChart(detector.bands_, np.exp(logs), np.exp(levels))
