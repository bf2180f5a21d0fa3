"""A control limit for each statistic: the paper's, or calibrated on held-out points."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from incipient.detectors.kpca.dynamic import trailing_mean
from incipient.detectors.kpca.eigen import Floats
from incipient.detectors.kpca.tree import T2, Band


@dataclass(frozen=True)
class Limits:
    """On the logarithms of the statistics. `scale` makes their excesses comparable."""

    level: Floats
    scale: Floats

    def excess(self, logs: Floats) -> Floats:
        """How far the worst statistic is over its limit; above 0 is an alarm."""
        return ((logs - self.level) / self.scale).max(axis=-1)


def calibrated(logs: Floats, confidence: float, smoothing: int = 1) -> Limits:
    """Limits for trailing means of these points, under all of which `confidence` of them stay.

    The quantile is taken one standard error high, since overlapping means are few in effect.
    """
    error = np.sqrt(confidence * (1 - confidence) * smoothing / len(logs))
    logs = trailing_mean(logs, smoothing)
    centre, high = np.quantile(logs, [0.5, 0.95], axis=0)
    return _joint(logs, centre, high - centre, min(confidence + error, 1))


def pooled(logs: Floats, confidence: float) -> Limits:
    """The same for whole snapshots, which are too few to take a scale from their quantiles."""
    return _joint(logs, logs.mean(axis=0), logs.std(axis=0), confidence)


def paper(statistics: Floats, bands: list[Band], confidence: float) -> Limits:
    """F for T2 (eq. 14) and scaled chi-square for SPE (eq. 15), from the training points."""
    n = len(statistics)

    def limit(band: Band, values: Floats) -> float:
        if band.kind == T2:
            a = band.stop - band.start
            return a * (n**2 - 1) / (n * (n - a)) * special.fdtri(a, n - a, confidence)
        mean = values.mean()
        variance = max(values.var(ddof=1), (1e-6 * mean) ** 2)
        return variance / (2 * mean) * special.chdtri(2 * mean**2 / variance, 1 - confidence)

    levels = [limit(band, values) for band, values in zip(bands, statistics.T, strict=True)]
    return Limits(np.log(levels), np.ones(len(bands)))


def _joint(logs: Floats, centre: Floats, scale: Floats, confidence: float) -> Limits:
    scale = np.maximum(scale, 1e-6)
    reach = np.quantile(Limits(centre, scale).excess(logs), confidence)
    # A limit exactly on a held-out row would leave that row's verdict to rounding.
    return Limits(centre + reach * scale + 1e-6, scale)
