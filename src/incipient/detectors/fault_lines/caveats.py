"""What the detector cannot see, or must doubt, given its baseline."""

import numpy as np
from numpy.typing import NDArray

from incipient.bearings import CAGE
from incipient.detectors.fault_lines.combs import MIN_IMPACTS, fault_rates, harmonic_bins
from incipient.recording import Conditions, Samples
from incipient.transforms.envelope_bands import layout

_UNSETTLED_DB = 3.0
_DAMAGED_DEPTH = 0.17  # of the modulation at a comb's overtones
_LOWEST_RATE = 5000.0  # housings ring at a few kHz
_SHORTEST_SECONDS = 0.1


def caveats(
    conditions: Conditions, rates: NDArray[np.float64], mean_spectra: Samples, unrest: float
) -> list[str]:
    """Plain sentences for the user; none where all is well."""
    notes = _blind_spots(conditions)
    if conditions.bearing and not conditions.nominal_rpm:
        notes.append("Without the speed, the bearing's geometry cannot name a damaged part.")
    if unrest > _UNSETTLED_DB:
        notes.append(
            f"The baseline looks unsettled: its level moves by {unrest:.0f} dB, as in run-in. "
            "A later, steadier baseline would hear weaker defects."
        )
    depth, rate = deepest_impacts(conditions, rates, mean_spectra)
    if depth > _DAMAGED_DEPTH:
        notes.append(
            f"The baseline itself looks damaged: it holds impacts {rate:.0f} times a second. "
            "Only their growth will be warned of; inspect the bearing, or use earlier recordings."
        )
    return notes


def deepest_impacts(
    conditions: Conditions, rates: NDArray[np.float64], mean_spectra: Samples
) -> tuple[float, float]:
    """The largest depth of modulation on any comb, and its rate.

    Each comb's highest line is left out: healthy bearings and tones show single lines too.
    """
    plan = layout(conditions)
    if not len(rates):
        return 0.0, 0.0
    bins = harmonic_bins(conditions, rates)
    lines = (mean_spectra.take(bins, axis=-1, mode="clip") - 1) * (bins < plan.bins)
    power = (lines.sum(axis=1) - lines.max(axis=1)) / plan.widths[:, None]
    return float(np.sqrt(max(power.max(), 0))), float(rates[power.max(axis=0).argmax()])


def _blind_spots(conditions: Conditions) -> list[str]:
    plan, notes = layout(conditions), []
    seconds, faults = 1 / plan.resolution, fault_rates(conditions)
    if slow := {part: hz for part, hz in faults.items() if hz * seconds < MIN_IMPACTS}:
        notes.append(
            f"Snapshots of {seconds:.2g} s are too short to show the fault lines of the "
            f"{', '.join(slow)}: that takes {MIN_IMPACTS / min(slow.values()):.2g} s."
        )
    elif not faults and seconds < _SHORTEST_SECONDS:
        notes.append(
            f"Snapshots of {seconds:.2g} s are too short to show fault lines below "
            f"{MIN_IMPACTS / seconds:.0f} Hz."
        )
    fastest = max((hz for part, hz in faults.items() if part != CAGE), default=0.0)
    needed = max(_LOWEST_RATE, 24 * fastest)  # a band must carry three harmonics
    if conditions.rate < needed:
        notes.append(
            f"At {conditions.rate:g} Hz the snapshots are too slowly sampled to show early fault "
            f"lines: that takes {needed:.0f} Hz. Only severe damage will be seen."
        )
    return notes
