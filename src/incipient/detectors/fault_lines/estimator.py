"""The estimator: what the baseline allows each line and level, and the evidence beyond it."""

from typing import Self

import numpy as np
from numpy.typing import NDArray

from incipient.detectors.base import Detector, Rows
from incipient.detectors.fault_lines import combs, naming
from incipient.detectors.fault_lines.caveats import caveats
from incipient.detectors.fault_lines.combs import Combs
from incipient.detectors.fault_lines.levels import Levels, unrest
from incipient.diagnosis import Diagnosis
from incipient.errors import require
from incipient.recording import Conditions, Samples, same_speed
from incipient.transforms.envelope_bands import LEVEL_BANDS, layout

_SPEED_WANDER = 0.006  # a healthy line may move this far without a declared change of speed
_RESTLESS_DB = 4.0
_SPILL_DEPTH = 0.03  # of the modulation that a restless machine's line may bring to another band
_BELIEVABLE = 10.0  # evidence summed over snapshots that a line needs to be reported


class FaultLines(Detector):
    """Evidence per cell, on `EnvelopeBands` rows, for an alarm to accumulate.

    The first cell is the level; each other is a band and a rate of impacts. `tolerance` is how
    far from a fault's nominal rate to search: 2% for the speed and 1.5% for slip. A line of the
    baseline may grow `line_growth` times in power, and the level may rise `level_rise` dB.
    """

    level_cells = 1

    def __init__(self, tolerance: float = 0.036, line_growth: float = 2.0, level_rise: float = 3.4):
        self.tolerance = tolerance
        self.line_growth = line_growth
        self.level_rise = level_rise

    def check_settings(self) -> None:
        require(0 < self.tolerance <= 0.2, f"tolerance must be in (0, 0.2], not {self.tolerance}")
        require(self.line_growth >= 1, f"line_growth must be at least 1, not {self.line_growth}")
        require(self.level_rise > 0, f"level_rise must be above 0 dB, not {self.level_rise}")

    def fit(self, X: Rows, y: None = None, *, conditions: Conditions) -> Self:
        """`X` holds a row a snapshot, transformed under `conditions`."""
        self.check_settings()
        self.conditions_ = conditions = conditions.at(None)
        plan = layout(conditions)
        speeds, levels, spectra = plan.split(X)
        self.levels_ = Levels.of(levels, speeds, self.level_rise)
        self.rates_ = combs.candidate_rates(conditions, self.tolerance)
        self.mean_spectra_ = spectra.mean(axis=0)

        bins = combs.harmonic_bins(conditions, self.rates_)
        lines = _healthy_lines(spectra).take(bins, axis=-1, mode="clip")
        # A modulation of depth d stands d * d times the band's samples above the noise.
        samples = plan.widths[:, None, None]
        usual = samples * combs.usual_depths(conditions, self.rates_) ** 2
        moved = unrest(levels[same_speed(speeds, np.quantile(speeds, 0.5, method="lower"))])
        spill = np.minimum(
            lines.max(axis=0), samples * _SPILL_DEPTH**2 * np.clip(moved / _RESTLESS_DB, 0.25, 1)
        )
        allowed = 1 + np.maximum(self.line_growth * lines, spill) + usual
        self.combs_ = Combs.against(conditions, bins, allowed)
        # At another speed a healthy line may excite any band.
        anywhere = np.broadcast_to(allowed.max(axis=0), allowed.shape)
        self.cautious_combs_ = Combs.against(conditions, bins, anywhere)

        self.notes_ = caveats(conditions, self.rates_, self.mean_spectra_, moved)
        self.offset_ = float(self.score_samples(X[-20:]).min())
        return self

    def evidence(self, X: Rows) -> Samples:
        """`(snapshots, cells)` in standard deviations."""
        evidence = np.empty((len(X), 1 + self.combs_.offsets.size), np.float32)
        parts = layout(self.conditions_).split(X)
        for cells, speed, levels, spectra in zip(evidence, *parts, strict=True):
            cells[0] = self.levels_.evidence(levels, speed)
            cells[1:] = self._combs(speed).evidence(spectra).ravel()
        return evidence

    def score_samples(self, X: Rows) -> NDArray[np.float64]:
        return -self.evidence(X).max(axis=1).astype(np.float64)

    def diagnose(self, mean_row: Samples, count: int) -> Diagnosis:
        """What the mean of `count` suspect rows shows."""
        relative_speed, levels, spectra = layout(self.conditions_).split(mean_row)
        speed = float(relative_speed)
        chosen = self._combs(speed)
        believable = (chosen.evidence(spectra) - 1) * count > _BELIEVABLE
        if believable.any():
            totals = np.where(believable, chosen.totals(spectra), -np.inf)
            band, rate = naming.strongest(self.conditions_, self.rates_, totals)
            reach = layout(self.conditions_).widths[band]
            now, then = spectra[band, :reach], self.mean_spectra_[band, :reach]
            lines = naming.Lines(self.conditions_, now, then, count, rate)
            return lines.diagnosis(band, speed, self.tolerance)
        rises, width = self.levels_.rises(levels, speed), self.conditions_.rate / 2 / LEVEL_BANDS
        low = int(rises.argmax()) * width
        return Diagnosis((low, low + width), round(float(rises.max()), 1))

    def _combs(self, speed: float) -> Combs:
        known = same_speed(self.levels_.speeds, speed).any()
        return self.combs_ if known else self.cautious_combs_


def _healthy_lines(spectra: Samples) -> Samples:
    """How far each bin surely stands above the noise, in the baseline or in a quarter of it."""
    lines = spectra.mean(axis=0) - 1 - 3 / np.sqrt(len(spectra))
    for quarter in np.array_split(spectra, min(4, len(spectra))):
        lines = np.maximum(lines, quarter.mean(axis=0) - 1 - 4 / np.sqrt(len(quarter)))
    columns = np.arange(lines.shape[-1])
    widened = np.zeros_like(lines)
    reach = round(_SPEED_WANDER * len(columns))
    for shift in range(-reach, reach + 1):
        moved = np.where(abs(shift) <= _SPEED_WANDER * columns + 0.5, columns + shift, columns)
        np.maximum(widened, lines.take(moved, axis=-1, mode="clip"), out=widened)
    return widened
