"""The vibration of a local defect: a train of impacts, each ringing a resonance."""

import numpy as np

from incipient.errors import require
from incipient.recording import Samples

_LOAD_ZONE_DEPTH = 0.8
_RING_DECAYS = 8  # time constants that a ring is followed for


def impacts(
    rng: np.random.Generator,
    *,
    length: int,
    rate: float,
    frequency: float,
    resonance: float,
    damping: float,
    jitter: float = 0.01,
    modulation: float = 0.0,
) -> Samples:
    """`length` samples of unit RMS, from a random phase. Frequencies are in Hz.

    Each interval varies by the fraction `jitter`, and the errors add up, as slip does.
    `modulation` is how often the defect passes through the load zone; 0 if it stays there.
    """
    require(0 < resonance < rate / 2, f"a resonance of {resonance:g} Hz needs a higher rate")
    require(frequency > 0 and 0 < damping < 1, "impacts need a frequency, and damping in (0, 1)")
    period = rate / frequency
    intervals = period * (1 + jitter * rng.standard_normal(int(1.2 * length / period) + 2))
    # Even a snapshot shorter than the period gets one impact.
    first = rng.uniform(0, min(period, length - 2))
    strikes = first + np.concatenate([[0.0], np.cumsum(np.abs(intervals))])
    strikes = strikes[strikes < length]
    turn = 2 * np.pi * (modulation * strikes / rate + rng.uniform())
    force = 1 + (_LOAD_ZONE_DEPTH if modulation else 0.0) * np.cos(turn)

    pole = 2 * np.pi * resonance / rate * complex(-damping, np.sqrt(1 - damping**2))
    lags = np.arange(min(length, int(_RING_DECAYS / -pole.real) + 1))
    starts = np.ceil(strikes).astype(int)
    # Strikes fall between samples, so each ring is already under way at its first one.
    rings = np.outer(force * np.exp(pole * (starts - strikes)), np.exp(pole * lags)).imag
    signal = np.bincount((starts[:, None] + lags).ravel(), rings.ravel(), length)[:length]
    return np.asarray(signal / np.sqrt(np.mean(signal**2)), dtype=np.float32)
