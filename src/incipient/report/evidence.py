"""What an analyst looks at, whichever detector judges: levels, spectra and envelope spectra."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from incipient.recording import Samples

Values = NDArray[np.float64]

BANDS = 128
VELOCITY_BAND = (10.0, 1000.0)  # Hz, as in ISO 20816
_MM_PER_S2 = {"g": 9806.65, "mg": 9.80665, "m/s2": 1000.0, "mm/s2": 1.0, "in/s2": 25.4}
_MM_PER_S = {"m/s": 1000.0, "mm/s": 1.0, "in/s": 25.4, "ips": 25.4}
_CLIPPED_SAMPLES = 5


@dataclass(frozen=True)
class Figures:
    """One channel of one snapshot. `velocity` is an RMS in mm/s, `spectrum` a density in dB."""

    rms: float
    kurtosis: float
    velocity: float
    spectrum: Samples
    clipped: bool


@dataclass(frozen=True)
class Excerpt:
    """One channel's samples, kept to be drawn."""

    number: int
    samples: Samples
    rpm: float | None = None


def figures_of(samples: Samples, rms: float, rate: float, unit: str | None) -> Figures:
    """Of samples whose mean is removed. This runs on every snapshot, so it takes one FFT."""
    window, starts, widths, to_velocity = _plan(len(samples), rate, unit)
    # At unit RMS, fourth powers stay inside float32 whatever the sensor's scale.
    scaled = samples / np.float32(rms)
    squares = scaled * scaled
    power = np.square(np.abs(fft.rfft(scaled * window)))
    density = np.add.reduceat(power, starts) / widths * (len(samples) / rate)
    return Figures(
        rms=rms,
        kurtosis=float((squares * squares).mean()),
        velocity=np.nan if to_velocity is None else rms * float((power * to_velocity).sum()) ** 0.5,
        spectrum=(10 * np.log10(density + 1e-20) + 20 * np.log10(rms)).astype(np.float32),
        clipped=_piles_up(samples, samples.max()) or _piles_up(samples, samples.min()),
    )


def plain_unit(unit: str | None) -> str:
    """One spelling for `m/s^2`, `m/s²` and `M/S2`."""
    return (unit or "").lower().replace("²", "2").replace("^", "").replace(" ", "")


def envelope_spectrum(
    excerpts: Sequence[Excerpt], rate: float, band: tuple[float, float]
) -> tuple[Values, Values]:
    """Frequencies and amplitudes, averaged over the excerpts at the last one's speed."""
    signals = _at_last_speed(excerpts)
    length = signals.shape[1]
    frequencies = fft.rfftfreq(length, 1 / rate)
    inside = (band[0] <= frequencies) & (frequencies <= band[1])
    envelopes = np.abs(fft.ifft(2 * fft.rfft(signals) * inside, n=length))
    return frequencies, _amplitudes(envelopes - envelopes.mean(axis=1, keepdims=True))


def spectrum(excerpts: Sequence[Excerpt], rate: float) -> tuple[Values, Values]:
    """The same of the signal itself."""
    signals = _at_last_speed(excerpts)
    return fft.rfftfreq(signals.shape[1], 1 / rate), _amplitudes(signals)


def _at_last_speed(excerpts: Sequence[Excerpt]) -> Values:
    """Lines at different speeds would smear each other."""
    rpm = excerpts[-1].rpm or 0
    alike = [each.samples for each in excerpts if abs((each.rpm or 0) - rpm) <= 0.01 * rpm]
    return np.array(alike, np.float64)


def _amplitudes(signals: Values) -> Values:
    window = np.hanning(signals.shape[1])
    amplitudes = 2 * np.abs(fft.rfft(signals * window)) / window.sum()
    return np.sqrt(np.square(amplitudes).mean(axis=0))


@lru_cache(maxsize=2)
def _plan(
    length: int, rate: float, unit: str | None
) -> tuple[Samples, NDArray[np.intp], NDArray[np.intp], Samples | None]:
    """A window under which the bins' powers sum to the mean square, the bands, velocity weights."""
    window = np.hanning(length + 2)[1:-1]
    window *= np.sqrt(2 / (length * np.square(window).sum()))
    frequencies = fft.rfftfreq(length, 1 / rate)
    edges = np.linspace(0, len(frequencies), BANDS + 1).astype(np.intp)
    inside = (VELOCITY_BAND[0] <= frequencies) & (frequencies <= VELOCITY_BAND[1])
    gain, spelled = None, plain_unit(unit)
    if spelled in _MM_PER_S2:
        gain = inside * _MM_PER_S2[spelled] / (2 * np.pi * np.maximum(frequencies, 1))
    elif spelled in _MM_PER_S:
        gain = inside * _MM_PER_S[spelled]
    weights = None if gain is None else np.square(gain, dtype=np.float32)
    return window.astype(np.float32), edges[:-1], np.maximum(np.diff(edges), 1), weights


def _piles_up(samples: Samples, extreme: np.float32) -> bool:
    """A converter's steps thin out toward a signal's peaks, but crowd at its own limit."""
    crowd = np.count_nonzero(samples == extreme)
    if crowd < _CLIPPED_SAMPLES:
        return False
    _, counts = np.unique(np.abs(samples - extreme), return_counts=True)
    return bool(crowd > counts[1:3].sum())
