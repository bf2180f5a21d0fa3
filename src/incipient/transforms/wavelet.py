"""Wavelet detail bands, DIDAD's input."""

from dataclasses import dataclass

import numpy as np
import pywt

from incipient.errors import require
from incipient.recording import Conditions, Samples


def detail(samples: Samples, level: int, wavelet: str = "db8") -> Samples:
    """Detail band `level` (1 is the top octave), rebuilt to the signal's length.

    Deeper levels only split the approximation further, so they need not be computed.
    """
    bands = pywt.wavedec(samples, wavelet, level=level)
    alone = [band if index == 1 else np.zeros_like(band) for index, band in enumerate(bands)]
    return pywt.waverec(alone, wavelet)[: len(samples)]


@dataclass(frozen=True)
class WaveletBands:
    """Rows of `(bands, samples)`: d1 and d2 by default."""

    wavelet: str = "db8"
    bands: tuple[int, ...] = (1, 2)

    def __post_init__(self) -> None:
        require(self.wavelet in pywt.wavelist(kind="discrete"), f"no wavelet {self.wavelet!r}")
        require(
            self.bands and set(self.bands) <= {1, 2, 3, 4, 5},
            f"wavelet bands must be a list of levels from 1 to 5, not {self.bands}",
        )

    def __call__(self, samples: Samples, conditions: Conditions) -> Samples:
        return np.stack([detail(samples, level, self.wavelet) for level in self.bands])
