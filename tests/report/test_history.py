import numpy as np
import pytest

from incipient.assessment import Assessment, Verdict
from incipient.diagnosis import Diagnosis
from incipient.report.evidence import BANDS, Figures
from incipient.report.history import BY_SEVERITY, POINTS, History

FIGURES = Figures(1, 3, np.nan, np.zeros(BANDS, np.float32), clipped=False)


def history_of(verdicts):
    history = History()
    for verdict in verdicts:
        history.add(verdict, FIGURES, None)
    return history


@pytest.mark.parametrize("seed", range(20))
def test_the_landmarks_give_the_whole_runs_state_and_episodes(seed):
    rng, verdicts, onset = np.random.default_rng(seed), [], None
    for number in range(1, 80):
        state = rng.choice(["healthy", "watch", "stopped", "unreadable", *["warning"] * 9])
        onset = None if state in ("healthy", "watch") else onset or number
        part = rng.choice([None] * 6 + ["cage", "outer race"])
        diagnosis = Diagnosis((0, 1), number, part, 100.0 if part or rng.random() < 0.3 else None)
        extra = {"onset": onset, "diagnosis": diagnosis} if state == "warning" else {}
        verdicts.append(Verdict(number, state, 1.0, 1.0, **extra))
    kept, whole = history_of(verdicts).assessment, Assessment(tuple(verdicts))
    assert (kept.state, kept.episodes, kept.fault) == (whole.state, whole.episodes, whole.fault)


def test_thinning_a_long_run_hides_no_warning_and_no_peak():
    scores = np.random.default_rng(0).uniform(size=5 * POINTS + 3).astype(np.float32)
    lone = {7, 2049, len(scores)}
    history = history_of(
        Verdict(number, "warning" if number in lone else "healthy", score, 2.0)
        for number, score in enumerate(scores.tolist(), 1)
    )
    numbers, severities, kept = history.points[:, :3].T
    assert POINTS / 2 < len(numbers) <= POINTS
    assert set(numbers[severities == BY_SEVERITY.index("warning")]) == lone
    assert kept[1:200].tolist() == scores[8:1600].reshape(-1, 8).max(axis=1).tolist()
