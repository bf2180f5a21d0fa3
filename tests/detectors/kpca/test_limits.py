import numpy as np
import pytest

from incipient.detectors.kpca import limits
from incipient.detectors.kpca.dynamic import augment, trailing_mean
from incipient.detectors.kpca.tree import SPE, T2, Band


def test_the_papers_limits_match_the_tables():
    spe = 3 * np.random.default_rng(0).chisquare(4, size=50_000)
    found = limits.paper(spe[:, None], [Band(0, 1, SPE, 5, 9)], 0.95)
    assert np.exp(found.level) == pytest.approx(3 * 9.488, rel=0.02)
    found = limits.paper(np.ones((25, 1)), [Band(0, 1, T2, 0, 5)], 0.95)
    assert np.exp(found.level) == pytest.approx(5 * 624 / (25 * 20) * 2.711, rel=1e-3)


@pytest.mark.parametrize("smoothing", [1, 32])
def test_calibrated_limits_hold_for_all_statistics_together(smoothing):
    logs = np.log(np.random.default_rng(0).chisquare([1, 2, 5, 20, 40], size=(60_000, 5)))
    found = limits.calibrated(logs[:16_000], 0.95, smoothing)
    assert 0.025 < np.mean(found.excess(trailing_mean(logs[16_000:], smoothing)) > 0) < 0.055


@pytest.mark.parametrize("length", [1, 2, 5, 32])
def test_a_trailing_mean_looks_only_back(length):
    values = np.random.default_rng(0).normal(size=(40, 2))
    expected = [values[end - length : end].mean(axis=0) for end in range(length, 41)]
    np.testing.assert_allclose(trailing_mean(values, length), expected)


def test_a_point_is_consecutive_samples_of_every_mode():
    modes = np.array([[1, 2, 3, 4, 5], [10, 20, 30, 40, 50]])
    assert augment(modes, 2).tolist() == [[1, 10, 2, 20], [3, 30, 4, 40]]
    assert augment(np.zeros((2, 4, 1024)), 3).shape == (2 * 341, 12)
