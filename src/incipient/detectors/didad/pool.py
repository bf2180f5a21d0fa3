"""The experience pool: healthy snapshots that the network finds unusual are trained on more."""

from collections import deque
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

# What sigma is. The paper names the three-sigma rule, but its eq. 10 prints a variance.
POOL_RULES: dict[str, Callable[..., NDArray[np.float32]]] = {"std": np.std, "variance": np.var}


class ExperiencePool:
    """Indices into the baseline. One may enter repeatedly; the oldest entry leaves a full pool."""

    def __init__(self, balance_ratio: float, capacity: int, rule: str) -> None:
        self.balance_ratio, self.sigma = balance_ratio, POOL_RULES[rule]
        self.entries: deque[int] = deque(maxlen=int(capacity) if balance_ratio else 0)

    def admit(self, indices: NDArray[np.int64], outputs: NDArray[np.float32]) -> None:
        """Take in a batch's snapshots whose mean feature is 3 sigma out in any output (eq. 11)."""
        means = outputs.mean(axis=2)
        unusual = np.abs(means - means.mean(axis=0)) > 3 * self.sigma(means, axis=0)
        self.entries.extend(indices[unusual.any(axis=1)].tolist())

    def mix(self, indices: NDArray[np.int64], random: np.random.Generator) -> NDArray[np.int64]:
        """Balanced cross-sampling: the pool, unless empty, replaces its share of a batch."""
        if not self.entries:
            return indices
        share = min(round(self.balance_ratio * len(indices)), len(indices) - 1)
        return np.concatenate([random.choice(self.entries, share), indices[share:]])
