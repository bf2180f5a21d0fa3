"""Which points the window may learn from."""

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]

_MEMORY = 256


class Gate:
    """Shut to a point in alarm, and to all while over `pause_above` of recent points were.

    A weak fault has many calm points, and learning those is enough to hide the rest.
    """

    def __init__(self, pause_above: float) -> None:
        self.pause_above = pause_above
        self.recent = np.zeros(_MEMORY, dtype=bool)

    def passes(self, alarms: Flags) -> Flags:
        """For the points that come next, in order."""
        counts = np.cumsum(np.concatenate([self.recent, alarms]))
        return ~alarms & (counts[_MEMORY:] - counts[:-_MEMORY] <= self.pause_above * _MEMORY)

    def record(self, alarms: Flags) -> None:
        self.recent = np.concatenate([self.recent, alarms])[-_MEMORY:]
