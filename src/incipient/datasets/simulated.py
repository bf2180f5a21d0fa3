"""A simulated run to failure, with a known part and onset."""

import hashlib
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from incipient.bearings import OUTER_RACE, PARTS, Bearing
from incipient.datasets.impacts import impacts
from incipient.datasets.run import Labels, Run
from incipient.datasets.settings import require_between, require_choice, require_whole
from incipient.recording import Recording, Samples, Snapshot

_START, _INTERVAL = datetime(2025, 1, 1), timedelta(minutes=10)
_BACKGROUND_G = 0.1
_SHAFT_HARMONICS = np.array([0.6, 0.35, 0.2, 0.1, 0.06])  # amplitudes, beside noise of unit RMS
_DRIFT_PERIODS = np.array([23.0, 41.0, 67.0])  # snapshots; sinusoids keep the drift bounded
_DRIFT, _LOAD_SCATTER, _SPEED_SCATTER = 0.008, 0.015, 0.001
_RESONANCE, _DAMPING = 0.26, 0.04  # the resonance as a fraction of the rate
_SLIP = 0.005  # the cage lags its geometric speed


@dataclass(frozen=True)
class Simulated:
    """Shaft harmonics, coloured noise and slow drift; from `onset`, growing impacts on `part`.

    The impacts' RMS over the background's rises evenly from `onset_db` to `final_db` at the last
    snapshot. With `onset=None` the bearing stays healthy. Each snapshot has its own seed.
    """

    snapshots: int = 240
    healthy: int | None = 100
    onset: int | None = 150
    part: str = OUTER_RACE
    length: int = 8192
    rate: float = 20480
    rpm: float = 1800
    bearing: str = "6205"
    onset_db: float = -20
    final_db: float = 6
    seed: int = 0

    def __post_init__(self) -> None:
        require_whole("snapshots", self.snapshots, 2, 1_000_000)
        require_whole("healthy", self._baseline, 1, self.snapshots - 1)
        if self.onset is not None:
            require_whole("onset", self.onset, self._baseline + 1, self.snapshots)
        require_choice("part", self._part, PARTS)
        require_whole("length", self.length, 64, 2**22)
        require_between("rate", self.rate, 100, 1e7)
        order = self._geometry.orders[self._part]
        require_between("rpm", self.rpm, 1, 60 * self.rate / 8 / max(order, 1))
        require_between("onset_db", self.onset_db, -100, 100)
        require_between("final_db", self.final_db, self.onset_db, 100)
        require_whole("seed", self.seed, 0, 2**63)

    def fetch(self) -> None:
        """There is nothing to download."""

    def load(self) -> Run:
        snapshots = tuple(
            Snapshot(n, partial(self._samples, n), "", _START + (n - 1) * _INTERVAL, self.rpm)
            for n in range(1, self.snapshots + 1)
        )
        # The last snapshot's samples stand for the model itself.
        identity = repr(self).encode() + snapshots[-1].read().tobytes()
        recording = Recording(
            snapshots,
            float(self.rate),
            self.length,
            bearing=self._geometry,
            unit="g",
            fingerprint=hashlib.sha256(identity).hexdigest(),
        )
        return Run("simulated", recording, 1, self._labels(), "Simulated data")

    def _labels(self) -> Labels:
        if self.onset is None:
            return Labels(self._baseline, quiet_until=self.snapshots)
        # A warning is late once the defect is as strong as everything else together.
        life = range(self.onset, self.snapshots + 1)
        obvious = next((n for n in life if self._defect_db(n) >= 0), self.snapshots)
        return Labels(self._baseline, self.onset - 1, self.onset, obvious, self._part)

    def _samples(self, number: int) -> Samples:
        rng = np.random.default_rng([self.seed, number])
        shaft = self.rpm / 60 * (1 + _SPEED_SCATTER * rng.standard_normal())
        drift = _DRIFT * np.sin(2 * np.pi * (number / _DRIFT_PERIODS + self._drift_phases)).sum()
        level = _BACKGROUND_G * (1 + drift + _LOAD_SCATTER * rng.standard_normal())
        signal = self._background(rng, shaft)
        if self.onset is not None and number >= self.onset:
            signal += 10 ** (self._defect_db(number) / 20) * impacts(
                rng,
                length=self.length,
                rate=self.rate,
                frequency=self._geometry.orders[self._part] * shaft * (1 - _SLIP),
                resonance=_RESONANCE * self.rate,
                damping=_DAMPING,
                modulation=self._geometry.modulation[self._part] * shaft,
            )
        return np.asarray(level * signal[None], dtype=np.float32)

    def _background(self, rng: np.random.Generator, shaft: float) -> Samples:
        """Noise and shaft harmonics, of unit RMS on average."""
        white = rng.standard_normal(self.length, dtype=np.float32)
        signal = np.fft.irfft(np.fft.rfft(white) * self._colour, self.length)
        angle = np.arange(self.length, dtype=np.float32) * np.float32(2 * np.pi * shaft / self.rate)
        for harmonic, amplitude in enumerate(_SHAFT_HARMONICS.tolist(), 1):
            signal += amplitude * np.sin(harmonic * angle + rng.uniform(0, 2 * np.pi))
        return np.asarray(signal / np.sqrt(1 + np.sum(_SHAFT_HARMONICS**2) / 2), dtype=np.float32)

    def _defect_db(self, number: int) -> float:
        life = [self.onset or 0, self.snapshots]
        return float(np.interp(number, life, [self.onset_db, self.final_db]))

    @cached_property
    def _colour(self) -> Samples:
        """A falling spectrum, with a housing mode and the resonance that impacts will ring."""
        frequency = np.fft.rfftfreq(self.length)
        power = 1 / (1 + (frequency / 0.04) ** 2) + 0.01
        for centre, width, height in ((0.09, 0.01, 0.5), (_RESONANCE, _DAMPING * _RESONANCE, 0.06)):
            power += height / (1 + ((frequency - centre) / width) ** 2)
        return np.sqrt(power / power.mean()).astype(np.float32)

    @cached_property
    def _drift_phases(self) -> NDArray[np.float64]:
        return np.random.default_rng([self.seed, 0]).uniform(size=len(_DRIFT_PERIODS))

    @cached_property
    def _geometry(self) -> Bearing:
        return Bearing.parse(self.bearing)

    @property
    def _part(self) -> str:
        """Also spelled `inner_race`, which needs no quotes on a command line."""
        return str(self.part).replace("_", " ")

    @property
    def _baseline(self) -> int:
        return min(100, self.snapshots // 2) if self.healthy is None else self.healthy
