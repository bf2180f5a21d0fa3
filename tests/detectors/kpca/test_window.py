import numpy as np
import pytest
from sklearn.decomposition import KernelPCA
from sklearn.metrics.pairwise import rbf_kernel

from incipient.detectors.kpca import eigen
from incipient.detectors.kpca.window import MovingWindow

POINTS = np.random.default_rng(0).normal(size=(700, 6)) * np.linspace(1.5, 0.5, 6)
PROBES = np.random.default_rng(1).normal(size=(50, 6))


@pytest.mark.parametrize("gamma", [0.01, None], ids=["gaussian", "linear"])
@pytest.mark.parametrize(("size", "step"), [(160, 1), (160, 37), (160, 200), (40, 3)])
def test_a_moved_window_equals_a_refit(gamma, size, step):
    count = 20 if gamma else 5
    window = MovingWindow(POINTS[:size], gamma)
    window.keep(count)
    for start in range(size, size + 200, step):
        window.admit(POINTS[start : start + step])
        window.refresh()
    latest = POINTS[start + step - size : start + step]
    refit = KernelPCA(count, kernel="rbf" if gamma else "linear", gamma=gamma).fit(latest)

    np.testing.assert_array_equal(np.sort(window.points, axis=0), np.sort(latest, axis=0))
    gram = rbf_kernel(window.points, gamma=gamma) if gamma else window.points @ window.points.T
    np.testing.assert_allclose(window.gram, gram, atol=1e-12)
    np.testing.assert_allclose(window.means, gram.mean(axis=1), atol=1e-12)
    np.testing.assert_allclose(window.values, refit.eigenvalues_, rtol=1e-3)
    t2 = np.sum(window.project(PROBES)[0] ** 2 / window.values, axis=1)
    expected = np.sum(refit.transform(PROBES) ** 2 / refit.eigenvalues_, axis=1)
    np.testing.assert_allclose(t2, expected, rtol=0.01)


def test_refreshes_start_from_the_last_eigenvectors_and_keep_them_orthonormal(monkeypatch):
    window = MovingWindow(POINTS[:160], 0.01)
    window.keep(20)
    monkeypatch.delattr(eigen, "solve")
    for point in POINTS[160:460]:
        window.admit(point[None])
        window.refresh()
    vectors = window.pairs.vectors
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(vectors.shape[1]), atol=1e-9)
    np.testing.assert_allclose(window.pairs.image, window.gram @ vectors, atol=1e-9)


def test_a_window_that_fills_with_one_point_still_scores():
    window = MovingWindow(POINTS[:160], 0.01)
    window.keep(20)
    for _ in range(12):
        window.admit(np.zeros((16, 6)))
        window.refresh()
    assert all(np.isfinite(part).all() for part in window.project(PROBES))
