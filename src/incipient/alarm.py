"""From scores to states: limit, persistence and hysteresis, the same for every detector."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from incipient.errors import require


@dataclass
class Alarm:
    false_alarm_rate: float = 1e-4
    persistence: int = 3
    release: int = 10

    def __post_init__(self) -> None:
        require(0 < self.false_alarm_rate < 0.5, "alarm.false_alarm_rate must be in (0, 0.5)")

    def fit(self, held_out: NDArray[np.float64]) -> None:
        centre, high = np.quantile(held_out, [0.5, 0.9])
        spread = (high - centre) / special.ndtri(0.9)
        reach = -special.stdtrit(len(held_out) - 1, self.false_alarm_rate)
        self.limit = float(centre + reach * spread)
        self.over, self.calm, self.since, self.warning = 0, 0, 0, False

    def step(self, number: int, score: float) -> tuple[str, int | None]:
        over = score > self.limit
        if over and not self.over and not self.warning:
            self.since = number
        self.over, self.calm = (self.over + 1, 0) if over else (0, self.calm + 1)
        self.warning = self.calm < self.release if self.warning else self.over >= self.persistence
        return ("warning", self.since) if self.warning else ("watch" if over else "healthy", None)
