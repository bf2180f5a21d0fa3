"""Combs of harmonics: every rate at which a defect might strike, in every band."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from incipient.bearings import CAGE
from incipient.recording import Conditions, Samples
from incipient.transforms.envelope_bands import HARMONICS, layout

MIN_IMPACTS = 8  # in a snapshot; with fewer, a line merges with its neighbours
WEIGHTS = 0.8 ** np.arange(HARMONICS, dtype=np.float32)  # slip and ringing weaken overtones

_SLOWEST_ORDER = 2.5  # without geometry: few races strike less often in a turn
_SLOWEST_HZ = 30.0
_SINGLE_LINE = 2.2  # times its healthy mean: the most that a comb's highest line counts for
_PENALTY = 1.125  # beyond that it detracts, since even a pure tone brings a weak overtone
_NOISE_MEAN, _NOISE_DEVIATION = -0.24, 0.73  # of a comb so clipped
_SHAFT_DEPTH, _CAGE_DEPTH = 0.04, 0.1  # of the modulation that either may add in health


def fault_rates(conditions: Conditions) -> dict[str, float]:
    """Each part's impacts a second at the nominal speed; empty without speed and geometry."""
    if not (conditions.bearing and conditions.nominal_rpm):
        return {}
    shaft = conditions.nominal_rpm / 60
    return {part: order * shaft for part, order in conditions.bearing.orders.items()}


def candidate_rates(conditions: Conditions, tolerance: float) -> NDArray[np.float64]:
    """A grid in Hz, fine enough that every harmonic of any true rate lies on some comb."""
    plan = layout(conditions)
    spans = [
        (hz * (1 - tolerance), hz * (1 + tolerance)) for hz in fault_rates(conditions).values()
    ]
    if not spans:
        rpm = conditions.nominal_rpm
        spans = [(_SLOWEST_ORDER * rpm / 60 if rpm else _SLOWEST_HZ, plan.fastest_fault)]
    step = plan.step / 2
    grid = np.concatenate([np.arange(low // step, high // step + 1) for low, high in spans])
    rates = np.unique(grid) * step
    return rates[(rates >= MIN_IMPACTS * plan.resolution) & (2 * rates < plan.bins * plan.step)]


def harmonic_bins(conditions: Conditions, rates: NDArray[np.float64]) -> NDArray[np.int_]:
    """`(harmonics, rates)` columns of the envelope spectrum, some maybe past its end."""
    return np.rint(np.outer(np.arange(1, HARMONICS + 1), rates) / layout(conditions).step).astype(
        int
    )


def usual_depths(conditions: Conditions, rates: NDArray[np.float64]) -> NDArray[np.float64]:
    """`(harmonics, rates)`: healthy machines show the shaft's and the cage's lines at times."""
    depths = np.zeros((HARMONICS, len(rates)))
    if conditions.nominal_rpm:
        shaft = conditions.nominal_rpm / 60
        apart = np.abs(rates - shaft * np.rint(rates / shaft))
        depths[np.outer(np.arange(1, HARMONICS + 1), apart) < layout(conditions).resolution] = (
            _SHAFT_DEPTH
        )
    if cage := fault_rates(conditions).get(CAGE):
        depths[:, rates < 1.5 * cage] = _CAGE_DEPTH
    return depths


@dataclass(frozen=True)
class Combs:
    """Weighted sums of harmonics, scaled so that healthy spectra give mean 0 and deviation 1."""

    bins: NDArray[np.int_]  # (harmonics, rates)
    gains: Samples  # (bands, harmonics, rates), as is the next
    ceilings: Samples
    offsets: Samples  # (bands, rates)

    @classmethod
    def against(cls, conditions: Conditions, bins: NDArray[np.int_], allowed: Samples) -> Self:
        """`allowed` is the mean that each of the `(bands, harmonics, rates)` may have in health."""
        plan = layout(conditions)
        reach = np.minimum(plan.widths, plan.bins)[:, None, None]
        # A bin that already holds a line is noisier, so it counts for less.
        weights = (WEIGHTS[:, None] / allowed * (bins < reach)).astype(np.float32)
        weights /= np.maximum(np.linalg.norm(weights, axis=1, keepdims=True), 1e-12)
        gains = (weights / allowed).astype(np.float32)
        offsets = (_SINGLE_LINE - 1) * weights.sum(axis=1)
        return cls(np.minimum(bins, plan.bins - 1), gains, _SINGLE_LINE * weights, offsets)

    def evidence(self, spectra: Samples) -> Samples:
        """`(bands, rates)`. Impacts raise many harmonics and a tone one, so one cannot suffice."""
        terms = self._over_ceilings(spectra)
        clipped = terms.sum(axis=1) + self.offsets - _PENALTY * terms.max(axis=1, initial=0)
        return (clipped - _NOISE_MEAN) / _NOISE_DEVIATION

    def totals(self, spectra: Samples) -> Samples:
        """As `evidence`, with every line at its full height: better for locating a known fault."""
        return self._over_ceilings(spectra).sum(axis=1) + self.offsets

    def _over_ceilings(self, spectra: Samples) -> Samples:
        terms = spectra.take(self.bins, axis=-1)
        terms *= self.gains
        terms -= self.ceilings
        return terms
