"""One channel of one snapshot, checked and transformed: all that a monitor needs of it."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from incipient.errors import IncipientError, require
from incipient.recording import Conditions, Samples, Snapshot


class Transform(Protocol):
    """Turns one channel's samples, their mean removed, into a row of a fixed shape."""

    def __call__(self, samples: Samples, conditions: Conditions, /) -> Samples: ...


@dataclass(frozen=True)
class Measurement:
    """`level` is the RMS. An unreadable snapshot has a `problem` and no `row`."""

    number: int
    row: Samples | None = None
    level: float = np.nan
    rpm: float | None = None
    problem: str | None = None


def centred(samples: Samples, length: int) -> Samples:
    """The first `length` samples without their mean, or an error that says what is wrong."""
    require(len(samples) >= length, f"cut short: {len(samples)} of {length} samples")
    samples = samples[:length]
    low, high = samples.min(), samples.max()
    require(np.isfinite(low) and np.isfinite(high), "holds NaN or infinite values")
    require(low < high, "flat: every sample is the same")
    require(max(-low, high) < 1e15, "holds values too large to be vibration")
    return np.asarray(samples - np.float32(samples.mean(dtype=np.float64)), dtype=np.float32)


def measure(
    snapshot: Snapshot, transform: Transform, conditions: Conditions, channel: int = 1
) -> Measurement:
    """Read and transform a snapshot. Pure, so it can run in threads and be cached."""
    try:
        samples = centred(snapshot.read()[channel - 1], conditions.length)
    except IncipientError as problem:
        return Measurement(snapshot.number, rpm=snapshot.rpm, problem=str(problem))
    row = np.asarray(transform(samples, conditions.at(snapshot.rpm)), dtype=np.float32)
    level = float(np.sqrt(np.square(samples, dtype=np.float64).mean()))
    return Measurement(snapshot.number, row, level, snapshot.rpm)
