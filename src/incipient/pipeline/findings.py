"""A run's metrics and figures: those of every detector, and those that each paper adds."""

import sys
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from incipient.assessment import Assessment
from incipient.detectors.kpca import DeepADKPCA
from incipient.errors import IncipientError
from incipient.evaluation.metrics import run_metrics
from incipient.evaluation.points import point_metrics
from incipient.pipeline.cache import Cache
from incipient.pipeline.jobs import Job
from incipient.pipeline.settings import Settings
from incipient.report.figures import score_over_life, trends
from incipient.report.subspaces import subspace_chart

_INDICATORS: dict[str, Settings] = {
    "RMS": {"_target_": "incipient.transforms.indicators.RMS"},
    "Kurtosis": {"_target_": "incipient.transforms.indicators.Kurtosis"},
    "d1 RMS": {"_target_": "incipient.transforms.indicators.RMS", "band": 1},
    "d2 RMS": {"_target_": "incipient.transforms.indicators.RMS", "band": 2},
}


def findings(
    job: Job, cache: Cache, detector: Any, assessment: Assessment
) -> tuple[dict[str, float], dict[str, Figure]]:
    labels, title = cache.run.labels, f"{job.detector} on {cache.run.name}"
    metrics = run_metrics(assessment, labels)
    figures = {"score": score_over_life(assessment, title, labels.onset)}
    running = np.isfinite(assessment.scores)

    def rows(measured: Cache) -> Any:
        """A list of mapped rows, which reads only those that are used."""
        return [each.row if used else np.nan for each, used in zip(measured, running, strict=True)]

    if hasattr(detector, "output_scores"):
        s4 = [
            detector.output_scores(np.array([each.row]))[0, 3] if used else np.nan
            for each, used in zip(cache, running, strict=True)
        ]
        # S4 is a logarithm, so only on that scale are the indicators a fair comparison.
        curves = {"S4": np.array(s4)}
        for name, indicator in _INDICATORS.items():
            values = np.hstack(rows(Cache(job.config["dataset"], indicator)))
            curves[f"{name} (dB)"] = 20 * np.log10(values / np.nanmedian(values[: labels.healthy]))
        figures["s4"] = trends(curves, assessment, title, labels.onset)
    if isinstance(detector, DeepADKPCA):
        marks = {"quiet_until": labels.quiet_until, "onset": labels.onset}
        try:
            points = point_metrics(detector, rows(cache), healthy=labels.healthy, **marks)
        except IncipientError as reason:
            print(f"{job.name} has no figures by point: {reason}", file=sys.stderr)
        else:
            metrics |= points.metrics
            figures["subspaces"] = subspace_chart(points, title=title)
    return metrics, figures
