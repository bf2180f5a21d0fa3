import numpy as np
import pytest

from incipient.config import build_monitor
from incipient.datasets.cwru import CWRU
from incipient.detectors.kpca import DeepADKPCA
from incipient.errors import IncipientError
from incipient.evaluation.points import point_metrics

DETECTOR = DeepADKPCA(n_reference=96)
ENDINGS = ("", "_unsmoothed", "_paper")


@pytest.fixture
def rows():
    return np.random.default_rng(0).normal(size=(40, 2, 600)).astype(np.float32)


def test_a_fault_that_starts_at_a_known_point(rows):
    rows[36, :, 150:] *= 50
    rows[37:] *= 50
    result = point_metrics(DETECTOR, rows, healthy=21, quiet_until=34, onset=37)
    metrics = result.metrics
    assert np.unique(result.snapshots).tolist() == [*range(22, 35), *range(37, 41)]
    assert result.snapshots[result.first_faulty - 1 :][:2].tolist() == [34, 37]
    assert metrics["point_delay_unsmoothed"] <= 50 <= metrics["point_delay"] < 60
    assert metrics["point_detection_rate"] == (800 - metrics["point_delay"]) / 800
    assert metrics["point_false_alarm_rate"] < 0.08
    assert 0.03 < metrics["point_false_alarm_rate_unsmoothed"] < 0.07
    assert metrics["point_false_alarm_rate_paper"] > 0.2


def test_later_snapshots_never_shape_the_limits(rows):
    rows[21:] *= 2
    result = point_metrics(DETECTOR, rows, healthy=21, quiet_until=40, onset=None)
    assert result.metrics["point_false_alarm_rate"] == 1


@pytest.mark.parametrize(
    ("quiet_until", "onset", "names"),
    [
        (30, None, ["false_alarm_rate"]),
        (None, None, []),
        (None, 22, ["detection_rate", "delay"]),
        (None, 30, ["false_alarm_rate", "detection_rate", "delay"]),
    ],
)
def test_metrics_that_the_labels_do_not_allow_are_left_out(rows, quiet_until, onset, names):
    rows[[3, 12, 25]] = np.nan
    result = point_metrics(DETECTOR, rows, healthy=21, quiet_until=quiet_until, onset=onset)
    assert set(result.metrics) == {f"point_{name}{ending}" for name in names for ending in ENDINGS}
    assert 26 not in result.snapshots


@pytest.mark.parametrize(
    ("healthy", "onset", "message"),
    [(6, 30, "too short"), (40, None, "no snapshot follows"), (21, 10, "onset")],
)
def test_impossible_stretches_are_refused(rows, healthy, onset, message):
    with pytest.raises(IncipientError, match=message):
        point_metrics(DETECTOR, rows, healthy=healthy, quiet_until=None, onset=onset)


@pytest.mark.parametrize(("fault", "papers_rate"), [(130, 0.9243), (118, 0.8571)])
def test_cwru_faults_are_detected_as_in_the_paper_at_few_false_alarms(
    real_data, fault, papers_rate
):
    run, monitor = CWRU(fault=fault, rate=12_000).load(), build_monitor("deep_adkpca")
    labels = run.labels
    monitor.prepare(run.recording[: labels.healthy])
    rows = np.stack([monitor.measure(each).row for each in run.recording[: labels.onset + 31]])
    metrics = point_metrics(
        monitor.detector,
        rows,
        healthy=labels.healthy,
        quiet_until=labels.quiet_until,
        onset=labels.onset,
    ).metrics
    assert metrics["point_detection_rate"] >= papers_rate
    assert metrics["point_false_alarm_rate"] <= 0.05
