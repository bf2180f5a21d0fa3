"""Wear without a fault line: a level that has risen further than a remounted sensor explains."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from incipient.recording import Samples, same_speed

_MIN_UNIT_DB = 0.4
_GAIN_DB = 2.0  # a remounted sensor may read 25% higher


def unrest(levels: Samples) -> float:
    """The furthest that a band's level moves between quarters of the baseline, in dB."""
    quarters = [np.median(quarter, axis=0) for quarter in np.array_split(levels, 4) if len(quarter)]
    return float(np.ptp(quarters, axis=0).max())


def _rise(levels: Samples, usual: Samples) -> Samples:
    """The mean of the whole signal's rise and the second largest band's, in dB.

    In run-in one band wanders by several dB while the whole stays put; damage lifts both.
    """
    now, then = (np.logaddexp.reduce(x * np.log(10) / 10, axis=-1) for x in (levels, usual))
    return ((now - then) * 10 / np.log(10) + np.sort(levels - usual)[..., -2]) / 2


@dataclass(frozen=True)
class Levels:
    """For each speed of the baseline: the usual levels, the rise to allow, and its scatter."""

    speeds: NDArray[np.float64]
    usual: Samples
    margins: NDArray[np.float64]
    units: NDArray[np.float64]

    @classmethod
    def of(cls, levels: Samples, speeds: Samples, margin: float) -> Self:
        known = np.unique(np.exp(np.round(np.log(speeds.astype(np.float64)), 2)))
        alike = [levels[same_speed(speeds, speed)] for speed in known]
        settled = [each[len(each) // 2 :] for each in alike]  # past most of the run-in
        usual = np.array([np.median(each, axis=0) for each in settled])
        # A load that varies in the baseline will vary again.
        high = np.array([np.quantile(rises, 0.9) for rises in map(_rise, settled, usual)])
        margins = np.maximum(margin, _GAIN_DB + high)
        return cls(known, usual, margins, np.maximum(_MIN_UNIT_DB, high / 3))

    def rises(self, levels: Samples, speed: float) -> Samples:
        """Each band's, in dB over the baseline at the nearest speed."""
        return levels - self.usual[self._nearest(speed)]

    def evidence(self, levels: Samples, speed: float) -> float:
        nearest = self._nearest(speed)
        rise = _rise(levels, self.usual[nearest])
        return float((rise - self.margins[nearest]) / self.units[nearest])

    def _nearest(self, speed: float) -> int:
        return int(np.abs(self.speeds - speed).argmin())
