"""Check, download, train and evaluate: what DVC's stages and Hydra's jobs both call."""

import json
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Self

from tqdm import tqdm

from incipient.assessment import Assessment, Verdict
from incipient.config import build, monitor_from
from incipient.datasets.run import Run
from incipient.errors import IncipientError, require
from incipient.monitor import Monitor
from incipient.pipeline.cache import Cache
from incipient.pipeline.jobs import Job
from incipient.pipeline.settings import Settings, flattened
from incipient.pipeline.tracking import Tracked
from incipient.storage import atomic

MONITOR_FILE = "monitor.incipient"
PLOT_FORMATS = ("png", "pdf", "svg")


@dataclass(frozen=True)
class Training:
    """A fitted monitor, the seconds that it took, and a network's curves by epoch."""

    monitor: Monitor
    fit_time: float
    history: dict[str, list[float]]

    def save(self, folder: Path) -> None:
        """A monitor that cannot be saved is left out, and said so."""
        write_json({"fit_time": self.fit_time, "history": self.history}, folder / "training.json")
        try:
            self.monitor.save(folder / MONITOR_FILE)
        except IncipientError as reason:
            (folder / MONITOR_FILE).unlink(missing_ok=True)
            print(f"No model is kept: {reason}", file=sys.stderr)

    @classmethod
    def load(cls, job: Job, folder: Path) -> Self:
        """Types that the user's own config names are trusted."""
        settings = flattened(job.config["detectors"])
        trusted = [value for key, value in settings.items() if key.endswith("._target_")]
        monitor = Monitor.load(folder / MONITOR_FILE, trusted=trusted)
        return cls(monitor, **json.loads((folder / "training.json").read_bytes()))


def check(job: Job) -> None:
    """Refuse impossible settings, touching no data."""
    chosen = job.config["plot_format"]
    require(chosen in PLOT_FORMATS, f"plot_format must be one of {PLOT_FORMATS}, not {chosen!r}")
    build(job.config["dataset"])
    monitor_from(job.config, job.detector)


def download(dataset: Settings) -> Run:
    """Fetch what is missing, and refuse a run whose baseline is too short."""
    source = build(dataset)
    source.fetch()
    run = source.load()
    healthy, count = run.labels.healthy, len(run.recording)
    require(healthy <= count, f"the baseline is {healthy} snapshots, but {run.name} has {count}")
    Monitor(lambda samples, _: samples, None).prepare(run.recording[:healthy], channel=run.channel)
    return run


def transform(job: Job) -> Cache:
    cache = Cache(job.config["dataset"], job.config["detectors"][job.detector]["transform"])
    cache.fill()
    return cache


def train(job: Job, cache: Cache) -> Training:
    run = cache.run
    monitor = monitor_from(job.config, job.detector)
    monitor.prepare(run.recording[: run.labels.healthy], channel=run.channel)
    baseline = list(islice(cache, run.labels.healthy))
    start = time.perf_counter()
    monitor.learn(baseline)
    seconds = time.perf_counter() - start
    curves = getattr(monitor.detector, "history_", {})
    return Training(monitor, seconds, {name: [*map(float, curves[name])] for name in curves})


def assess(monitor: Monitor, cache: Cache) -> Assessment:
    """The verdicts on the whole run, leaving the monitor as it was."""
    monitor, stream = monitor.fork(), iter(cache)

    def verdicts() -> Iterator[Verdict]:
        yield from monitor.follow(islice(stream, cache.run.labels.healthy), baseline=True)
        yield from monitor.follow(stream)

    count = len(cache.run.recording)
    return Assessment(tuple(tqdm(verdicts(), "score", count, leave=False, disable=None)))


def evaluate(
    job: Job, cache: Cache, training: Training, saved: Path, tracked: Tracked
) -> dict[str, float]:
    """Write scores, metrics and plots, and the monitor in `saved` as a model, to the run."""
    from incipient.pipeline.findings import findings
    from incipient.pipeline.model import log_model, verdict_table
    from incipient.report.figures import save

    start = time.perf_counter()
    assessment = assess(training.monitor, cache)
    times = {"fit_time": training.fit_time, "score_time": time.perf_counter() - start}
    metrics, figures = findings(job, cache, training.monitor.detector, assessment)
    metrics |= times

    folder = tracked.folder
    with atomic(folder / "scores.csv") as draft:
        verdict_table(assessment).to_csv(draft, index=False)
    write_json(metrics, folder / "metrics.json")
    for name, figure in figures.items():
        save(figure, folder / "plots" / f"{name}.{job.config['plot_format']}")
    if (saved / MONITOR_FILE).exists():
        log_model(saved / MONITOR_FILE, tracked)
    tracked.history(training.history)
    tracked.metrics(metrics)
    return metrics


def train_and_evaluate(job: Job, folder: Path, tracked: Tracked) -> dict[str, float]:
    """An experiment's job, unless it names another."""
    cache = transform(job)
    training = train(job, cache)
    training.save(folder)
    return evaluate(job, cache, training, folder, tracked)


def write_json(value: Any, path: Path) -> None:
    with atomic(path) as draft:
        draft.write_text(json.dumps(value, indent=2) + "\n")
