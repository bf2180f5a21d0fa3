"""Fitting a detector, and its alarm on snapshots that the detector never trained on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from incipient.alarm import CUSUM, TEXTBOOK, Alarm
from incipient.alarm.limits import MIN_SCORES
from incipient.recording import Conditions, Samples

_FOLDS = 4


def calibrate(detector: Any, alarm: Alarm, rows: Samples, conditions: Conditions) -> Any:
    """Fit the alarm in place, and return a fitted copy of the detector."""
    known = {"conditions": conditions} if has_fit_parameter(detector, "conditions") else {}

    def fitted(on: Samples) -> Any:
        return clone(detector).fit(on, **known)

    if alarm.rule == CUSUM:
        final = fitted(rows)
        alarm.fit_cells(final.evidence(rows[:1]).shape[1], final.level_cells)
    elif alarm.rule == TEXTBOOK:
        final = fitted(rows)
        alarm.fit(-final.score_samples(rows))
    elif alarm.cross_fit:
        scores, fold = np.empty(len(rows)), folds(len(rows), _FOLDS)
        for held_out in fold == np.arange(_FOLDS)[:, None]:
            scores[held_out] = -fitted(rows[~held_out]).score_samples(rows[held_out])
        final = fitted(rows)
        alarm.fit(scores)
    else:
        fold = folds(len(rows), min(_FOLDS, len(rows) // MIN_SCORES))
        held_out = fold == (fold.max() + 1) // 2
        final = fitted(rows[~held_out])
        alarm.fit(-final.score_samples(rows[held_out]))
    return final


def folds(count: int, parts: int) -> NDArray[np.int_]:
    """Each snapshot's fold: blocks, since neighbours are alike, spread through the baseline."""
    return np.arange(count) // max(1, count // 40) % parts
