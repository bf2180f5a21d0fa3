"""Classic envelope analysis: one band's envelope spectrum, read at the fault lines."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from incipient.bearings import CAGE
from incipient.errors import require
from incipient.recording import Conditions, Samples

_HARMONICS = np.arange(1, 4)[:, None]
_SEARCH = np.linspace(0.98, 1.02, 81)
_UNKNOWN_HZ = np.arange(30, 400, 0.25)


@dataclass(frozen=True)
class EnvelopeLines:
    """For each race and the rolling element, three harmonics' mean height over the noise floor.

    `band` gives edges as shares of the sample rate; None takes the kurtogram's band. Without speed
    and geometry the row is the best comb from 30 to 400 Hz.
    """

    band: tuple[float, float] | None = (0.1, 0.45)

    def __post_init__(self) -> None:
        valid = self.band is None or (
            len(self.band) == 2 and 0 <= self.band[0] < self.band[1] <= 0.5
        )
        require(valid, f"band must be two shares of the sample rate up to 0.5, not {self.band}")

    def __call__(self, samples: Samples, conditions: Conditions) -> Samples:
        spectrum = fft.rfft(samples / np.abs(samples).max())
        if self.band:
            band = spectrum[int(self.band[0] * len(samples)) : int(self.band[1] * len(samples))]
        else:
            band = most_impulsive(spectrum)
        # Padding halves the bins' width, so that a line between two bins keeps its height.
        envelope = np.abs(fft.ifft(band, fft.next_fast_len(len(band) + 1))) ** 2
        lines = np.abs(fft.rfft(envelope - envelope.mean(), 2 * len(envelope)))
        per_hz = 2 * len(samples) / conditions.rate
        searches = [_UNKNOWN_HZ]
        if conditions.bearing and conditions.rpm:
            orders = (order for part, order in conditions.bearing.orders.items() if part != CAGE)
            searches = [order * conditions.rpm / 60 * _SEARCH for order in orders]
        combs = [np.rint(_HARMONICS * hz * per_hz).astype(int) for hz in searches]
        floor = np.median(lines[: 2 + max(comb.max() for comb in combs)]) + 1e-20
        heights = [lines.take(comb, mode="clip").mean(axis=0).max() / floor for comb in combs]
        return np.array(heights, np.float32)


def most_impulsive(spectrum: NDArray[np.complex64]) -> NDArray[np.complex64]:
    """The band of greatest spectral kurtosis, among halves, thirds, quarters ... eighths."""
    best, chosen = -np.inf, spectrum
    for count in (2, 3, 4, 6, 8):
        bands = spectrum[: len(spectrum) // count * count].reshape(count, -1)
        power = np.square(np.abs(fft.ifft(bands)), dtype=np.float64) + 1e-30
        kurtosis = (power**2).mean(axis=1) / power.mean(axis=1) ** 2
        if kurtosis.max() > best:
            best, chosen = kurtosis.max(), bands[kurtosis.argmax()]
    return chosen
