"""The moving window, and the two ways in which it goes wrong."""

import numpy as np
import pytest

from incipient.detectors.kpca import DeepADKPCA, control_chart

SMALL = {"n_reference": 128, "n_calibration": 2048, "refresh_every": 64}
UNGUARDED = {"limits": "paper", "pause_above": 1}


def noise(count, seed):
    return np.random.default_rng(seed).normal(size=(count, 6)) * np.linspace(1, 2, 6)


def fitted(**settings):
    return DeepADKPCA(**SMALL | settings).fit(noise(4096, seed=0))


def flagged(detector, X):
    return np.mean(detector.predict(X) == -1)


def test_the_window_follows_a_slow_shift_that_a_fixed_one_flags():
    shift = np.linspace(0, 3, 8000)[:, None] * np.eye(6)[0]
    probes = noise(2000, seed=2) + shift[-1]
    assert flagged(fitted(), probes) > 0.3
    assert flagged(fitted().partial_fit(noise(8000, seed=1) + shift), probes) < 0.06


def test_a_slowly_growing_fault_is_not_learned_as_normal():
    gain = np.linspace(1, 1.6, 8000)[:, None]
    stream, probes = noise(8000, seed=1) * gain, noise(2000, seed=2) * gain[-1]
    fixed = flagged(fitted(), probes)
    assert fixed > 0.4
    assert flagged(fitted().partial_fit(stream), probes) > 0.9 * fixed
    # Limits that are taken from the window grow with the fault.
    naive = fitted(depth=0, confidence=0.999, **UNGUARDED)
    assert flagged(naive, probes) > 0.15
    assert flagged(naive.partial_fit(stream), probes) < 0.05


def test_false_alarms_do_not_creep_up_on_a_long_healthy_stream():
    stream, probes = noise(12_000, seed=1), noise(4000, seed=2)
    detector = fitted().partial_fit(stream)
    assert np.isin(detector.window_.points, detector.points(stream[-600:])).all()
    assert flagged(detector, probes) < 0.065
    # Limits that are taken from calm points alone close in on them.
    naive = fitted(**UNGUARDED)
    before = flagged(naive, probes)
    assert flagged(naive.partial_fit(stream), probes) > 1.5 * before


def test_a_point_in_alarm_never_enters():
    detector, points = fitted(refresh_every=128), noise(100, seed=1)
    points[::20] *= 30
    calm = points[detector.predict(points) == 1]
    assert 80 < len(calm) <= 95
    np.testing.assert_array_equal(
        detector.partial_fit(points).window_.waiting, detector.points(calm)
    )


def test_the_calm_points_of_a_fault_do_not_enter():
    detector, fault = fitted(refresh_every=128), 1.6 * noise(3000, seed=1)
    assert np.sum(detector.predict(fault) == 1) > 1000
    before = detector.window_.points.copy()
    np.testing.assert_array_equal(detector.partial_fit(fault).window_.points, before)


@pytest.mark.parametrize("refresh_every", [1, 16])
def test_many_points_at_once_equal_one_at_a_time(refresh_every):
    together, apart = (fitted(refresh_every=refresh_every, n_calibration=512) for _ in range(2))
    stream = noise(70, seed=1)
    together.partial_fit(stream)
    for point in stream:
        apart.partial_fit(point[None])
    assert together.window_.oldest > 0
    np.testing.assert_array_equal(together.window_.points, apart.window_.points)
    np.testing.assert_allclose(together.score_samples(stream), apart.score_samples(stream))


def test_a_chart_leaves_the_detector_alone_and_never_looks_ahead():
    detector, stream = fitted(), noise(900, seed=1)
    scores = detector.score_samples(stream)
    whole, start = control_chart(detector, stream), control_chart(detector, stream[:500])
    np.testing.assert_array_equal(detector.score_samples(stream), scores)
    assert len(np.unique(whole.limits[31:, 0])) > 5
    assert whole.judged.tolist() == [False] * 31 + [True] * 869
    np.testing.assert_allclose(whole.statistics[:500], start.statistics)
    np.testing.assert_allclose(whole.limits[:500], start.limits)
