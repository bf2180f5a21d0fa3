"""Combs of harmonics: every rate at which a defect might strike, in every band."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from incipient.bearings import CAGE
from incipient.recording import Conditions, Samples
from incipient.transforms.envelope_bands import HARMONICS, OVERSAMPLING, layout

MIN_IMPACTS = 8  # in a snapshot; with fewer, a line merges with its neighbours
WEIGHTS = 0.8 ** np.arange(HARMONICS, dtype=np.float32)  # slip and ringing weaken overtones

_SLOWEST_ORDER = 2.5  # without geometry: few races strike less often in a turn
_SLOWEST_HZ = 30.0
_SINGLE_LINE = 1.4  # the most that one line adds to a comb, in standard deviations
_OVERTONE_OF_A_TONE = 1 / 16  # squaring gives even a pure modulation this much of one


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


def usual_lines(conditions: Conditions, rates: NDArray[np.float64]) -> NDArray[np.float64]:
    """`(harmonics, rates)`, true where healthy machines show lines: the shaft's and the cage's."""
    usual = np.zeros((HARMONICS, len(rates)), bool)
    if conditions.nominal_rpm:
        shaft = conditions.nominal_rpm / 60
        apart = np.abs(rates - shaft * np.rint(rates / shaft))
        usual |= np.outer(np.arange(1, HARMONICS + 1), apart) < layout(conditions).resolution
    if cage := fault_rates(conditions).get(CAGE):
        usual |= rates < 1.5 * cage
    return usual


@dataclass(frozen=True)
class Combs:
    """Weighted sums of harmonics, scaled so that healthy spectra give mean 0 and deviation 1."""

    bins: NDArray[np.int_]  # (harmonics, rates)
    gains: Samples  # (bands, harmonics, rates)
    offsets: Samples  # (bands, rates)

    @classmethod
    def against(cls, conditions: Conditions, bins: NDArray[np.int_], allowed: Samples) -> Self:
        """`allowed` is the mean that each of the `(bands, harmonics, rates)` may have in health."""
        plan = layout(conditions)
        reach = np.minimum(np.diff(plan.bands) / plan.resolution * OVERSAMPLING / 2, plan.bins)
        # A bin that already holds a line is noisier, so it counts for less.
        weights = WEIGHTS[:, None] / allowed * (bins < np.rint(reach)[:, :, None])
        weights /= np.maximum(np.linalg.norm(weights, axis=1, keepdims=True), 1e-12)
        gains, offsets = (weights / allowed).astype(np.float32), weights.sum(axis=1, dtype="f4")
        return cls(np.minimum(bins, plan.bins - 1), gains, offsets)

    def evidence(self, spectra: Samples) -> Samples:
        """`(bands, rates)`. Impacts raise many harmonics and a tone one, so one cannot suffice."""
        terms = spectra.take(self.bins, axis=-1)
        terms *= self.gains
        lone = np.maximum(terms.max(axis=1) - _SINGLE_LINE, 0)
        return terms.sum(axis=1) - self.offsets - lone * np.float32(1 + _OVERTONE_OF_A_TONE)

    def totals(self, spectra: Samples) -> Samples:
        """As `evidence`, with every line at its full height: better for locating a known fault."""
        return (spectra.take(self.bins, axis=-1) * self.gains).sum(axis=1) - self.offsets
