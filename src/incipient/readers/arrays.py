"""Arrays to a `Source`: which axis is time, and which of a file's variables are signals."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from incipient.errors import require
from incipient.readers import rates
from incipient.readers.source import MAX_CHANNELS, MAX_LENGTH, MIN_LENGTH, Columns, Source


@dataclass(frozen=True)
class Stored:
    """An array that stays in its file until it is indexed."""

    shape: tuple[int, ...]
    fetch: Callable[[tuple[int | slice, ...]], Any]

    def __getitem__(self, index: tuple[int | slice, ...]) -> Any:
        return self.fetch(index)


def is_real(dtype: np.dtype[Any]) -> bool:
    return dtype.kind in "fiu"


def from_array(array: Any, *, alone: bool, name: str = "") -> Source:
    """Rows are snapshots in a file that stands `alone`, and channels in one of a folder."""
    shape = array.shape
    require(1 <= len(shape) <= 3, f"has shape {shape}: expected (snapshots, [channels,] samples)")
    whole = slice(None)
    if len(shape) == 1:
        return Source((name,), shape[0], lambda start, stop: array[slice(start, stop),][None])
    last_is_time = shape[-1] >= min(shape[-2], MAX_CHANNELS + 1)
    length, others = shape[-1:-3:-1] if last_is_time else shape[-2:]

    def stretch(start: int, stop: int, *snapshot: int) -> Columns:
        if last_is_time:
            return array[*snapshot, whole, slice(start, stop)]
        return array[*snapshot, slice(start, stop), whole].T

    def snapshot(start: int, stop: int) -> Columns:
        number, first = divmod(start, length)
        if len(shape) == 3:
            return stretch(first, first + stop - start, number)
        return array[number, slice(first, first + stop - start)][None]

    are_snapshots = others > MAX_CHANNELS or (alone and others > 1 and length <= MAX_LENGTH)
    if len(shape) == 2 and last_is_time and are_snapshots:
        return Source((name,), others * length, snapshot, cut=length)
    require(others <= MAX_CHANNELS, f"has shape {shape}, past {MAX_CHANNELS} channels")
    names = (name,) if others == 1 else ("",) * others
    if len(shape) == 3:
        return Source(names, shape[0] * length, snapshot, cut=length)
    return Source(names, length, stretch)


def from_variables(variables: Mapping[str, Any], *, alone: bool) -> Source:
    """The largest array and all as long as it; a scalar such as `fs` gives the rate."""
    sizes = {name: math.prod(array.shape) for name, array in variables.items()}
    rate = None
    for name in (name for name, size in sizes.items() if size == 1):
        value = variables[name][(0,) * len(variables[name].shape)]
        rate = rates.agreed(rates.from_variable(name, float(value)), rate, "another that it states")
    signals = [name for name, size in sizes.items() if size >= MIN_LENGTH]
    require(signals, f"holds no array of {MIN_LENGTH} or more real numbers")
    sources = [from_array(variables[name], alone=alone, name=name) for name in signals]
    main = max(sources, key=lambda source: source.length * len(source.channels))
    for source in sources:
        if source.length == main.cut and source.channels[0].lower() in ("t", "time"):
            timed = rates.from_times(source.read(0, source.length)[0].astype(float))
            rate = rates.agreed(timed, rate, "another that it states")
    alike = [each for each in sources if each.cut == main.cut and each.length > 0.99 * main.length]
    return replace(
        main,
        channels=tuple(name for source in alike for name in source.channels),
        length=min(source.length for source in alike),
        read=lambda start, stop: np.concatenate([each.read(start, stop) for each in alike]),
        rate=rate,
    )
