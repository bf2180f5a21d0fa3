from copy import deepcopy

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

from incipient.config import build_monitor
from incipient.datasets.ims import IMS
from incipient.datasets.simulated import Simulated
from incipient.detectors.kpca import DeepADKPCA
from incipient.errors import IncipientError
from incipient.monitor import Monitor

SMALL = {"n_reference": 96, "n_calibration": 2048}
FAMILY = {  # deep, adaptive, dynamic, Gaussian
    "deep_adkpca": (True, True, True, True),
    "deep_dkpca": (True, False, True, True),
    "deep_kpca": (True, False, False, True),
    "adkpca": (False, True, True, True),
    "dkpca": (False, False, True, True),
    "kpca": (False, False, False, True),
    "deep_pca": (True, False, False, False),
}


def noise(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def flagged(detector, X):
    return np.mean(detector.predict(X) == -1)


@parametrize_with_checks(
    [DeepADKPCA(), DeepADKPCA(kernel="linear", limits="paper", adaptive=False)]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_in_a_pipeline_it_sees_a_broken_correlation():
    def ring(count, radius, seed):
        angle = np.random.default_rng(seed).uniform(0, 2 * np.pi, count)
        circle = radius * np.column_stack([np.cos(angle), np.sin(angle)])
        return np.exp(circle + 0.03 * noise(count, 2, seed=seed))

    pipeline = make_pipeline(FunctionTransformer(np.log), DeepADKPCA(width=1, **SMALL))
    pipeline.fit(ring(4000, 1, seed=0))
    assert 0.03 < flagged(pipeline, ring(4000, 1, seed=1)) < 0.065
    assert flagged(pipeline, ring(200, 0.3, seed=2)) == 1


@pytest.mark.parametrize("name", FAMILY)
def test_each_member_is_what_its_name_says_and_sees_faults_of_any_size(name):
    detector = build_monitor(name, SMALL).detector
    traits = (detector.depth > 0, hasattr(detector, "partial_fit"), detector.window_length > 1)
    assert (*traits, detector.kernel == "gaussian") == FAMILY[name]
    detector.fit(np.float32(noise(15, 4, 600)))
    later = np.float32(noise(10, 4, 600, seed=1))
    healthy = detector.score_samples(later)
    for gain in (1.3, 10, 1000, 1e14):
        assert detector.score_samples(gain * later).max() < min(0, healthy.min())


@pytest.mark.parametrize("limits", ["calibrated", "paper"])
@pytest.mark.parametrize("depth", [0, 2, 6])
def test_points_1000_times_the_baseline_alarm(limits, depth):
    detector = DeepADKPCA(limits=limits, depth=depth, **SMALL).fit(noise(1000, 6))
    assert flagged(detector, 1000 * noise(200, 6, seed=1)) == 1


@pytest.mark.parametrize("kernel", ["gaussian", "linear"])
@pytest.mark.parametrize("live", [1, 3])
def test_padded_modes_and_a_deep_tree_give_finite_scores(kernel, live):
    rows = noise(8, 4, 200) * (np.arange(4) < live)[:, None]
    detector = DeepADKPCA(kernel=kernel, depth=6, window_length=1, **SMALL).fit(rows)
    assert np.isfinite(detector.score_samples(rows)).all()
    assert flagged(detector, noise(3, 4, 200, seed=1)) == 1


def test_scores_do_not_depend_on_the_unit_or_on_other_rows():
    rows = np.float32(noise(12, 4, 300))
    detector = DeepADKPCA(**SMALL).fit(rows[:8])
    scores = detector.score_samples(rows)
    assert detector.score_samples(rows[[9]]) == scores[9]
    tiny = rows * np.float32(2.0**-40)
    np.testing.assert_allclose(detector.fit(tiny[:8]).score_samples(tiny), scores, atol=1e-3)


@pytest.mark.parametrize(
    "setting",
    ["depth=-1", "depth=2.5", "window_length=0", "n_reference=100000", "kernel=rbf", "width=wide"],
)
def test_an_impossible_setting_is_named_at_once(setting):
    with pytest.raises(IncipientError, match=setting.partition("=")[0] + " must be"):
        build_monitor("deep_adkpca", [setting])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (noise(2, 4, 100), "2 snapshots"),
        (noise(9, 4, 2), "window_length is 3"),
        (noise(3, 2, 4, 100), "expected"),
        (np.ones((50, 3)), "does not vary"),
    ],
)
def test_a_useless_baseline_is_refused(rows, message):
    with pytest.raises(IncipientError, match=message):
        DeepADKPCA().fit(rows)


def test_a_monitor_saved_or_copied_mid_stream_goes_on_the_same(tmp_path):
    recording = (
        Simulated(snapshots=60, healthy=20, onset=50, length=512, onset_db=6).load().recording
    )
    monitor = build_monitor("deep_adkpca", {**SMALL, "refresh_every": 20}).fit(recording[:20])
    learned = monitor.detector.window_.points.copy()
    later = [monitor.measure(snapshot) for snapshot in recording[20:]]
    list(monitor.follow(later[:11]))
    assert not np.array_equal(monitor.detector.window_.points, learned)
    monitor.save(tmp_path / "monitor")
    twins = [Monitor.load(tmp_path / "monitor"), deepcopy(monitor)]
    expected = list(monitor.follow(later[11:]))
    assert expected[-1].state == "warning"
    assert [list(twin.follow(later[11:])) for twin in twins] == [expected, expected]


def test_the_ims_onset_stands_out(real_data):
    recording = IMS().load().recording
    monitor = build_monitor("deep_adkpca").fit(recording[:300:10])
    scores = monitor.assess(recording[524:540]).scores
    assert scores[:8].max() < scores[8:].min()
