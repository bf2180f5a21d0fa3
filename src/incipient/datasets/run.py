"""What a dataset gives: a recording, and labels that only the evaluation may see."""

from dataclasses import dataclass
from typing import Protocol

from incipient.recording import Recording


@dataclass(frozen=True)
class Labels:
    """Snapshot numbers from 1; None where a run has no such mark.

    The first `healthy` are the baseline. A warning up to `quiet_until` is false, and one after
    `warn_by` is late.
    """

    healthy: int
    quiet_until: int | None = None
    onset: int | None = None
    warn_by: int | None = None
    fault: str | None = None


@dataclass(frozen=True)
class Run:
    """One channel of one bearing's life."""

    name: str
    recording: Recording
    channel: int
    labels: Labels
    credit: str = ""


class Dataset(Protocol):
    """The `_target_` of a file in `conf/dataset`. Building one checks its settings, at once."""

    def fetch(self) -> None:
        """Download what is missing."""

    def load(self) -> Run:
        """Open the run, reading next to no samples."""
