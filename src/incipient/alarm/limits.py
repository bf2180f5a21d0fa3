"""Limits from the scores of healthy snapshots."""

import numpy as np
from numpy.typing import NDArray
from scipy import special

Scores = NDArray[np.float64]

MIN_SCORES = 10


def textbook_limit(scores: Scores) -> float:
    return float(scores.mean() + 3 * scores.std())


def tail_limit(scores: Scores, rate: float) -> float:
    """The score that a healthy snapshot passes with probability `rate`.

    A baseline is too short for that quantile, so a normal tail is fitted to the upper half, by
    quantiles that a few knocks do not move. Student's t widens it where the scores are few.
    """
    scores = without_run_in(scores)
    centre, high = np.quantile(scores, [0.5, 0.9])
    spread = (high - centre) / special.ndtri(0.9)
    return float(centre - special.stdtrit(len(scores) - 1, rate) * spread)


def without_run_in(scores: Scores) -> Scores:
    """Drop a high start, up to half of the scores, which would widen the limit for good.

    The cut leaves the rest's mean with the least standard error (the MSER rule).
    """
    cuts = range(max(0, min(len(scores) // 2, len(scores) - MIN_SCORES)) + 1)
    cut = min(cuts, key=lambda cut: scores[cut:].var() / (len(scores) - cut))
    return scores[cut:] if cut and np.median(scores[:cut]) > np.median(scores[cut:]) else scores
