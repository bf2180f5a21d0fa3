"""The three tests on one run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from incipient.assessment import Assessment
from incipient.datasets.run import Run
from incipient.evaluation.benchmark import harmless, planted
from incipient.evaluation.benchmark.stretch import Stretch
from incipient.evaluation.metrics import run_metrics
from incipient.monitor import Monitor
from incipient.transforms.measurement import Measurement

Table = list[dict[str, Any]]


@dataclass
class Findings:
    """A table for each test, whose rows name their `run` and their alarm's `rule`."""

    real: Table = field(default_factory=list)
    planted: Table = field(default_factory=list)
    harmless: Table = field(default_factory=list)

    def add(self, other: "Findings", **columns: str) -> None:
        for name, table in vars(other).items():
            getattr(self, name).extend(columns | row for row in table)


def examine(
    monitors: Mapping[str, Monitor],
    run: Run,
    measurements: Sequence[Measurement],
    seeds: Sequence[int],
) -> Findings:
    """`monitors` are prepared, differ only in their alarms, and are keyed by the rule's name."""
    short, long = (Stretch.last_quiet(run, test.SNAPSHOTS) for test in (planted, harmless))
    findings, at_short, at_long = Findings(), {}, {}
    for rule, monitor in monitors.items():
        life, (at_long[rule], at_short[rule]) = follow_life(
            monitor, measurements, run.labels.healthy, pauses=(long.start, short.start)
        )
        spans = [(episode.first_warning, episode.last) for episode in life.episodes]
        facts = {"rule": rule, "fault": life.fault, "warnings": spans, "length": len(measurements)}
        marks = {"quiet_until": run.labels.quiet_until, "warn_by": run.labels.warn_by}
        findings.real.append(facts | marks | run_metrics(life, run.labels))

    defects = list(planted.simulated_defects(run.name, short, seeds))
    if run.labels.warn_by:
        defects.append(planted.late_life_defect(run, life, len(short.samples)))
    for defect in defects:
        findings.planted += planted.sensitivities(at_short, short, defect)
    findings.harmless += harmless.warnings(at_long, long)
    return findings


def follow_life(
    monitor: Monitor, measurements: Sequence[Measurement], healthy: int, pauses: Sequence[int] = ()
) -> tuple[Assessment, list[Monitor]]:
    """Learn and follow a whole run; also the monitor as it stood after each of `pauses`."""
    monitor.learn(measurements[:healthy])
    verdicts, paused = list(monitor.follow(measurements[:healthy], baseline=True)), []
    for pause in pauses:
        verdicts += monitor.follow(measurements[len(verdicts) : pause])
        paused.append(monitor.fork())
    verdicts += monitor.follow(measurements[len(verdicts) :])
    return Assessment(tuple(verdicts)), paused


def prepared(monitor: Monitor, run: Run, *, blind: bool = False) -> Monitor:
    """A `blind` monitor is told the sample rate alone."""
    baseline = run.recording[: run.labels.healthy]
    if blind:
        snapshots = tuple(replace(snapshot, rpm=None) for snapshot in baseline)
        baseline = replace(baseline, snapshots=snapshots, bearing=None)
    return monitor.prepare(baseline, channel=run.channel)
