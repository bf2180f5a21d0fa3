"""The end of a run's quiet stretch, where the benchmark alters the samples."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from incipient.assessment import Assessment
from incipient.datasets.run import Run
from incipient.monitor import Monitor
from incipient.recording import Conditions, Recording, Samples, Snapshot
from incipient.transforms.measurement import Measurement, centred


@dataclass(frozen=True)
class Stretch:
    """`samples` is `(snapshots, samples)` of the run's channel; `conditions` are the true ones."""

    snapshots: tuple[Snapshot, ...]
    samples: Samples
    conditions: Conditions

    @classmethod
    def of(cls, run: Run, part: Recording) -> Self:
        samples = [centred(each.read()[run.channel - 1], part.length) for each in part]
        return cls(part.snapshots, np.array(samples), part.conditions)

    @classmethod
    def last_quiet(cls, run: Run, count: int) -> Self:
        """Up to `count` snapshots, none of them from the baseline."""
        end = run.labels.quiet_until or len(run.recording)
        return cls.of(run, run.recording[max(run.labels.healthy, end - count) : end])

    @property
    def start(self) -> int:
        """How many snapshots of the run come before."""
        return self.snapshots[0].number - 1

    @property
    def level(self) -> float:
        return float(self.samples.std())

    def measured(self, monitor: Monitor, samples: Samples, speed: float = 1.0) -> list[Measurement]:
        """These snapshots with other samples, and a declared speed `speed` times their own."""
        altered = (
            replace(
                snapshot,
                read=partial(np.broadcast_to, own, (monitor.channel, len(own))),
                rpm=snapshot.rpm * speed if snapshot.rpm else None,
            )
            for snapshot, own in zip(self.snapshots, samples.astype(np.float32), strict=True)
        )
        return [monitor.measure(snapshot) for snapshot in altered]


def tried(monitor: Monitor, measurements: Iterable[Measurement]) -> Assessment:
    """What the monitor would say, leaving it as it is."""
    return Assessment(tuple(monitor.fork().follow(measurements)))
