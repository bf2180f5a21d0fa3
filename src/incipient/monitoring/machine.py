"""A machine's monitors, one for each channel: what `fit` saves."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from incipient import storage
from incipient.errors import require
from incipient.monitor import Monitor
from incipient.monitoring.observation import digest_of
from incipient.monitoring.outputs import require_ours
from incipient.readers import UnknownRate, open_recording
from incipient.recording import Conditions, Recording, Snapshot
from incipient.report import wording
from incipient.report.evidence import plain_unit
from incipient.report.history import Reference


@dataclass(frozen=True)
class Channel:
    """Without a `reference`, its baseline could not be learned, and `notes` says why."""

    name: str
    monitor: Monitor
    reference: Reference | None
    notes: list[str]


@dataclass(frozen=True)
class Baseline:
    """Snapshots `first` to `last`: each one's file, time and digest."""

    first: int
    last: int
    files: list[str]
    times: list[str | None]
    digests: list[str]
    given: bool

    def describe(self, *, present: bool = True) -> dict[str, Any]:
        """`present` says whether the recording at hand holds the baseline."""
        return {
            "first": self.first,
            "last": self.last,
            "first_file": self.files[0],
            "last_file": self.files[-1],
            "first_time": self.times[0],
            "last_time": self.times[-1],
            "given": self.given,
            "present": present,
        }

    def begins_with(self, snapshot: Snapshot) -> bool:
        return snapshot.file == self.files[0] and digest_of(snapshot) == self.digests[0]


@dataclass(frozen=True)
class Machine:
    """`layout` names every channel in the files, and `rpm` is the speed that `fit` was given."""

    name: str
    unit: str | None
    layout: list[str]
    rpm: float | None
    detector: str
    settings: dict[str, str]
    baseline: Baseline
    channels: list[Channel]

    @property
    def monitors(self) -> list[Monitor]:
        return [channel.monitor for channel in self.channels]

    @property
    def conditions(self) -> Conditions:
        return self.channels[0].monitor.conditions

    @property
    def id(self) -> str:
        """The same for two fits of the same samples with the same settings."""
        numbers = [monitor.channel for monitor in self.monitors]
        facts = [self.name, self.settings, self.baseline.digests, numbers, repr(self.conditions)]
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:12]

    def open(
        self,
        path: str | Path,
        *,
        rate: float | None = None,
        rpm: float | None = None,
        manifest: str | Path | None = None,
    ) -> Recording:
        """Open recordings as the baseline was opened. Files that state no rate have its rate."""
        seconds = self.conditions.length / self.conditions.rate
        opened = partial(
            open_recording, path, rpm=rpm or self.rpm, manifest=manifest, seconds=seconds
        )
        try:
            return opened(rate=rate)
        except UnknownRate:
            return opened(rate=self.conditions.rate)

    def check(self, recording: Recording) -> None:
        """Refuse data of another rate, length, unit or channel layout."""
        require(len(recording), "the recording has no snapshots")
        found, own = (", ".join(names) for names in (recording.channels, self.layout))
        numbered = ", ".join(str(number + 1) for number in range(len(self.layout)))
        require(
            len(recording.channels) == len(self.layout)
            and (found.casefold() == own.casefold() or numbered in (found, own)),
            f"the channels are {found}, but the monitor's are {own}",
        )
        for monitor in self.monitors:
            monitor.check(recording)
        units = {plain_unit(unit) for unit in (recording.unit, self.unit) if unit}
        require(len(units) < 2, f"the unit is {recording.unit}, but the monitor's is {self.unit}")

    def without_earlier(self, recording: Recording) -> Recording:
        """Leave out what `fit` left out before the baseline, if the recording still holds it."""
        index = self.baseline.first - 1
        near_first = sorted(range(len(recording)), key=lambda each: abs(each - index))
        starts = (i for i in near_first if self.baseline.begins_with(recording.snapshots[i]))
        return recording[next(starts, 0) :] if index else recording

    def fork(self) -> Self:
        """A machine that goes on from here without moving this one."""
        return replace(
            self, channels=[replace(each, monitor=each.monitor.fork()) for each in self.channels]
        )

    def save(self, path: str | Path) -> None:
        """Write one file without pickle. It replaces an earlier monitor, and no other file."""
        require_ours(Path(path), monitor=True)
        storage.save(self, path)

    @classmethod
    def load(cls, path: str | Path, *, trusted: Iterable[str] = ()) -> Self:
        """`trusted` names plug-in classes, such as `my_module.MyDetector`."""
        return storage.load(path, cls, trusted=trusted)

    def __str__(self) -> str:
        lines = [self.name, wording.baseline(self.baseline.describe())]
        for each in self.channels:
            learned = f"learned by {self.detector}" if each.reference else "NOT LEARNED"
            lines += ["", f"{wording.channel_title(each.monitor.channel, each.name)}: {learned}"]
            lines += [wording.row("Note", note) for note in each.notes]
        return "\n".join(lines)
