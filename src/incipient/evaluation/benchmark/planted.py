"""Sensitivity: the weakest defect, added to real quiet snapshots, that is warned of."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any
from zlib import crc32

import numpy as np

from incipient.assessment import STOPPED, UNREADABLE, Assessment
from incipient.bearings import INNER_RACE, OUTER_RACE, ROLLING_ELEMENT
from incipient.datasets.impacts import impacts
from incipient.datasets.run import Run
from incipient.evaluation.benchmark.stretch import Stretch, tried
from incipient.monitor import Monitor
from incipient.recording import Samples
from incipient.transforms.measurement import Measurement

SNAPSHOTS = 20
LEVELS = range(0, -38, -2)  # defect RMS over background RMS, in dB
MISSED = 2
SIMULATED, LATE_LIFE = "simulated", "late life"


@dataclass(frozen=True)
class Defect:
    """`samples` has unit RMS. Late-life vibration has no known `part`."""

    kind: str
    name: str
    part: str | None
    samples: Samples


def simulated_defects(run: str, stretch: Stretch, seeds: Sequence[int]) -> Iterator[Defect]:
    """One for each part and seed, the same for every detector; none without speed and geometry."""
    known = stretch.conditions
    if not (known.bearing and known.nominal_rpm):
        return
    shaft = known.nominal_rpm / 60
    for seed in seeds:
        for part in (OUTER_RACE, INNER_RACE, ROLLING_ELEMENT):
            rng = np.random.default_rng([seed, crc32(f"{run} {part}".encode())])
            drawn: dict[str, Any] = {
                "frequency": known.bearing.orders[part] * shaft * rng.uniform(0.985, 1.015),
                "modulation": known.bearing.modulation[part] * shaft,
                "resonance": rng.uniform(0.12, 0.42) * known.rate,
                "damping": rng.uniform(0.02, 0.08),
            }
            samples = [
                impacts(rng, length=known.length, rate=known.rate, **drawn) for _ in stretch.samples
            ]
            yield Defect(SIMULATED, f"{part} {seed}", part, np.array(samples))


def late_life_defect(run: Run, life: Assessment, count: int) -> Defect:
    """The run's own last running snapshots: a defect that no simulator made."""
    last = max(each.number for each in life.verdicts if each.state not in (STOPPED, UNREADABLE))
    samples = Stretch.of(run, run.recording[last - count : last]).samples
    return Defect(LATE_LIFE, LATE_LIFE, None, samples / samples.std(axis=1, keepdims=True))


def sensitivities(
    monitors: Mapping[str, Monitor], stretch: Stretch, defect: Defect
) -> Iterator[dict[str, Any]]:
    """A row for each monitor. They stand just before the stretch, and share one transform."""

    @cache
    def measured(level: float) -> list[Measurement]:
        samples = stretch.samples + stretch.level * 10 ** (level / 20) * defect.samples
        return stretch.measured(next(iter(monitors.values())), samples)

    for rule, monitor in monitors.items():
        weakest = _weakest(monitor, measured)
        row = {"rule": rule, "kind": defect.kind, "defect": defect.name, "sensitivity": weakest}
        if defect.part and hasattr(monitor.detector, "diagnose") and monitor.conditions.bearing:
            found = [tried(monitor, measured(level)) for level in LEVELS if level >= weakest]
            parts = [each.fault for each in found if each.episodes]
            right = parts.count(defect.part)
            row |= {"warned": len(parts), "named": right}
            row["misnamed"] = len(parts) - right - parts.count(None)
        yield row


def _weakest(monitor: Monitor, measured: Callable[[float], list[Measurement]]) -> int:
    """By bisection. A monitor that warns without the defect has not heard it."""

    def misses(level: float) -> bool:
        return not tried(monitor, measured(level)).episodes

    heard = bisect_left(LEVELS, True, key=misses) if misses(-np.inf) else 0
    return LEVELS[heard - 1] if heard else MISSED
