import numpy as np
import pytest

from incipient.assessment import Assessment, Verdict
from incipient.datasets.run import Labels
from incipient.evaluation.metrics import run_metrics

LABELS = Labels(healthy=20, quiet_until=60, onset=61, warn_by=70)


def assessment(warnings=(), scores=None, stopped=(99, 100)):
    """100 snapshots; each warning is raised two after its onset, and lasts three."""
    scores = np.arange(100.0) if scores is None else scores
    onsets = {raised + step: raised - 2 for raised in warnings for step in range(3)}

    def verdict(number):
        if number in stopped:
            return Verdict(number, "stopped")
        state = "baseline" if number <= 20 else "warning" if number in onsets else "healthy"
        return Verdict(number, state, scores[number - 1], 1.0, onsets.get(number))

    return Assessment(tuple(map(verdict, range(1, 101))))


def test_a_timely_warning():
    assert run_metrics(assessment([65]), LABELS) == {
        "auc": 1,
        "auc_held_out": 1,
        "onset": 63,
        "first_warning": 65,
        "lead_time": 33,
        "false_warnings": 0,
        "false_per_1000": 0,
        "right": 1,
    }


def test_auc_is_the_share_of_pairs_in_order():
    scores = np.random.default_rng(0).integers(0, 9, 100) + 2.0 * (np.arange(100) >= 60)
    scores[90] = np.inf
    metrics = run_metrics(assessment(scores=scores), LABELS)
    for name, first in [("auc", 0), ("auc_held_out", 20)]:
        bad, good = scores[60:98, None], scores[first:60]
        assert metrics[name] == pytest.approx(np.mean((bad > good) + (bad == good) / 2))


@pytest.mark.parametrize(
    ("warnings", "right"), [([60], 0), ([61], 1), ([70], 1), ([71], 0), ([], 0), ([40, 65], 0)]
)
def test_right_means_after_the_quiet_stretch_and_in_time(warnings, right):
    assert run_metrics(assessment(warnings), LABELS)["right"] == right


def test_a_false_warning_earns_no_lead_time():
    metrics = run_metrics(assessment([30, 40, 65]), LABELS)
    assert (metrics["false_warnings"], metrics["false_per_1000"]) == (2, 50)
    assert (metrics["first_warning"], metrics["lead_time"]) == (30, 33)
    assert run_metrics(assessment([30]), LABELS)["lead_time"] == 0


@pytest.mark.parametrize(("warnings", "right"), [([], 1), ([90], 1), ([50], 0)])
def test_a_bearing_that_did_not_fail_is_judged_on_its_quiet_stretch(warnings, right):
    assert run_metrics(assessment(warnings), Labels(20, quiet_until=60))["right"] == right


def test_figures_without_their_label_are_left_out():
    assert run_metrics(assessment(), Labels(20)) == {}
    assert set(run_metrics(assessment([65]), Labels(20))) == {"onset", "first_warning", "lead_time"}
    assert "auc" not in run_metrics(assessment(), Labels(20, onset=500))
