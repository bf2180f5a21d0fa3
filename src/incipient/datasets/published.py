"""What the public runs to failure share: a folder with a file a snapshot, and their labels."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar

from incipient.datasets.download import Download, data_folder, fetch_run, is_present
from incipient.datasets.run import Labels, Run
from incipient.datasets.settings import require_choice, require_whole
from incipient.errors import require
from incipient.readers import open_recording
from incipient.readers.source import MAX_SNAPSHOTS
from incipient.recording import Recording

_SHORTEST_BASELINE, _LONGEST_BASELINE = 25, 300


@dataclass(frozen=True)
class Rig:
    """`runs` gives each run's parent folder and rpm; `marks` are by run and channel."""

    name: str
    credit: str
    volumes: tuple[Download, ...]
    rate: float
    bearing: str
    runs: Mapping[str, tuple[str, float]]
    marks: Mapping[tuple[str, int], Labels]
    faults: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class RigRun:
    """A rig's run, by its name. Channel 1 is horizontal, and channel 2 vertical."""

    rig: ClassVar[Rig]

    run: str = "Bearing1_1"
    channel: int = 1
    healthy: int | None = None

    def __post_init__(self) -> None:
        require_choice("run", self.run, self.rig.runs)
        require_whole("channel", self.channel, 1, 2)
        check_baseline(self.healthy, self.rig.marks.get((self.run, self.channel)))

    def fetch(self) -> None:
        rig = self.rig
        paths = {run: f"{parent}/{run}" for run, (parent, _) in rig.runs.items()}
        fetch_run(paths[self.run], data_folder() / rig.name, rig.volumes, siblings=paths.values())

    def load(self) -> Run:
        rig, channel = self.rig, self.channel
        parent, rpm = rig.runs[self.run]
        folder = data_folder() / rig.name / parent / self.run
        recording = open_run(folder, rate=rig.rate, rpm=rpm, bearing=rig.bearing, channel=channel)
        marks = rig.marks.get((self.run, channel))
        labels = labelled(recording, marks, self.healthy, rig.faults.get(self.run))
        return Run(f"{rig.name}/{self.run}", recording, channel, labels, rig.credit)


def open_run(folder: Path, *, rate: float, rpm: float, bearing: str, channel: int) -> Recording:
    require(is_present(folder), f"{folder} is missing: download the dataset, or put a copy there")
    recording = open_recording(folder, rate=rate, rpm=rpm, bearing=bearing, unit="g")
    count = len(recording.channels)
    require(channel <= count, f"there is no channel {channel}: {folder} has {count}")
    return recording


def check_baseline(healthy: int | None, marks: Labels | None) -> None:
    """A chosen baseline must end before the damage may begin."""
    if healthy is not None:
        require_whole("healthy", healthy, 1, (marks and marks.quiet_until) or MAX_SNAPSHOTS)


def labelled(
    recording: Recording, marks: Labels | None, healthy: int | None, fault: str | None = None
) -> Labels:
    """A run's labels. One without `marks` takes its first fifth as the baseline, within bounds."""
    fifth = min(max(len(recording) // 5, _SHORTEST_BASELINE), _LONGEST_BASELINE)
    labels = marks or Labels(fifth)
    labels = replace(labels, healthy=healthy or labels.healthy, fault=fault)
    require_whole("healthy", labels.healthy, 1, len(recording) - 1)
    return labels
