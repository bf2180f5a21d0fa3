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
        return part if best - second > _CLEAR else None

    def _spacings(self) -> dict[str, float]:
        bearing, rpm = self.conditions.bearing, self.conditions.nominal_rpm
        orders = bearing.modulation.items() if bearing and rpm else ()
        return {part: order * (rpm or 0) / 60 for part, order in orders}

    def _sidebands(self, spacing: float) -> float:
        """How many standard errors the bins at `spacing` beside the harmonics have grown."""
        if not spacing:
            return 0.0
        sides = [self._growth(offset) - 1 for offset in (-spacing, spacing)]
        total = sum(float(side @ WEIGHTS[: len(side)]) for side in sides)
        return total / float(np.linalg.norm(WEIGHTS)) * (self.count / 2) ** 0.5

    def _growth(self, offset: float) -> Samples:
        hz = self.rate * np.arange(1, HARMONICS + 1) + offset
        bins = np.rint(np.abs(hz) / layout(self.conditions).step).astype(int)
        bins = bins[bins < len(self.now)]
        return self.now[bins] / np.maximum(self.then[bins], 1)
