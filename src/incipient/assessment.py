"""A monitor's verdict on each snapshot, and the warning episodes that they form."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import nan

import numpy as np
from numpy.typing import NDArray

from incipient.diagnosis import Diagnosis, detail

BASELINE, HEALTHY, WATCH, WARNING, STOPPED, UNREADABLE = STATES = (
    "baseline",
    "healthy",
    "watch",
    "warning",
    "stopped",
    "unreadable",
)


@dataclass(frozen=True)
class Verdict:
    """A higher score is worse. In a warning, `onset` is where its evidence began."""

    number: int
    state: str
    score: float = nan
    limit: float = nan
    onset: int | None = None
    diagnosis: Diagnosis | None = None
    problem: str | None = None


@dataclass(frozen=True)
class Episode:
    """A warning from the snapshot that raised it to the `last` that held it."""

    onset: int
    first_warning: int
    last: int
    diagnosis: Diagnosis | None = None

    @property
    def fault(self) -> str | None:
        return self.diagnosis.part if self.diagnosis else None


@dataclass(frozen=True)
class Assessment:
    """One channel's verdicts, in order."""

    verdicts: tuple[Verdict, ...]

    @property
    def states(self) -> list[str]:
        return [verdict.state for verdict in self.verdicts]

    @property
    def scores(self) -> NDArray[np.float64]:
        return np.array([verdict.score for verdict in self.verdicts])

    @property
    def state(self) -> str:
        """The bearing's condition when it was last seen running."""
        seen = (state for state in reversed(self.states) if state not in (STOPPED, UNREADABLE))
        return next(seen, self.verdicts[-1].state if self.verdicts else UNREADABLE)

    @cached_property
    def episodes(self) -> list[Episode]:
        """Each keeps the first of its most telling diagnoses: late damage spreads to all parts."""
        episodes: dict[int, Episode] = {}
        for verdict in self.verdicts:
            if verdict.onset is not None:
                new = Episode(verdict.onset, verdict.number, verdict.number)
                episode = episodes.get(verdict.onset, new)
                diagnosis = max(episode.diagnosis, verdict.diagnosis, key=detail)
                episodes[verdict.onset] = replace(episode, last=verdict.number, diagnosis=diagnosis)
        return list(episodes.values())

    @property
    def first_warning(self) -> int | None:
        return self.episodes[0].first_warning if self.episodes else None

    @property
    def onset(self) -> int | None:
        return self.episodes[0].onset if self.episodes else None

    @property
    def fault(self) -> str | None:
        return next((episode.fault for episode in self.episodes if episode.fault), None)
