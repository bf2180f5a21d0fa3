"""Snapshots of vibration in time order, read only when needed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from incipient.bearings import Bearing
from incipient.errors import require

Samples = NDArray[np.float32]


def same_speed(speeds: ArrayLike, speed: float | np.floating) -> NDArray[np.bool_]:
    """Which `speeds` are so close to `speed` that a machine vibrates as much at both."""
    return np.abs(np.asarray(speeds) / speed - 1) <= 0.03


@dataclass(frozen=True)
class Snapshot:
    """One short stretch of vibration on every channel.

    `read` returns `(channels, samples)`, or raises `IncipientError` to say why it cannot.
    `number` counts from 1 in the whole recording, and survives slicing.
    """

    number: int
    read: Callable[[], Samples] = field(repr=False)
    file: str = ""
    time: datetime | None = None
    rpm: float | None = None


@dataclass(frozen=True)
class Conditions:
    """What a transform may know beside the samples.

    `length` and `nominal_rpm` are the same for every snapshot, so a row's shape may depend on
    them; `rpm` is the speed of the snapshot at hand.
    """

    rate: float
    length: int
    bearing: Bearing | None = None
    nominal_rpm: float | None = None
    rpm: float | None = None

    def at(self, rpm: float | None) -> Self:
        """The same machine at a snapshot's speed, or at the nominal one where it has none."""
        return replace(self, rpm=rpm or self.nominal_rpm)


@dataclass(frozen=True)
class Recording:
    """A machine's snapshots, of `length` samples each at `rate` Hz.

    `fingerprint` changes whenever the samples do; `skipped` lists files that were passed over.
    """

    snapshots: tuple[Snapshot, ...] = field(repr=False)
    rate: float
    length: int
    channels: tuple[str, ...] = ("1",)
    bearing: Bearing | None = None
    unit: str | None = None
    fingerprint: str = ""
    skipped: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        require(0 < self.rate < np.inf, f"the sample rate must be above 0 Hz, not {self.rate}")

    @classmethod
    def from_array(
        cls,
        samples: ArrayLike,
        *,
        rate: float,
        rpm: ArrayLike | None = None,
        bearing: Bearing | str | None = None,
    ) -> Self:
        """Wrap `(snapshots, samples)` or `(snapshots, channels, samples)`; `rpm` may be a list."""
        array = np.asarray(samples)
        require(array.ndim in (2, 3), f"expected (snapshots, [channels,] samples): {array.shape}")
        array = array[:, None] if array.ndim == 2 else array
        speeds = np.broadcast_to(np.asarray(rpm), len(array)).tolist()
        return cls(
            snapshots=tuple(
                Snapshot(number, partial(np.asarray, block, np.float32), rpm=speed)
                for number, (block, speed) in enumerate(zip(array, speeds, strict=True), 1)
            ),
            rate=rate,
            length=array.shape[2],
            channels=tuple(str(channel + 1) for channel in range(array.shape[1])),
            bearing=Bearing.parse(bearing) if isinstance(bearing, str) else bearing,
        )

    def __len__(self) -> int:
        return len(self.snapshots)

    def __iter__(self) -> Iterator[Snapshot]:
        return iter(self.snapshots)

    def __getitem__(self, which: slice) -> Self:
        return replace(self, snapshots=self.snapshots[which])

    @property
    def conditions(self) -> Conditions:
        """Take these from the baseline alone, so that no later speed shapes an earlier row."""
        speeds = [snapshot.rpm for snapshot in self if snapshot.rpm]
        nominal = float(np.median(speeds)) if speeds else None
        return Conditions(self.rate, self.length, self.bearing, nominal, nominal)
