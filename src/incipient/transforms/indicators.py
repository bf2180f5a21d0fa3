"""The classic condition indicators: one number a snapshot."""

from dataclasses import dataclass

import numpy as np

from incipient.errors import require
from incipient.recording import Conditions, Samples
from incipient.transforms.wavelet import detail


def rms(samples: Samples) -> float:
    return float(np.sqrt(np.square(samples, dtype=np.float64).mean()))


def kurtosis(samples: Samples) -> float:
    """Of samples whose mean is removed; 3 for Gaussian noise."""
    power = np.square(samples, dtype=np.float64)
    return float(np.square(power).mean() / power.mean() ** 2)


@dataclass(frozen=True)
class RMS:
    """Of the whole signal, or of wavelet detail `band`."""

    band: int | None = None

    def __post_init__(self) -> None:
        require(self.band in (None, 1, 2, 3, 4, 5), f"band must be 1 to 5, not {self.band!r}")

    def __call__(self, samples: Samples, conditions: Conditions) -> Samples:
        return np.array([rms(detail(samples, self.band) if self.band else samples)], np.float32)


@dataclass(frozen=True)
class Kurtosis:
    def __call__(self, samples: Samples, conditions: Conditions) -> Samples:
        return np.array([kurtosis(samples)], np.float32)
