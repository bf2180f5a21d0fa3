"""What the public runs to failure share: a folder with a file a snapshot, and their labels."""

from dataclasses import replace
from pathlib import Path

from incipient.datasets.download import is_present
from incipient.datasets.run import Labels
from incipient.datasets.settings import require_whole
from incipient.errors import require
from incipient.readers import open_recording
from incipient.readers.source import MAX_SNAPSHOTS
from incipient.recording import Recording

_SHORTEST_BASELINE, _LONGEST_BASELINE = 25, 300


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
