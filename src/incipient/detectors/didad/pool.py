"""The experience pool: healthy snapshots that the network finds unusual are trained on more."""

from collections import deque

import numpy as np
from numpy.typing import NDArray


class ExperiencePool:
    """Indices into the baseline. One may enter repeatedly; the oldest entry leaves a full pool."""

    def __init__(self, balance_ratio: float, capacity: int) -> None:
        self.balance_ratio = balance_ratio
        self.entries: deque[int] = deque(maxlen=int(capacity) if balance_ratio else 0)

    def admit(self, indices: NDArray[np.int64], mean_features: NDArray[np.float32]) -> None:
        """Take in a batch's snapshots that lie over three standard deviations out (eq. 11)."""
        unusual = np.abs(mean_features - mean_features.mean()) > 3 * mean_features.std()
        self.entries.extend(indices[unusual].tolist())

    def mix(self, indices: NDArray[np.int64], random: np.random.Generator) -> NDArray[np.int64]:
        """Balanced cross-sampling: the pool, unless empty, replaces its share of a batch."""
        if not self.entries:
            return indices
        share = min(round(self.balance_ratio * len(indices)), len(indices) - 1)
        return np.concatenate([random.choice(self.entries, share), indices[share:]])
