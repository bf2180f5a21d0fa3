"""Envelope spectra of many overlapping bands, each scaled to its own noise floor."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from incipient.errors import require
from incipient.recording import Conditions, Samples

LEVEL_BANDS = 8  # of equal width, from 0 Hz to half the sample rate
HARMONICS = 5
OVERSAMPLING = 2  # a line between two bins would lose half of its power
MIN_LENGTH = 256

_LOWEST_BAND_HZ = 800.0  # hum, unbalance and vane-pass tones lie below
_UNKNOWN_TOP_ORDER = 12.0  # few bearings strike more often in a turn
_UNKNOWN_TOP_HZ = 400.0
_TONE_CEILING = 12.0  # times the noise floor


@dataclass(frozen=True)
class Layout:
    """Where a row's bands and bins lie. `groups` holds a width and its bands' first bins."""

    length: int
    resolution: float
    fastest_fault: float
    groups: tuple[tuple[int, tuple[int, ...]], ...]
    bins: int

    @property
    def step(self) -> float:
        """Hz between envelope bins, at the nominal speed."""
        return self.resolution / OVERSAMPLING

    @property
    def bands(self) -> NDArray[np.float64]:
        """Each band's edges in Hz."""
        edges = [(start, start + width) for width, starts in self.groups for start in starts]
        return np.array(edges) * self.resolution

    @property
    def widths(self) -> NDArray[np.int_]:
        """Each band's bins, which is also how far its envelope spectrum reaches."""
        return np.array([width for width, starts in self.groups for _ in starts])

    def split(self, rows: Samples) -> tuple[Samples, Samples, Samples]:
        """Views of one row or many: speed, levels, and `(bands, bins)` spectra."""
        spectra = rows[..., 1 + LEVEL_BANDS :].reshape(*rows.shape[:-1], -1, self.bins)
        return rows[..., 0], rows[..., 1 : 1 + LEVEL_BANDS], spectra


