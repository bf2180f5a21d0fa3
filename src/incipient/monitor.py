"""A transform, a detector and an alarm together: one channel's monitor."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy, deepcopy
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np

from incipient import storage
from incipient.alarm import CUSUM, Alarm
from incipient.assessment import (
    BASELINE,
    HEALTHY,
    STOPPED,
    UNREADABLE,
    WARNING,
    Assessment,
    Verdict,
)
from incipient.calibration import calibrate
from incipient.errors import require
from incipient.recording import Conditions, Recording, Samples, Snapshot, same_speed
from incipient.transforms.measurement import Measurement, Transform, measure

MIN_BASELINE = 20
STOPPED_BELOW = 0.15  # of the baseline's running level
_BATCH = 32
_SUSPECTS_AVERAGED = 20
_DEAF = "This detector's scores level off under its limit, so it cannot warn: choose another."


class Monitor:
    """Learns from a healthy baseline, then judges each later snapshot from the past alone.

    `fit` and `assess` take a `Recording`. Callers that cache or stream take the same steps
    themselves: `prepare`, `measure`, `learn`, `follow`.
    """

    conditions: Conditions
    channel: int
    notes: list[str]  # what limits this monitor's sight, in plain sentences

    def __init__(self, transform: Transform, detector: Any, alarm: Alarm | None = None) -> None:
        self.transform = transform
        self.detector = detector
        self.alarm = alarm or Alarm()

    def fit(self, baseline: Recording, *, channel: int = 1) -> Self:
        """Learn from a recording that is healthy throughout."""
        self.prepare(baseline, channel=channel)
        return self.learn([self.measure(snapshot) for snapshot in baseline])

    def assess(self, recording: Recording, *, healthy: int = 0) -> Assessment:
        """Judge a recording without changing the monitor; its first `healthy` are the baseline."""
        self.check(recording)
        monitor = self.fork()
        known = monitor.follow(map(self.measure, recording[:healthy]), baseline=True)
        return Assessment((*known, *monitor.follow(map(self.measure, recording[healthy:]))))

    def prepare(self, baseline: Recording, *, channel: int = 1) -> Self:
        """Take the rate, length, speed and bearing from the baseline, reading no samples."""
        count = len(baseline.channels)
        require(1 <= channel <= count, f"there is no channel {channel}: the recording has {count}")
        _require_baseline(len(baseline), "snapshots")
        self.conditions, self.channel = baseline.conditions, channel
        return self

    def check(self, recording: Recording) -> None:
        """Refuse a recording that this monitor's baseline cannot speak for."""
        rate, length = self.conditions.rate, self.conditions.length
        require(
            np.isclose(recording.rate, rate, rtol=1e-3),
            f"the sample rate is {recording.rate:g} Hz, but the monitor's is {rate:g} Hz",
        )
        require(
            recording.length >= length,
            f"snapshots have {recording.length} samples, but the monitor needs {length}",
        )
        require(self.channel <= len(recording.channels), f"there is no channel {self.channel}")

    def measure(self, snapshot: Snapshot) -> Measurement:
        """Read and transform a snapshot. Pure, so it can run in threads and be cached."""
        return measure(snapshot, self.transform, self.conditions, self.channel)

    def learn(self, baseline: Sequence[Measurement]) -> Self:
        """Fit the detector and the alarm to the baseline's running snapshots."""
        levels = np.array([each.level for each in baseline if each.row is not None])
        _require_baseline(len(levels), "readable snapshots")
        loud = np.quantile(levels, 0.9)
        self.running_level = float(np.median(levels[levels > STOPPED_BELOW * loud]))
        running = [each for each in baseline if self.absence(each) is None]
        _require_baseline(len(running), "snapshots with the machine running")
        self.quiet_level = float(
            np.quantile([each.level for each in running[len(running) // 2 :]], 0.25)
        )
        self.speeds = np.unique([each.rpm for each in running if each.rpm])
        rows = np.array([each.row for each in running])
        self.detector = calibrate(self.detector, self.alarm, rows, self.conditions)
        self.notes = list(getattr(self.detector, "notes_", ()))
        if hasattr(self.detector, "worst_score") and self.detector.worst_score() < self.alarm.limit:
            self.notes.append(_DEAF)
        self._suspects, self._suspect_row = 0, np.zeros(0, np.float32)
        return self

    def follow(
        self, measurements: Iterable[Measurement], *, baseline: bool = False
    ) -> Iterator[Verdict]:
        """Score, alarm, then adapt if healthy. This moves the monitor on, unless `baseline`."""
        adapts = hasattr(self.detector, "partial_fit") and not baseline
        stream = iter(measurements)
        while batch := list(islice(stream, 1 if adapts else _BATCH)):
            rows = np.array([each.row for each in batch if self.absence(each) is None])
            scored = zip(rows, self._cells(rows) if len(rows) else (), strict=True)
            for each in batch:
                if absence := self.absence(each):
                    yield Verdict(each.number, absence, problem=each.problem)
                    continue
                row, cells = next(scored)
                if baseline:
                    yield Verdict(each.number, BASELINE, float(cells.max()), self.alarm.limit)
                    continue
                new_speed, quieter = self._is_new(each.rpm), each.level < self.quiet_level
                verdict = self.alarm.step(each.number, cells, new_speed=new_speed, quieter=quieter)
                if adapts and verdict.state == HEALTHY:
                    self.detector.partial_fit(rows)
                yield self._diagnosed(verdict, row)

    def absence(self, measurement: Measurement) -> str | None:
        """The state of a snapshot that says nothing about the bearing."""
        if measurement.row is None:
            return UNREADABLE
        # A machine that is declared slower is rightly quieter.
        nominal, rpm = self.conditions.nominal_rpm, measurement.rpm
        slower = min(1.0, rpm / nominal) if rpm and nominal else 1.0
        quiet = measurement.level < STOPPED_BELOW * self.running_level * slower**2
        return STOPPED if quiet or rpm == 0 else None

    def fork(self) -> Self:
        """A monitor that goes on from here without moving this one."""
        twin = copy(self)
        twin.alarm = deepcopy(self.alarm)
        if hasattr(self.detector, "partial_fit"):
            twin.detector = deepcopy(self.detector)
        return twin

    def save(self, path: str | Path) -> None:
        """Write one versioned file, without pickle, that holds the alarm's state too."""
        storage.save(self, path)

    @classmethod
    def load(cls, path: str | Path, *, trusted: Iterable[str] = ()) -> Self:
        """Open a saved monitor. `trusted` names plug-in classes, such as `my_module.MyDetector`."""
        return storage.load(path, cls, trusted=trusted)

    def _cells(self, rows: Samples) -> Samples:
        """`(snapshots, cells)`, where higher is worse."""
        if self.alarm.rule == CUSUM:
            return self.detector.evidence(rows)
        return -self.detector.score_samples(rows)[:, None]

    def _is_new(self, rpm: float | None) -> bool:
        return bool(rpm and self.speeds.size and not same_speed(self.speeds, rpm).any())

    def _diagnosed(self, verdict: Verdict, row: Samples) -> Verdict:
        """Add what the mean of the latest suspect rows shows, if the detector can tell."""
        if verdict.state == HEALTHY or not hasattr(self.detector, "diagnose"):
            self._suspects = 0
            return verdict
        self._suspects = count = min(self._suspects + 1, _SUSPECTS_AVERAGED)
        mean = self._suspect_row if count > 1 else row
        self._suspect_row = mean = mean + (row - mean) / count
        if verdict.state != WARNING:
            return verdict
        return replace(verdict, diagnosis=self.detector.diagnose(mean, count))


def _require_baseline(count: int, what: str) -> None:
    require(count >= MIN_BASELINE, f"the baseline has {count} {what}; it needs {MIN_BASELINE}")
