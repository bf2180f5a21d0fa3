"""Which figures a run gets, and the values that they show."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from incipient.assessment import Assessment
from incipient.monitor import Monitor
from incipient.pipeline.cache import Cache
from incipient.pipeline.jobs import Job
from incipient.report import figures

_INDICATORS = {
    "RMS": {"_target_": "incipient.transforms.indicators.RMS"},
    "Kurtosis": {"_target_": "incipient.transforms.indicators.Kurtosis"},
    "RMS of d1": {"_target_": "incipient.transforms.indicators.RMS", "band": 1},
    "RMS of d2": {"_target_": "incipient.transforms.indicators.RMS", "band": 2},
}


def draw_plots(
    job: Job, cache: Cache, monitor: Monitor, assessment: Assessment, folder: Path
) -> None:
    title, onset = f"{job.detector} on {cache.run.name}", cache.run.labels.onset
    drawn = {"score": figures.score_over_life(assessment, title, onset)}
    if hasattr(monitor.detector, "output_scores"):
        curves = {"S4": _s4(monitor, cache)}
        for name, indicator in _INDICATORS.items():
            measured = Cache(job.config["dataset"], indicator)
            curves[name] = np.array([np.nan if m.row is None else m.row[0] for m in measured])
        running = np.isfinite(assessment.scores)
        curves = {name: np.where(running, values, np.nan) for name, values in curves.items()}
        drawn["s4"] = figures.trends(curves, assessment, title, onset)
    for name, figure in drawn.items():
        figures.save(figure, folder / f"{name}.{job.config['plot_format']}")


def _s4(monitor: Monitor, cache: Cache) -> NDArray[np.float64]:
    score = monitor.detector.output_scores
    return np.array([np.nan if m.row is None else score(np.array([m.row]))[0, 3] for m in cache])
