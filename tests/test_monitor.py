from dataclasses import replace

import numpy as np
import pytest

from incipient.config import build_monitor
from incipient.datasets.simulated import Simulated
from incipient.detectors.indicator import Indicator
from incipient.errors import IncipientError
from incipient.monitor import Monitor
from incipient.recording import Recording
from incipient.transforms.indicators import RMS

HEALTHY, ONSET = 40, 61
DETECTORS = ["fault_lines", "rms", "envelope_cusum", "mahalanobis", "isolation_forest", "lof"]


@pytest.fixture(scope="module")
def recording():
    run = Simulated(snapshots=90, healthy=HEALTHY, onset=ONSET, length=4096, onset_db=-6).load()
    return run.recording


def noise(*levels, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(len(levels), 1024)) * np.array(levels)[:, None]


def states(samples, detector="rms", healthy=30, **options):
    recording = Recording.from_array(samples, rate=10_000, **options)
    return build_monitor(detector).fit(recording[:healthy]).assess(recording[healthy:]).states


@pytest.mark.parametrize("detector", DETECTORS)
def test_one_at_a_time_saved_in_between_gives_the_batchs_verdicts(detector, recording, tmp_path):
    monitor = build_monitor(detector).fit(recording[:HEALTHY])
    batch = monitor.assess(recording[HEALTHY:])
    assert batch.first_warning >= ONSET

    verdicts = []
    for snapshot in recording[HEALTHY:]:
        verdicts += monitor.follow([monitor.measure(snapshot)])
        if snapshot.number == ONSET:
            monitor.save(tmp_path / "monitor")
            monitor = Monitor.load(tmp_path / "monitor")
    assert [each.score for each in verdicts] == pytest.approx(batch.scores)
    assert [replace(each, score=0) for each in verdicts] == [
        replace(each, score=0) for each in batch.verdicts
    ]


def test_assessing_changes_nothing_and_looks_at_no_later_snapshot(recording):
    monitor = build_monitor().fit(recording[:HEALTHY])
    whole = monitor.assess(recording, healthy=HEALTHY)
    assert whole.states[:HEALTHY] == ["baseline"] * HEALTHY
    assert monitor.assess(recording[:70], healthy=HEALTHY).verdicts == whole.verdicts[:70]


def test_a_stopped_machine_neither_trains_nor_warns_nor_clears():
    baseline = [1] * 10 + [0.01] * 30 + [1] * 20
    found = states(noise(*baseline, 1, 0.01, 1, 2, 2, 2, *[0.01] * 20, 1), healthy=60)
    assert found[:6] == ["healthy", "stopped", "healthy", "watch", "watch", "warning"]
    assert found[6:] == ["stopped"] * 20 + ["warning"]


def test_a_slower_machine_is_not_a_stopped_one():
    samples = noise(*[1] * 30, 0.1, 0.1, 1)
    assert states(samples, rpm=[3000] * 30 + [3000, 900, 0]) == ["stopped", "healthy", "stopped"]


@pytest.mark.parametrize("detector", ["rms", "fault_lines"])
def test_a_higher_level_is_a_warning_only_at_a_speed_that_the_baseline_saw(detector):
    samples = noise(*[1] * 30, *[3] * 20)
    assert states(samples, detector, rpm=[1500] * 30 + [2100] * 20)[2:] == ["watch"] * 18
    assert states(samples, detector, rpm=[1500] * 30 + [1510] * 20)[2:] == ["warning"] * 18


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e30])
def test_a_bad_snapshot_is_marked_and_the_rest_go_on(value):
    samples = noise(*[1] * 34)
    samples[[5, 31], 7], samples[32] = value, 4.0
    assert states(samples) == ["healthy", "unreadable", "unreadable", "healthy"]


def test_the_limit_comes_from_snapshots_that_were_not_trained_on():
    class Memoriser(Indicator):
        def fit(self, X):
            self.seen_ = X.copy()
            return self

        def score_samples(self, X):
            return -np.abs(X - self.seen_.T).min(axis=1)

    recording = Recording.from_array(noise(*[1] * 300), rate=10_000)
    monitor = Monitor(RMS(), Memoriser()).fit(recording[:200])
    assert len(monitor.detector.seen_) == 150
    assert monitor.assess(recording[200:]).states.count("healthy") > 85


@pytest.mark.parametrize(
    ("levels", "says"),
    [
        ([1] * 19, "19 snapshots"),
        ([1] * 15 + [0] * 9, "readable"),
        ([1] * 15 + [0.01] * 9, "running"),
    ],
)
def test_too_short_a_baseline_is_refused(levels, says):
    with pytest.raises(IncipientError, match=says):
        states(noise(*levels))


def test_another_rate_is_refused(recording):
    monitor = build_monitor("rms").fit(recording[:HEALTHY])
    with pytest.raises(IncipientError, match="12000 Hz"):
        monitor.assess(replace(recording, rate=12_000))


@pytest.mark.parametrize("target", ["pyod.models.knn.KNN", "sklearn.svm.OneClassSVM"])
def test_any_outlier_detector_plugs_in_by_config(target, recording):
    monitor = build_monitor("outlier", [f"estimator._target_={target}"]).fit(recording[:HEALTHY])
    scores = monitor.assess(recording[HEALTHY:]).scores
    assert scores[-10:].min() > scores[: ONSET - HEALTHY - 1].max()


@pytest.mark.parametrize(
    ("estimator", "rate", "deaf"),
    [
        ("svm.OneClassSVM", 1e-2, False),
        ("svm.OneClassSVM", 1e-8, True),
        ("neighbors.KernelDensity", 1e-8, False),
    ],
)
def test_a_detector_whose_scores_cannot_reach_the_limit_says_so(estimator, rate, deaf, recording):
    settings = {"estimator._target_": f"sklearn.{estimator}", "alarm.false_alarm_rate": rate}
    monitor = build_monitor("outlier", settings).fit(recording[:HEALTHY])
    assert (not monitor.assess(recording[HEALTHY:]).episodes) == deaf
    assert any("cannot warn" in note for note in monitor.notes) == deaf


def test_an_episode_without_a_part_keeps_its_first_evidence(recording):
    unknown = replace(recording, bearing=None)
    assessment = build_monitor("fault_lines").fit(unknown[:HEALTHY]).assess(unknown[HEALTHY:])
    first, *_, last = (each.diagnosis for each in assessment.verdicts if each.diagnosis)
    assert first.part is None and first.strength < last.strength
    assert assessment.episodes[0].diagnosis == first
