"""Snapshots read ahead in threads and measured, in order, with only a few in memory at once."""

import hashlib
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import starmap
from typing import TypeVar

import numpy as np

from incipient.errors import IncipientError
from incipient.monitor import Monitor
from incipient.recording import Samples, Snapshot
from incipient.report.evidence import Excerpt, Figures, figures_of
from incipient.transforms.measurement import Measurement, centred

_MAX_THREADS = 8
_MAX_BATCH, _BATCH_SAMPLES = 32, 2**21
_LONG_SNAPSHOT = 2**17  # samples

T = TypeVar("T")


@dataclass(frozen=True)
class Reading:
    """One channel of a snapshot. An unreadable one has neither figures nor an excerpt."""

    measurement: Measurement
    figures: Figures | None = None
    excerpt: Excerpt | None = None


@dataclass(frozen=True)
class Observation:
    """A reading for each monitor. `digest` knows the snapshot again under any file name."""

    snapshot: Snapshot
    digest: str
    readings: list[Reading]


def digest_of(snapshot: Snapshot) -> str:
    """Empty for a snapshot that cannot be read."""
    try:
        samples = snapshot.read()
    except IncipientError:
        return ""
    # Every seventh sample tells two recordings apart as surely, in a seventh of the time.
    return hashlib.sha256(np.ascontiguousarray(samples[:, ::7]).data).hexdigest()[:20]


def batch_size(monitors: Sequence[Monitor]) -> int:
    """How many snapshots may be held at once."""
    samples = len(monitors) * monitors[0].conditions.length
    return min(_MAX_BATCH, max(2, _BATCH_SAMPLES // samples))


def observe(
    snapshots: Iterable[Snapshot], monitors: Sequence[Monitor], unit: str | None
) -> Iterator[Observation]:
    """Read each snapshot once for all monitors."""
    measure = partial(_observe, monitors=monitors, unit=unit)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    threads, ahead = min(cores or 1, _MAX_THREADS), batch_size(monitors)
    if monitors[0].conditions.length >= _LONG_SNAPSHOT:
        return _ahead(lambda each: measure(*_read(each)), snapshots, threads, ahead)
    # On short arrays, threads lose more in passing the interpreter's lock than they gain.
    return starmap(measure, _ahead(_read, snapshots, max(1, threads - 1), ahead))


def _ahead(
    work: Callable[[Snapshot], T], snapshots: Iterable[Snapshot], threads: int, ahead: int
) -> Iterator[T]:
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[T]] = deque()
    try:
        for snapshot in snapshots:
            pending.append(pool.submit(work, snapshot))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _read(snapshot: Snapshot) -> tuple[Snapshot, Samples | str]:
    """With its samples, or why there are none."""
    try:
        return snapshot, snapshot.read()
    except IncipientError as problem:
        return snapshot, str(problem)


def _observe(
    snapshot: Snapshot, samples: Samples | str, monitors: Sequence[Monitor], unit: str | None
) -> Observation:
    if isinstance(samples, str):
        missing = Reading(Measurement(snapshot.number, rpm=snapshot.rpm, problem=samples))
        return Observation(snapshot, "", [missing] * len(monitors))
    loaded = replace(snapshot, read=lambda: samples)
    readings = [_reading(loaded, samples[each.channel - 1], each, unit) for each in monitors]
    return Observation(snapshot, digest_of(loaded), readings)


def _reading(snapshot: Snapshot, samples: Samples, monitor: Monitor, unit: str | None) -> Reading:
    measurement = monitor.measure(snapshot)
    if measurement.row is None:
        return Reading(measurement)
    conditions = monitor.conditions.at(snapshot.rpm)
    samples = centred(samples, conditions.length)
    figures = figures_of(samples, measurement.level, conditions.rate, unit)
    return Reading(measurement, figures, Excerpt(snapshot.number, samples, conditions.rpm))