@lru_cache(maxsize=32)
def layout(conditions: Conditions) -> Layout:
    """Two widths of band, half overlapping, wide enough to carry a few fault harmonics."""
    require(
        conditions.length >= MIN_LENGTH,
        f"snapshots of {conditions.length} samples are too short for an envelope spectrum: "
        f"it needs {MIN_LENGTH}",
    )
    length = 2 * fft.prev_fast_len(conditions.length // 2)
    resolution, top = conditions.rate / length, length // 2
    fastest = _UNKNOWN_TOP_HZ
    if conditions.nominal_rpm:
        order = max(conditions.bearing.orders.values()) if conditions.bearing else None
        fastest = (order or _UNKNOWN_TOP_ORDER) * conditions.nominal_rpm / 60
    lowest = round(min(_LOWEST_BAND_HZ / resolution, top / 8))
    groups = []
    for share in (4, 8) if conditions.rate / 16 >= 3 * fastest else (2, 4):
        width = fft.prev_fast_len(top // share)
        starts = np.linspace(lowest, top - width, 2 * share - 1 - share // 4).astype(int)
        groups.append((width, tuple(starts.tolist())))
    bins = min(groups[0][0], int(1.05 * HARMONICS * fastest / resolution * OVERSAMPLING) + 8)
    return Layout(length, resolution, fastest, tuple(groups), bins)


@dataclass(frozen=True)
class EnvelopeBands:
    """A row is the speed over the nominal, eight levels in dB, and each band's envelope spectrum.

    Noise gives envelope bins of mean 1, exponentially distributed, whatever its gain or colour.
    The bins follow the speed, so a fault line stays in its column. `Layout.split` parts a row.
    """

    def __call__(self, samples: Samples, conditions: Conditions) -> Samples:
        plan = layout(conditions.at(None))
        nominal = conditions.nominal_rpm
        speed = conditions.rpm / nominal if conditions.rpm and nominal else 1.0
        scale = np.abs(samples).max()  # keeps every unit within float32's range
        spectrum = fft.rfft(samples[: plan.length] / scale)
        power = _power(spectrum)
        floor = noise_floor(power, max(16, len(power) // 100))
        # Tones are cut down, so that they neither lift a level nor beat together.
        spectrum *= np.sqrt(np.minimum(1, _TONE_CEILING * floor / power))

        row = np.ones(1 + LEVEL_BANDS + len(plan.widths) * plan.bins, np.float32)
        _, levels, spectra = plan.split(row)
        row[0], levels[:] = speed, _levels(spectrum) + 20 * np.log10(scale)
        spectrum *= 1 / np.sqrt(floor)  # whitening lets a quiet band speak
        wanted = np.rint(np.arange(plan.bins) * speed).astype(int)
        for width, starts in plan.groups:
            lines = _envelope_spectra(spectrum, width, starts, wanted[-1] + 1)
            reach = np.searchsorted(wanted, width)
            block, spectra = spectra[: len(starts)], spectra[len(starts) :]
            block[:, :reach] = lines[:, :reach] if speed == 1 else lines[:, wanted[:reach]]
        return row


def _levels(spectrum: NDArray[np.complex64]) -> Samples:
    """Each band's power in the median eighth of the snapshot, which a knock does not move."""
    usable = len(spectrum) - len(spectrum) % (8 * LEVEL_BANDS)
    envelopes = _power(fft.ifft(spectrum[:usable].reshape(LEVEL_BANDS, -1)))
    eighths = np.sort(envelopes.reshape(LEVEL_BANDS, 8, -1).sum(axis=2))
    return 10 * np.log10(eighths[:, 3] + eighths[:, 4])


def _envelope_spectra(
    spectrum: NDArray[np.complex64], width: int, starts: tuple[int, ...], bins: int
) -> Samples:
    """The power spectrum of each band's squared envelope, over its own noise floor."""
    bands = np.array([spectrum[start : start + width] for start in starts])
    bands *= _taper(width)
    envelopes = _power(fft.ifft(bands, overwrite_x=True))
    envelopes -= envelopes.mean(axis=1, keepdims=True)
    lines = _power(fft.rfft(envelopes, OVERSAMPLING * width)[:, : min(width, max(bins, 128))])
    lines[:, 0] = lines[:, 1]  # the mean was removed
    lines /= noise_floor(lines, max(96, lines.shape[1] // 12))
    return lines


def noise_floor(power: Samples, width: int) -> Samples:
    """The local mean of exponential noise along the last axis, which lines hardly lift.

    It is the geometric mean of blocks of about `width` bins, joined by straight lines.
    """
    count = power.shape[-1]
    edges, spans, weight = _blocks(count, width)
    means = np.add.reduceat(np.log(power), edges[:-1], axis=-1) / np.diff(edges)
    knots = np.exp(means + np.euler_gamma).astype(np.float32)
    floor = np.diff(knots, append=knots[..., -1:]).repeat(spans, axis=-1)
    floor *= weight
    floor += knots.repeat(spans, axis=-1)
    return floor


@lru_cache(maxsize=64)
def _blocks(count: int, width: int) -> tuple[NDArray, NDArray, Samples]:
    """The blocks' edges, the bins that follow each centre, and each bin's way to the next."""
    edges = np.linspace(0, count, max(1, round(count / width)) + 1).astype(int)
    centres = (edges[:-1] + edges[1:] - 1) / 2
    place = np.interp(np.arange(count), centres, np.arange(len(centres)))
    below = place.astype(int)
    return edges, np.bincount(below), (place - below).astype(np.float32)


@lru_cache(maxsize=64)
def _taper(width: int) -> NDArray[np.complex64]:
    from_edge = np.minimum(np.arange(width), np.arange(width)[::-1]) + 0.5
    return np.sin(np.pi / 2 * np.minimum(4 * from_edge / width, 1)).astype(np.complex64)


def _power(values: NDArray[np.complex64]) -> Samples:
    power = np.abs(values)
    power *= power
    power += np.float32(1e-20)
    return power
