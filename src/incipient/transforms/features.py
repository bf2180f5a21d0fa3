"""The usual features of condition monitoring, for general outlier detectors."""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from incipient.recording import Conditions, Samples
from incipient.transforms.envelope_lines import EnvelopeLines
from incipient.transforms.indicators import kurtosis, rms


@dataclass(frozen=True)
class Features:
    """Eight in time, eight bands' levels, and the fault lines in two envelope bands."""

    def __call__(self, samples: Samples, conditions: Conditions) -> Samples:
        size = np.abs(samples, dtype=np.float64)
        level, peak, mean = rms(samples), size.max(), size.mean()
        skewness = np.mean(samples * size * size) / level**3
        clearance = peak / np.sqrt(size).mean() ** 2
        in_time = [level, peak, kurtosis(samples), skewness]
        ratios = [peak / level, level / mean, peak / mean, clearance]
        power = np.square(np.abs(fft.rfft(samples)), dtype=np.float64)
        bands = np.log10([band.sum() + 1e-30 for band in np.array_split(power, 8)])
        lines = [each(samples, conditions) for each in (EnvelopeLines(), EnvelopeLines(None))]
        return np.concatenate([in_time, ratios, bands, *lines], dtype=np.float32)
