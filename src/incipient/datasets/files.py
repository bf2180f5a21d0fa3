"""The user's own recordings, as a dataset."""

from dataclasses import dataclass
from pathlib import Path

from incipient.bearings import Bearing
from incipient.datasets.run import Labels, Run
from incipient.datasets.settings import require_whole
from incipient.errors import require
from incipient.readers import channel_numbers, open_recording
from incipient.readers.opening import check_options
from incipient.readers.source import MAX_SNAPSHOTS

DEFAULT_BASELINE, SHORTEST_BASELINE = 100, 20


def default_baseline(snapshots: int) -> int:
    """A fixed first count, or a third of a short recording."""
    return min(DEFAULT_BASELINE, max(SHORTEST_BASELINE, snapshots // 3))


@dataclass(frozen=True)
class Files:
    """A folder or a file, as `open_recording` reads it. A known `onset` adds AUC and delay."""

    path: str | None = None
    rate: float | None = None
    rpm: float | None = None
    bearing: str | None = None
    channel: int | str = 1
    healthy: int | None = None
    onset: int | None = None
    manifest: str | None = None
    seconds: float | None = None
    unit: str | None = None

    def __post_init__(self) -> None:
        require(self.path is not None, "name your folder or file with dataset.path=PATH")
        require(self._path.exists(), f"dataset.path {self._path} does not exist")
        check_options(rate=self.rate, rpm=self.rpm, seconds=self.seconds)
        if self.bearing is not None:
            Bearing.parse(self.bearing)
        if self.healthy is not None:
            require_whole("healthy", self.healthy, 1, MAX_SNAPSHOTS)
        if self.onset is not None:
            require_whole("onset", self.onset, (self.healthy or 1) + 1, MAX_SNAPSHOTS)

    def fetch(self) -> None:
        """There is nothing to download."""

    def load(self) -> Run:
        recording = open_recording(
            self._path,
            rate=self.rate,
            rpm=self.rpm,
            bearing=self.bearing,
            unit=self.unit,
            manifest=self.manifest,
            seconds=self.seconds,
        )
        (channel,) = channel_numbers(recording, [self.channel])
        count = len(recording)
        healthy = self.healthy or default_baseline(count)
        require(
            healthy < count,
            f"{self._path} has {count} snapshots, which leaves none after a baseline of {healthy}",
        )
        labels = Labels(healthy)
        if self.onset is not None:
            require_whole("onset", self.onset, healthy + 1, count)
            labels = Labels(healthy, self.onset - 1, self.onset, count)
        return Run(self._path.resolve().name, recording, channel, labels)

    @property
    def _path(self) -> Path:
        return Path(str(self.path)).expanduser()
