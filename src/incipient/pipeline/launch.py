"""Jobs under way: each in its own MLflow run, and none brought down by another's failure."""

import json
import os
import shlex
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from hydra._internal.callbacks import Callbacks
from hydra.core.global_hydra import GlobalHydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.plugins import Plugins
from hydra.types import HydraContext
from omegaconf import DictConfig

from incipient.config import build
from incipient.errors import IncipientError
from incipient.pipeline import stages
from incipient.pipeline.jobs import Job, Outcome
from incipient.pipeline.summary import who_warned_when
from incipient.pipeline.tracking import JOBS, Store


def run_in_turn(jobs: Sequence[Job], folder: Path) -> None:
    """A plain run: each detector in this process, then the table."""
    jobs, _ = _checked(jobs, all_or_none=True)
    store = Store.open()
    outcomes = [_attempt(job, folder / job.detector, store) for job in jobs]
    if metrics := {each.job.detector: each.result for each in outcomes if each.error is None}:
        who_warned_when(metrics, jobs[0].run, folder, folder / "*" / "plots")
    _raise_failures(outcomes)


def run_sweep(jobs: Sequence[Job], master: DictConfig, arguments: Sequence[str]) -> None:
    """One parent run, a child for each job on the launcher that `master` names, and a summary."""
    folder, summarise = Path(master.hydra.sweep.dir), _function(master.experiment.summary)
    jobs, refused = _checked(jobs, all_or_none=False)
    store, runs = Store.open(), {job.run for job in jobs}
    name = master.experiment.name + (f" on {jobs[0].run}" if runs == {jobs[0].run} - {""} else "")
    with store.track(name, folder) as parent:
        parent.params({"command": shlex.join(["incipient", "run", *arguments])})
        for number, each in enumerate(refused, len(jobs)):
            _say(f"{each.job.name} is left out: {each.error}")
            place = folder / JOBS / str(number)
            with suppress(IncipientError), store.track_job(each.job, place, parent.run_id):
                raise IncipientError(each.error)
        _say(f"{name}: {len(jobs)} job{'s' * (len(jobs) > 1)}")
        outcomes = _launch(jobs, master, partial(_task, jobs, store, parent.run_id)) + refused
        summarise(outcomes, folder, parent)
        print(f"Tables and plots: {folder}\nCompare runs: incipient ui")
        _raise_failures(outcomes)


def _checked(jobs: Sequence[Job], *, all_or_none: bool) -> tuple[list[Job], list[Outcome]]:
    """The jobs that can start, and the others. Every setting is checked before any download."""
    names: dict[str, str] = {}

    def settled(job: Job) -> Job:
        _function(job.config["experiment"]["job"])
        stages.check(job)
        return job

    def supplied(job: Job) -> Job:
        if _function(job.config["experiment"]["job"]) is not stages.train_and_evaluate:
            return job  # it finds its own data
        if (key := json.dumps(job.config["dataset"])) not in names:
            names[key] = stages.download(job.config["dataset"]).name
        return replace(job, run=names[key])

    refused = []
    for step in (settled, supplied):
        passed = []
        for job in jobs:
            try:
                passed.append(step(job))
            except IncipientError as error:
                if all_or_none:
                    raise
                refused.append(Outcome(job, error=str(error)))
        if not (jobs := passed):
            raise IncipientError(refused[0].error)
    return passed, refused


def _launch(jobs: Sequence[Job], master: DictConfig, task: Callable[..., Any]) -> list[Outcome]:
    if len(jobs) == 1 and "n_jobs" in master.hydra.launcher:
        master.hydra.launcher.n_jobs = 1  # no process to start, and every core for the one job
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    context = HydraContext(GlobalHydra.instance().config_loader(), Callbacks(master))
    launcher = Plugins.instance().instantiate_launcher(context, task, master)
    try:
        returns = launcher.launch([job.overrides for job in jobs], initial_job_idx=0)
    except BrokenExecutor as error:
        raise IncipientError(
            "a worker was killed, perhaps for memory: lower hydra.launcher.n_jobs. "
            "MLflow has the jobs that finished"
        ) from error
    return [each.return_value for each in returns]


def _task(jobs: Sequence[Job], store: Store, parent: str, _: DictConfig) -> Outcome:
    hydra = HydraConfig.get()
    return _attempt(jobs[hydra.job.num], Path(hydra.runtime.output_dir), store, parent)


def _attempt(job: Job, folder: Path, store: Store, parent: str | None = None) -> Outcome:
    start = time.perf_counter()
    try:
        with store.track_job(job, folder, parent) as tracked:
            result = _function(job.config["experiment"]["job"])(job, folder, tracked)
    except Exception as error:
        line = " ".join(str(error).split())
        if not isinstance(error, IncipientError):
            line = f"{type(error).__name__}: {line} (see {folder / 'error.txt'})"
        _say(f"{job.name}: failed: {line}")
        return Outcome(job, error=line)
    _say(f"{job.name}: done in {time.perf_counter() - start:.0f} s")
    return Outcome(job, result)


def _raise_failures(outcomes: Sequence[Outcome]) -> None:
    if failed := [each for each in outcomes if each.error is not None]:
        first = f"{failed[0].job.name}: {failed[0].error}"
        raise IncipientError(f"{len(failed)} of {len(outcomes)} jobs failed; {first}")


def _function(path: str) -> Callable[..., Any]:
    return build({"_target_": path, "_partial_": True}).func


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
