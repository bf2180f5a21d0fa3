"""Two ways to confirm a change: a limit passed several times in a row, or accumulated evidence."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.floating]

ALLOWANCE = 0.8  # standard deviations that each snapshot's evidence must exceed to add up

_SAFETY = 1.35  # real healthy evidence is neither quite Gaussian nor independent
_SUSPECT, _BEGUN, _CEILING = 0.6, 0.15, 1.5  # as shares of the limit
_DRIFT_SNAPSHOTS, _DRIFT_GAIN, _MOST_DRIFT = 15, 1.5, 3.0


class Reading(NamedTuple):
    """`since` is the snapshot at which a confirmed change began, and None for any other."""

    score: float
    suspect: bool
    since: int | None


class Threshold:
    """Confirms a score that is over the limit `persistence` times in a row."""

    def __init__(self, limit: float, persistence: int) -> None:
        self.limit = limit
        self.persistence = persistence
        self.streak = 0
        self.since = 0

    def step(self, number: int, cells: Cells, comparable: bool) -> Reading:
        score = float(cells.max())
        over = not score <= self.limit  # a score that is NaN is no sign of health
        self.streak = self.streak + 1 if over and comparable else 0
        if self.streak == 1:
            self.since = number
        return Reading(score, over, self.since if self.streak >= self.persistence else None)


class Accumulator:
    """A CUSUM for each cell, so that weak evidence adds up while it stays in one place.

    The first `level_cells` need a comparable snapshot. The others hold at any speed, and may
    drift: a small change counts if it comes within some 30 snapshots, a slow one once it is large.
    """

    def __init__(self, cells: int, level_cells: int, rate: float, persistence: int) -> None:
        # A CUSUM of standard normal values passes h at a rate below exp(-2 * ALLOWANCE * h).
        self.limit = float(_SAFETY * np.log(cells / rate) / (2 * ALLOWANCE))
        self.level_cells = level_cells
        self.largest_step = self.limit / (persistence - 0.9)  # one step fewer falls just short
        self.sums = np.zeros(cells, np.float32)
        self.since = np.zeros(cells, np.int64)
        self.severe = np.zeros(cells, bool)
        self.drift = np.zeros((2, cells - level_cells), np.float32)

    def step(self, number: int, cells: Cells, comparable: bool) -> Reading:
        steps = cells - ALLOWANCE
        steps[self.level_cells :] -= self._drifted(cells[self.level_cells :])
        score = float((self.sums + steps).max())
        self.since[self.sums <= _BEGUN * self.limit] = number
        # Evidence past the limit by itself, twice running, is no knock and need not add up.
        severe = steps > self.limit
        np.minimum(steps, self.largest_step, out=steps, where=~(severe & self.severe))
        self.severe = severe
        # The ceiling lets a warning end soon after its cause does.
        self.sums = np.clip(self.sums + steps, 0, _CEILING * self.limit, dtype=np.float32)
        if not comparable:
            levels = self.sums[: self.level_cells]
            np.minimum(levels, (1 + _SUSPECT) / 2 * self.limit, out=levels)
        top = int(self.sums.argmax())
        suspect = score > self.limit or bool(self.sums[top] > _SUSPECT * self.limit)
        since = int(self.since[top]) if self.sums[top] > self.limit else None
        return Reading(max(score, 0.0), suspect, since)

    def _drifted(self, cells: Cells) -> Cells:
        """Smoothed twice, so that a fresh change hardly counts toward its own allowance."""
        recent, settled = self.drift
        allowed = np.clip(_DRIFT_GAIN * settled, 0, _MOST_DRIFT)
        recent += (np.clip(cells, -_MOST_DRIFT, 2 * _MOST_DRIFT) - recent) / _DRIFT_SNAPSHOTS
        settled += (recent - settled) / _DRIFT_SNAPSHOTS
        return allowed
