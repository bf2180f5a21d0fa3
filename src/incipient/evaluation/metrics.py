"""One run's figures, under the same names for every detector."""

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

from incipient.assessment import STOPPED, UNREADABLE, Assessment
from incipient.datasets.run import Labels


def run_metrics(assessment: Assessment, labels: Labels) -> dict[str, float]:
    """Judge a whole run. A figure that needs a missing label or warning is left out.

    `auc` counts every running snapshot, as the DIDAD paper does, and `auc_held_out` those after
    the baseline. `lead_time` counts snapshots from the first warning that is not false to the last
    running one, and is 0 for a failure without such a warning.
    """
    running = [each for each in assessment.verdicts if each.state not in (STOPPED, UNREADABLE)]
    numbers = np.array([each.number for each in running])
    scores = np.array([each.score for each in running])
    later = numbers > labels.healthy
    raised = [episode.first_warning for episode in assessment.episodes]
    justified = [number for number in raised if number > (labels.quiet_until or 0)]

    metrics: dict[str, float | None] = {}
    if labels.onset is not None:
        damaged = numbers >= labels.onset
        metrics["auc"] = _auc(damaged, scores)
        metrics["auc_held_out"] = _auc(damaged[later], scores[later])
    metrics["onset"] = assessment.onset
    metrics["first_warning"] = assessment.first_warning
    if justified:
        metrics["lead_time"] = numbers[-1] - justified[0]
    elif labels.warn_by is not None:
        metrics["lead_time"] = 0
    if labels.quiet_until is not None:
        false = len(raised) - len(justified)
        quiet = np.count_nonzero(later & (numbers <= labels.quiet_until))
        in_time = labels.warn_by is None or any(number <= labels.warn_by for number in justified)
        metrics["false_warnings"] = false
        metrics["false_per_1000"] = 1000 * false / quiet if quiet else None
        metrics["right"] = in_time and not false
    return {name: float(value) for name, value in metrics.items() if value is not None}


def _auc(damaged: NDArray[np.bool_], scores: NDArray[np.float64]) -> float | None:
    """Only the order counts, so an infinite score is as good as a very large one."""
    if damaged.all() or not damaged.any():
        return None
    return roc_auc_score(damaged, np.unique(scores, return_inverse=True)[1])
