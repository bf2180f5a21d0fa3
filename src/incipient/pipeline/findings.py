"""A run's metrics and figures: those of every detector, and those that each paper adds."""

import sys
from itertools import compress, islice
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from incipient.assessment import Assessment
from incipient.detectors.kpca import DeepADKPCA
from incipient.errors import IncipientError
from incipient.evaluation.metrics import run_metrics
from incipient.evaluation.points import point_metrics
from incipient.pipeline.cache import Cache
from incipient.pipeline.jobs import Job
from incipient.recording import Conditions, Samples
from incipient.report.figures import score_over_life, trends
from incipient.report.subspaces import subspace_chart
from incipient.transforms.indicators import RMS, Kurtosis
from incipient.transforms.measurement import Transform

_INDICATORS: dict[str, Transform] = {
    "RMS": RMS(),
    "Kurtosis": Kurtosis(),
    "d1 RMS": RMS(band=1),
    "d2 RMS": RMS(band=2),
}
_BATCH = 32


class Indicators:
    """All four as one transform, so that the files are read once."""

    def __call__(self, samples: Samples, conditions: Conditions) -> Samples:
        return np.concatenate([each(samples, conditions) for each in _INDICATORS.values()])


def findings(
    job: Job, cache: Cache, detector: Any, assessment: Assessment
) -> tuple[dict[str, float], dict[str, Figure]]:
    labels, title = cache.run.labels, f"{job.detector} on {cache.run.name}"
    metrics = run_metrics(assessment, labels)
    figures = {"score": score_over_life(assessment, title, labels.onset)}
    running = np.isfinite(assessment.scores)
    if hasattr(detector, "output_scores"):
        curves = _s4_and_indicators(job, cache, detector, running)
        figures["s4"] = trends(curves, assessment, title, labels.onset)
    if isinstance(detector, DeepADKPCA):
        # Rows are mapped, so only the few that the experiment picks are read.
        rows: Any = [each.row if on else np.nan for each, on in zip(cache, running, strict=True)]
        marks = {"quiet_until": labels.quiet_until, "onset": labels.onset}
        try:
            points = point_metrics(detector, rows, healthy=labels.healthy, **marks)
        except IncipientError as reason:
            print(f"{job.name} has no figures by point: {reason}", file=sys.stderr)
        else:
            metrics |= points.metrics
            figures["subspaces"] = subspace_chart(points, title=title)
    return metrics, figures


def _s4_and_indicators(
    job: Job, cache: Cache, detector: Any, running: NDArray[np.bool_]
) -> dict[str, NDArray[np.float64]]:
    """S4 is a logarithm, so the indicators are given in dB over the baseline: a fair comparison."""
    rows, s4 = (each.row for each in compress(cache, running)), []
    while batch := list(islice(rows, _BATCH)):
        s4.extend(detector.output_scores(np.array(batch))[:, 3])
    measured = Cache(job.config["dataset"], {"_target_": f"{__name__}.Indicators"})
    values = np.array([each.row for each in compress(measured, running)])
    baseline = np.median(values[: running[: cache.run.labels.healthy].sum()], axis=0)
    curves = np.full((len(running), 1 + len(_INDICATORS)), np.nan)
    curves[running] = np.column_stack([s4, 20 * np.log10(values / baseline)])
    return dict(zip(["S4", *(f"{name} (dB)" for name in _INDICATORS)], curves.T, strict=True))
