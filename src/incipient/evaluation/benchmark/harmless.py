"""Changes that are no damage, and so must raise no warning."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import fft, signal

from incipient.bearings import OUTER_RACE
from incipient.evaluation.benchmark.stretch import Stretch, tried
from incipient.monitor import Monitor

SNAPSHOTS = 60
_FASTER = 23, 20  # 15%

Signals = NDArray[np.floating]


def gain(stretch: Stretch) -> Signals:
    return 1.25 * stretch.samples


def offset(stretch: Stretch) -> Signals:
    return stretch.samples + 5 * stretch.level


def hum(stretch: Stretch) -> Signals:
    """Mains and two overtones, about as strong as the whole background."""
    return stretch.samples + stretch.level * _tone(stretch, 50.0, (1.2, 0.3, 0.6))


def knocks(stretch: Stretch) -> Signals:
    """A ring of 20 times the background's RMS in every twelfth snapshot."""
    since = np.maximum(_seconds(stretch) - 0.4 * _seconds(stretch)[-1], 0)
    ring = np.exp(-since / 0.002) * np.sin(2 * np.pi * 0.2 * stretch.conditions.rate * since)
    struck = np.arange(len(stretch.samples))[:, None] % 12 == 3
    return stretch.samples + 20 * stretch.level * ring * struck


def stop(stretch: Stretch) -> Signals:
    """Ten snapshots of faint sensor noise, with one at half the level before and after."""
    samples = stretch.samples.copy()
    samples[4:16] *= 0.5
    noise = np.random.default_rng(0).normal(0, 0.01 * stretch.level, samples[5:15].shape)
    samples[5:15] = noise
    return samples


def run_in(stretch: Stretch) -> Signals:
    """The level sinks steadily: by 1 dB at the lowest frequencies, and 5 dB at the highest."""
    spectra = fft.rfft(stretch.samples)
    fall = np.outer(np.linspace(0, 1, len(spectra)), np.linspace(1, 5, spectra.shape[1]))
    return fft.irfft(spectra * 10 ** (-fall / 20), stretch.conditions.length)


def speed(stretch: Stretch) -> Signals:
    """Played 15% faster and 5 dB louder. The new speed is declared."""
    looped = np.tile(stretch.samples, 2)
    faster = signal.resample_poly(looped, *_FASTER[::-1], axis=1)
    return 10 ** (5 / 20) * faster[:, : stretch.conditions.length]


def vane_pass(stretch: Stretch) -> Signals:
    """A tone at the shaft's multiple nearest the outer race's, which also modulates the rest."""
    known = stretch.conditions
    vanes = round(known.bearing.orders[OUTER_RACE]) if known.bearing else 7
    hz = vanes * (known.nominal_rpm or 1800) / 60
    modulated = stretch.samples * (1 + _tone(stretch, hz, (0.3,)))
    return modulated + stretch.level * _tone(stretch, hz, (0.7, 0.3, 0.15))


CHANGES: tuple[Callable[[Stretch], Signals], ...] = (
    gain,
    offset,
    hum,
    knocks,
    stop,
    run_in,
    speed,
    vane_pass,
)


def warnings(monitors: Mapping[str, Monitor], stretch: Stretch) -> Iterator[dict[str, Any]]:
    """A row for each change and monitor. They stand just before the stretch."""
    first = next(iter(monitors.values()))
    for change in CHANGES:
        if change is speed and not first.conditions.nominal_rpm:
            continue  # a monitor that is told no speed cannot be told of a change
        declared = _FASTER[0] / _FASTER[1] if change is speed else 1.0
        measured = stretch.measured(first, change(stretch), declared)
        for rule, monitor in monitors.items():
            warned = bool(tried(monitor, measured).episodes)
            yield {"rule": rule, "change": change.__name__, "warned": warned}


def _seconds(stretch: Stretch) -> Signals:
    return np.arange(stretch.conditions.length) / stretch.conditions.rate


def _tone(stretch: Stretch, hz: float, amplitudes: tuple[float, ...]) -> Signals:
    """`(snapshots, samples)` of a tone and its overtones, from a new phase in each snapshot."""
    phases = np.random.default_rng(0).uniform(size=(len(stretch.samples), 1))
    angle = 2 * np.pi * (hz * _seconds(stretch) + phases)
    return np.sum([size * np.sin(n * angle) for n, size in enumerate(amplitudes, 1)], axis=0)
