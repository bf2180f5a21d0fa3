"""From a recording's baseline to a `Machine`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from incipient import config
from incipient.errors import IncipientError, require
from incipient.monitor import Monitor
from incipient.monitoring.machine import Baseline, Channel, Machine
from incipient.monitoring.observation import Observation, Reading, observe
from incipient.monitoring.session import time_text
from incipient.recording import Recording
from incipient.report.history import Reference, excerpt_count

MAX_BASELINE_BYTES = 2**32
_NOT_JUDGED = "This channel is not judged: "

Overrides = Iterable[str] | Mapping[str, Any]


def learn(
    baseline: Recording,
    *,
    name: str,
    numbers: Sequence[int],
    detector: str | None,
    overrides: Overrides,
    rpm: float | None,
    given: bool,
    advance: Callable[[], object],
) -> tuple[Machine, list[Observation]]:
    """Also returns the baseline's observations, so that nothing is measured twice."""
    detector = detector or config.DEFAULT_DETECTOR
    settings = config.settings_for(detector, overrides)
    monitors = [
        config.monitor_from(settings, detector).prepare(baseline, channel=number)
        for number in numbers
    ]
    observations = []
    for observation in observe(baseline, monitors, baseline.unit):
        _require_room(observation, len(baseline))
        readings = [replace(each, excerpt=None) for each in observation.readings]
        observations.append(replace(observation, readings=readings))
        advance()
    by_channel = zip(*(each.readings for each in observations), strict=True)
    channels = [_channel(*pair, baseline) for pair in zip(monitors, by_channel, strict=True)]
    if not any(channel.reference for channel in channels):
        raise IncipientError(channels[0].notes[0].removeprefix(_NOT_JUDGED))
    shared = {"seed": settings["seed"], "alarm": settings["alarm"]}
    machine = Machine(
        name=name,
        unit=baseline.unit,
        layout=list(baseline.channels),
        rpm=rpm,
        detector=detector,
        settings=dict([*_flat(shared), *_flat(settings["detectors"][detector])]),
        baseline=Baseline(
            first=baseline.snapshots[0].number,
            last=baseline.snapshots[-1].number,
            files=[snapshot.file for snapshot in baseline],
            times=[time_text(snapshot) for snapshot in baseline],
            digests=[each.digest for each in observations],
            given=given,
        ),
        channels=channels,
    )
    return machine, observations


def _channel(monitor: Monitor, readings: Sequence[Reading], baseline: Recording) -> Channel:
    """A dead sensor costs its own channel, not the others."""
    name = baseline.channels[monitor.channel - 1]
    measurements = [each.measurement for each in readings]
    try:
        monitor.learn(measurements)
    except IncipientError as error:
        problems = Counter(each.problem for each in measurements if each.problem)
        causes = "".join(
            f" ({problems.total()} unreadable: {p})" for p, _ in problems.most_common(1)
        )
        return Channel(name, monitor, None, [f"{_NOT_JUDGED}{error}{causes}"])
    running = [index for index, each in enumerate(measurements) if not monitor.absence(each)]
    last = [baseline.snapshots[index] for index in running[-excerpt_count(baseline.length) :]]
    again = [each.readings[0].excerpt for each in observe(last, [monitor], baseline.unit)]
    figures = [each for index in running if (each := readings[index].figures)]
    reference = Reference.of(figures, [each for each in again if each])
    return Channel(name, monitor, reference, list(monitor.notes))


def _require_room(observation: Observation, count: int) -> None:
    rows = [each.measurement.row for each in observation.readings]
    needed = count * sum(row.nbytes for row in rows if row is not None)
    require(
        needed <= MAX_BASELINE_BYTES,
        f"a baseline of {count} snapshots needs {needed / 2**30:.1f} GiB, over the limit of "
        f"{MAX_BASELINE_BYTES // 2**30} GiB: shorten it with --healthy, or choose a --channel",
    )


def _flat(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", str(value)
