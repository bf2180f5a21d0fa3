"""What the report remembers of one channel, in a space that does not grow with the run."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from incipient.assessment import (
    BASELINE,
    HEALTHY,
    STATES,
    STOPPED,
    UNREADABLE,
    WARNING,
    WATCH,
    Assessment,
    Verdict,
)
from incipient.diagnosis import detail
from incipient.recording import Samples
from incipient.report.evidence import BANDS, Excerpt, Figures

POINTS = 1024
LISTED = 50  # problems of each kind that are named; the rest are only counted
BY_SEVERITY = (UNREADABLE, STOPPED, BASELINE, HEALTHY, WATCH, WARNING)
COLUMNS = ("number", "severity", "score", "limit", "rms", "kurtosis", "velocity")
_EXCERPTS, _EXCERPT_SAMPLES = 8, 2**18


def excerpt_count(length: int) -> int:
    """How many snapshots are averaged for one envelope spectrum."""
    return min(_EXCERPTS, max(1, _EXCERPT_SAMPLES // length))


@dataclass(frozen=True)
class Reference:
    """The channel in its baseline: median figures, and the last few snapshots."""

    rms: float
    kurtosis: float
    velocity: float
    spectrum: Samples
    excerpts: list[Excerpt]

    @classmethod
    def of(cls, figures: list[Figures], excerpts: list[Excerpt]) -> "Reference":
        levels = np.median([(each.rms, each.kurtosis, each.velocity) for each in figures], axis=0)
        rms, kurtosis, velocity = levels.tolist()
        spectrum = np.median([each.spectrum for each in figures], axis=0)
        return cls(rms, kurtosis, velocity, spectrum, excerpts)


@dataclass
class History:
    """A long run is thinned to the worst snapshot of each `stride`, so no warning is hidden."""

    table: NDArray[np.float32] = field(
        default_factory=lambda: np.full((POINTS, len(COLUMNS) + BANDS), np.nan, np.float32)
    )
    stride: int = 1
    counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(STATES, 0))
    landmarks: dict[str, Verdict] = field(default_factory=dict)
    figures: Figures | None = None  # of the latest running snapshot
    latest: list[Excerpt] = field(default_factory=list)
    raised: list[Excerpt] = field(default_factory=list)  # up to the latest episode's first warning
    unreadable: list[Verdict] = field(default_factory=list)
    clipped: list[int] = field(default_factory=list)
    clipped_count: int = 0

    def add(self, verdict: Verdict, figures: Figures | None, excerpt: Excerpt | None) -> None:
        running = verdict.state not in (STOPPED, UNREADABLE)
        self._plot(verdict, figures if running else None)
        self.counts[verdict.state] += 1
        self.landmarks["latest"] = verdict
        if verdict.state == UNREADABLE and len(self.unreadable) < LISTED:
            self.unreadable.append(verdict)
        if not running or figures is None:
            return
        self.landmarks["running"], self.figures = verdict, figures
        self.clipped_count += figures.clipped
        if figures.clipped and len(self.clipped) < LISTED:
            self.clipped.append(verdict.number)
        if excerpt and verdict.state != BASELINE:
            self.latest = [*self.latest, excerpt][-excerpt_count(len(excerpt.samples)) :]
        if verdict.onset is not None:
            self._mark_episode(verdict, verdict.onset)

    @property
    def assessment(self) -> Assessment:
        """Of the landmarks alone, which give the whole run's state and episodes."""
        by_number = {verdict.number: verdict for verdict in self.landmarks.values()}
        return Assessment(tuple(by_number[number] for number in sorted(by_number)))

    @property
    def in_warning(self) -> bool:
        return "running" in self.landmarks and self.landmarks["running"].state == WARNING

    @property
    def points(self) -> NDArray[np.float32]:
        """A row for each stretch: `COLUMNS`, then the spectrum."""
        return self.table[: -(-sum(self.counts.values()) // self.stride)]

    def _mark_episode(self, verdict: Verdict, onset: int) -> None:
        if self.landmarks.setdefault(f"raised {onset}", verdict) is verdict:
            self.raised = [each for each in self.latest if each.number >= onset]
        self.landmarks.setdefault(f"detail {detail(verdict.diagnosis)} {onset}", verdict)
        self.landmarks[f"held {onset}"] = verdict

    def _plot(self, verdict: Verdict, figures: Figures | None) -> None:
        seen = sum(self.counts.values())
        if seen == POINTS * self.stride:
            pairs = zip(self.table[::2], self.table[1::2], strict=True)
            self.table[: POINTS // 2] = [max(pair, key=_badness) for pair in pairs]
            self.stride *= 2
        row = np.full(self.table.shape[1], np.nan, np.float32)
        row[:4] = verdict.number, BY_SEVERITY.index(verdict.state), verdict.score, verdict.limit
        if figures:
            row[4:7], row[7:] = (figures.rms, figures.kurtosis, figures.velocity), figures.spectrum
        index, within = divmod(seen, self.stride)
        if not within or _badness(row) > _badness(self.table[index]):
            self.table[index] = row


def _badness(row: NDArray[np.float32]) -> tuple[float, float]:
    return row[1], row[2]
