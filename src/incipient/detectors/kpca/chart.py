"""The paper's use of the detector: points in time order, each judged and then learned from."""

from copy import deepcopy
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from incipient.detectors.base import Rows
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
    logs, levels = deepcopy(detector).follow(X)
    return ControlChart(detector.bands_, np.exp(logs), np.exp(levels))
