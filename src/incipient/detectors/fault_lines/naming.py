"""Which part strikes: by the rate of its impacts and, where two parts share one, by sidebands."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from incipient.bearings import CAGE
from incipient.detectors.fault_lines.combs import WEIGHTS, fault_rates
from incipient.diagnosis import Diagnosis
from incipient.recording import Conditions, Samples
from incipient.transforms.envelope_bands import HARMONICS, layout

_CLEAR = 2.5  # standard errors by which sidebands must stand out
_LEAST_SIDEBAND = 0.05  # of its line; slip alone spreads about this much


def strongest(
    conditions: Conditions, rates: NDArray[np.float64], totals: Samples
) -> tuple[int, float]:
    """The band and rate of the best comb; `totals` is -inf where a comb is not believable."""
    # A damaged element also swells at the cage's rate, so the cage is the last suspect.
    faster = np.where(rates > 1.5 * fault_rates(conditions).get(CAGE, 0), totals, -np.inf)
    band, column = np.unravel_index(
        (faster if np.isfinite(faster).any() else totals).argmax(), totals.shape
    )
    return int(band), float(rates[column])


@dataclass(frozen=True)
class Lines:
    """One band's envelope spectrum `now`, a mean of `count`, and `then`; impacts at `rate` Hz."""

    conditions: Conditions
    now: Samples
    then: Samples
    count: int
    rate: float

    def diagnosis(self, band: int, speed: float, tolerance: float) -> Diagnosis:
        """Frequencies are given at `speed` times the nominal."""
        part = self._part(tolerance)
        spacing = self._spacings().get(part or "", 0.0)
        harmonics = 10 * np.log10(self._growth(0.0))
        low, high = layout(self.conditions).bands[band].tolist()
        return Diagnosis(
            band=(low, high),
            strength=round(float(harmonics.max()), 1),
            part=part,
            frequency=self.rate * speed,
            harmonics=tuple(round(float(harmonic), 1) for harmonic in harmonics),
            sidebands=spacing * speed if self._sidebands(spacing) > _CLEAR else None,
        )

    def _part(self, tolerance: float) -> str | None:
        step, spacings = layout(self.conditions).step, self._spacings()
        suspects = sorted(
            (self._sidebands(spacings[part]), part)
            for part, rate in fault_rates(self.conditions).items()
            if abs(self.rate - rate) <= tolerance * rate + step / 2
        )
        if len(suspects) < 2:
            return suspects[0][1] if suspects else None
        (second, _), (best, part) = suspects[-2:]
        return part if best - max(second, 0) > _CLEAR else None

    def _spacings(self) -> dict[str, float]:
        bearing, rpm = self.conditions.bearing, self.conditions.nominal_rpm
        orders = bearing.modulation.items() if bearing and rpm else ()
        return {part: order * (rpm or 0) / 60 for part, order in orders}

    def _sidebands(self, spacing: float) -> float:
        """How many standard errors the bins at `spacing` beside the harmonics have grown."""
        if not spacing:
            return 0.0
        # A strong line leaks into its neighbours, which are no sidebands for that.
        bins_away = spacing / layout(self.conditions).resolution
        leak = (self._growth(0.0) - 1) * min(_LEAST_SIDEBAND + (np.pi * bins_away) ** -2, 1)
        sides = [self._growth(offset) - 1 - leak for offset in (-spacing, spacing)]
        total = float(np.sum(sides, axis=0) @ WEIGHTS[: len(leak)])
        return total / float(np.linalg.norm(WEIGHTS)) * (self.count / 2) ** 0.5

    def _growth(self, offset: float) -> Samples:
        hz = self.rate * np.arange(1, HARMONICS + 1) + offset
        step = layout(self.conditions).step
        hz = hz[hz - offset < len(self.now) * step]
        bins = np.minimum(np.rint(np.abs(hz) / step).astype(int), len(self.now) - 1)
        return self.now[bins] / np.maximum(self.then[bins], 1)
