"""A machine followed through its snapshots: the one path of `analyze`, `score` and `watch`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from math import log10
from typing import Self

from incipient.assessment import UNREADABLE, WARNING, Verdict
from incipient.monitoring.machine import Channel, Machine
from incipient.monitoring.observation import Observation, Reading, batch_size
from incipient.recording import Snapshot
from incipient.report.history import History


def time_text(snapshot: Snapshot) -> str | None:
    return snapshot.time.isoformat() if snapshot.time else None


@dataclass
class Session:
    """`places` holds the file and time of every snapshot so far, by its number.

    `leads` counts for each channel the snapshots in which it had the strongest of several warnings.
    """

    machine: Machine
    histories: list[History]
    leads: list[int]
    awaited: dict[str, int]  # the digests of baseline snapshots that have not come yet
    without_speed: int = 0
    places: dict[int, tuple[str, str | None]] = field(default_factory=dict)

    @classmethod
    def start(cls, machine: Machine) -> Self:
        return cls(
            machine=machine.fork(),
            histories=[History() for _ in machine.channels],
            leads=[0] * len(machine.channels),
            awaited=dict(Counter(machine.baseline.digests)),
        )

    def judge(self, observations: Iterable[Observation]) -> Iterator[list[Verdict]]:
        """Each snapshot's verdicts, one for each channel."""
        size = batch_size(self.machine.monitors)
        for baseline, stream in groupby(observations, self._is_baseline):
            while batch := list(islice(stream, size)):
                columns = [
                    _follow(channel, [each.readings[index] for each in batch], baseline)
                    for index, channel in enumerate(self.machine.channels)
                ]
                for observation, *verdicts in zip(batch, *columns, strict=True):
                    self._record(observation, verdicts)
                    yield verdicts

    def strength(self, index: int) -> float:
        """A channel's latest evidence in dB over its baseline; without a diagnosis, its RMS."""
        history, reference = self.histories[index], self.machine.channels[index].reference
        if diagnosis := history.landmarks["running"].diagnosis:
            return diagnosis.strength
        assert history.figures and reference
        return 20 * log10(history.figures.rms / reference.rms)

    def _is_baseline(self, observation: Observation) -> bool:
        """A second copy of a baseline snapshot is judged like any other."""
        if not self.awaited.get(observation.digest):
            return False
        self.awaited[observation.digest] -= 1
        if not self.awaited[observation.digest]:
            del self.awaited[observation.digest]
        return True

    def _record(self, observation: Observation, verdicts: Sequence[Verdict]) -> None:
        snapshot = observation.snapshot
        self.places[snapshot.number] = snapshot.file, time_text(snapshot)
        self.without_speed += snapshot.rpm is None
        for history, verdict, each in zip(
            self.histories, verdicts, observation.readings, strict=True
        ):
            history.add(verdict, each.figures, each.excerpt)
        warning = [index for index, verdict in enumerate(verdicts) if verdict.state == WARNING]
        if len(warning) > 1:
            self.leads[max(warning, key=self.strength)] += 1
        elif not any(history.in_warning for history in self.histories):
            self.leads = [0] * len(self.leads)


def _follow(channel: Channel, readings: Sequence[Reading], baseline: bool) -> list[Verdict]:
    measurements = [each.measurement for each in readings]
    if channel.reference:
        return list(channel.monitor.follow(measurements, baseline=baseline))
    return [
        Verdict(each.number, UNREADABLE, problem=each.problem or "no baseline to judge it by")
        for each in measurements
    ]
