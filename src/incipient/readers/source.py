"""One opened file, whatever its format, and the limits on what a file may hold."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from incipient.errors import require

MAX_CHANNELS = 64
MAX_SNAPSHOTS = 1_000_000
MIN_LENGTH, MAX_LENGTH = 64, 2**22  # samples in a snapshot
MAX_LOADED_BYTES = 2**30  # of a file that cannot be read in parts

Columns = NDArray[Any]  # (columns, samples)


@dataclass(frozen=True)
class Source:
    """`length` samples on each of `channels`, of which `read(start, stop)` gives a stretch.

    A channel without a name is "". Where the file is divided into snapshots already, they are
    laid end to end, and `cut` is the length of one.
    """

    channels: tuple[str, ...]
    length: int
    read: Callable[[int, int], Columns]
    rate: float | None = None
    cut: int | None = None
    unit: str | None = None

    def __post_init__(self) -> None:
        require(self.channels and self.length, "holds no samples")
        require_few_columns(len(self.channels))
        require(self.rate is None or 0 < self.rate < np.inf, f"states a rate of {self.rate} Hz")


def require_few_columns(count: int) -> None:
    require(
        count <= MAX_CHANNELS + 8,  # time, index and speed columns come on top
        f"has {count} columns, past the limit of {MAX_CHANNELS} channels: save a sample a row",
    )


def require_loadable(size: int) -> None:
    require(
        size <= MAX_LOADED_BYTES,
        f"takes {size / 2**30:.1f} GiB to load, past this format's limit of "
        f"{MAX_LOADED_BYTES / 2**30:g} GiB: split it, or save it as WAV, Parquet or .npy",
    )


def blockwise(
    sizes: Sequence[int], load: Callable[[int], Columns]
) -> Callable[[int, int], Columns]:
    """A `Source.read` for data that loads only in whole blocks, of `sizes` samples."""
    starts = np.cumsum([0, *sizes])
    recent, lock = lru_cache(maxsize=2)(load), threading.Lock()

    def read(start: int, stop: int) -> Columns:
        first, last = np.searchsorted(starts, [start, min(stop, starts[-1]) - 1], "right") - 1
        with lock:
            parts = [
                recent(block)[:, max(0, start - starts[block]) : stop - starts[block]]
                for block in range(first, last + 1)
            ]
        return np.concatenate(parts, axis=1)

    return read
