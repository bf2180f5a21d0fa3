"""`experiment=benchmark`: a job for each detector, and their summary."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import pandas as pd
from omegaconf import OmegaConf
from tqdm import tqdm

from incipient.alarm import CUSUM, TEXTBOOK, Alarm
from incipient.config import monitor_from
from incipient.datasets.simulated import Simulated
from incipient.evaluation.benchmark import planted, tables
from incipient.evaluation.benchmark.suite import Findings, examine, follow_life, prepared
from incipient.evaluation.metrics import run_metrics
from incipient.pipeline.cache import Cache
from incipient.pipeline.jobs import Job, Outcome
from incipient.pipeline.settings import Settings
from incipient.pipeline.stages import download
from incipient.pipeline.tables import publish
from incipient.pipeline.tracking import Tracked
from incipient.report.benchmark import detection_curves, timelines
from incipient.report.figures import save

OURS, BLIND = "our alarm", "our alarm, rate only"
_MACHINES = 10  # among which the simulated healthy snapshots are shared


def job(job: Job, folder: Path, tracked: Tracked) -> Findings:
    """The three tests under each rule and, for the detectors studied closely, three more checks."""
    experiment, findings = job.config["experiment"], Findings()
    studied = job.detector in experiment["studied"]
    for dataset in tqdm(_datasets(job), job.detector, unit="run", leave=False, disable=None):
        cache = _cache(job, dataset)
        run, rig = cache.run, dataset["_target_"].rpartition(".")[2].lower()
        ours = prepared(monitor_from(job.config, job.detector), run)
        monitors = {OURS: ours}
        if studied or ours.alarm.rule != CUSUM:
            monitors[TEXTBOOK] = textbook = deepcopy(ours)
            textbook.alarm = Alarm(TEXTBOOK, persistence=3, release=1)
        columns = {"detector": job.detector, "run": run.name, "rig": rig}
        findings.add(examine(monitors, run, list(cache), experiment["seeds"]), **columns)
        if studied:
            blind = prepared(monitor_from(job.config, job.detector), run, blind=True)
            measured = [replace(blind.measure(each), rpm=None) for each in run.recording]
            findings.add(examine({BLIND: blind}, run, measured, experiment["seeds"]), **columns)

    for name, table in vars(findings).items():
        pd.DataFrame(table).to_csv(folder / f"{name}.csv", index=False)
    board = tables.scoreboard(findings).drop(columns="detector").set_index("rule")
    for rule, row in board.filter(regex="^(?!margin)").iterrows():
        prefix = {OURS: "", BLIND: "rate_only_"}.get(rule, f"{rule}_")
        tracked.metrics(row.add_prefix(prefix).to_dict())
    if studied:
        _leave_one_out(job, folder, experiment["studied"][job.detector])
        tracked.metrics(_false_warnings(job, folder, experiment["healthy_snapshots"]))
    return findings


def summary(outcomes: Sequence[Outcome], folder: Path, tracked: Tracked) -> None:
    findings = Findings()
    for outcome in outcomes:
        findings.add(outcome.result or Findings())
    if not findings.real:
        return
    real, suffix = pd.DataFrame(findings.real), outcomes[0].job.config["plot_format"]
    caption = (
        f"{real.run.nunique()} runs. Sensitivities are medians in dB, and lower is better; "
        "a margin is the median by which the first row is more sensitive."
    )
    publish(tables.scoreboard(findings), folder / "benchmark", caption)
    save(timelines(real), folder / f"timelines.{suffix}")
    if findings.planted:
        defects = pd.DataFrame(findings.planted).query("kind == @planted.SIMULATED")
        save(detection_curves(defects, planted.LEVELS), folder / f"detection.{suffix}")


def _datasets(job: Job) -> list[Settings]:
    """`experiment.runs=null` takes the one run that `dataset=` chooses."""
    return job.config["experiment"]["runs"] or [job.config["dataset"]]


def _cache(job: Job, dataset: Settings) -> Cache:
    download(dataset)
    cache = Cache(dataset, job.config["detectors"][job.detector]["transform"])
    cache.run = replace(cache.run, name=f"{cache.run.name} channel {cache.run.channel}")
    return cache


def _leave_one_out(job: Job, folder: Path, grids: dict[str, list[float]]) -> None:
    """Would each threshold, chosen without a run, have been right on it?"""
    trials = []
    for dataset in _datasets(job):
        cache = _cache(job, dataset)
        run, measurements = cache.run, list(cache)
        for setting, value in ((name, value) for name, grid in grids.items() for value in grid):
            config = OmegaConf.create(job.config)
            OmegaConf.update(config, f"detectors.{job.detector}.{setting}", value)
            monitor = prepared(monitor_from(config, job.detector), run)
            life, _ = follow_life(monitor, measurements[: run.labels.warn_by], run.labels.healthy)
            trials.append((setting, value, run.name, run_metrics(life, run.labels).get("right")))
    rows = []
    for setting, tried in pd.DataFrame(
        trials, columns=["setting", "value", "run", "right"]
    ).groupby("setting"):
        right = tried.pivot(index="run", columns="value", values="right").fillna(0)
        chosen = tables.leave_one_out(right)
        rows.append(
            {
                "setting": setting,
                "right at each value": ", ".join(f"{k:g}: {n:g}" for k, n in right.sum().items()),
                "chosen": ", ".join(f"{value:g}" for value in sorted(set(chosen))),
                "right when left out": sum(right.loc[run, value] for run, value in chosen.items()),
            }
        )
    publish(pd.DataFrame(rows), folder / "leave_one_out", f"{job.detector}: each run left out")


def _false_warnings(job: Job, folder: Path, snapshots: int) -> dict[str, float]:
    """Episodes on simulated machines that stay healthy."""
    each, episodes = snapshots // _MACHINES, 0
    for seed in tqdm(range(_MACHINES if each else 0), "healthy", leave=False, disable=None):
        run = Simulated(snapshots=100 + each, healthy=100, onset=None, seed=1000 + seed).load()
        monitor = monitor_from(job.config, job.detector).fit(run.recording[:100])
        episodes += len(monitor.assess(run.recording[100:]).episodes)
    metrics = {"healthy_snapshots": each * _MACHINES, "healthy_false_warnings": episodes}
    publish(pd.DataFrame([metrics]), folder / "healthy", f"{job.detector}: simulated, healthy")
    return dict(metrics)
