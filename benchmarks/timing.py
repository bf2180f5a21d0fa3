"""What every speed comparison shares."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Comparison:
    """Seconds for the same work done two ways; `agreement` says how well the answers match."""

    work: str
    beside: str
    ours: float
    theirs: float
    target: float
    agreement: str = ""

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[float, T]:
    """The shortest wall time of `repeats` runs, and the last result."""
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - start)
    return best, result
