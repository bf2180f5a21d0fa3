import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import sqrtm
from sklearn.metrics.pairwise import rbf_kernel

from incipient.detectors.kpca import tree
from incipient.detectors.kpca.window import MovingWindow

POINTS = np.random.default_rng(0).normal(size=(140, 8)) * np.linspace(2, 0.3, 8)


def literal(train, test, depth, share=0.85):
    """Eqs. 9 to 13: a new PCA for every space, on explicit feature vectors."""
    variances, axes = np.linalg.eigh(train.T @ train / (len(train) - 1))
    variances, axes = variances[::-1], axes[:, ::-1]
    count = 1 + np.searchsorted(np.cumsum(variances), share * variances.sum())
    principal = axes[:, :count] @ axes[:, :count].T
    residual = np.eye(len(principal)) - principal
    if depth == 0:
        t2 = np.sum((test @ axes[:, :count]) ** 2 / variances[:count], axis=1)
        return [t2, np.sum((test @ residual) ** 2, axis=1)]
    parts = [literal(train @ part, test @ part, depth - 1) for part in (principal, residual)]
    return parts[0] + parts[1]


def statistics(train, test, gamma, depth):
    window = MovingWindow(train, gamma)
    bands = tree.cut(window.variances, depth, 0.85)
    window.keep(bands[-1].start)
    return tree.statistics(window, bands, test)


@pytest.mark.parametrize("depth", [0, 1, 2])
def test_bands_equal_the_literal_recursion(depth):
    # The rows of the kernel matrix's root are feature vectors for training and test points alike.
    features = sqrtm(rbf_kernel(POINTS, gamma=0.05)).real
    features -= features[:120].mean(axis=0)
    expected = np.column_stack(literal(features[:120], features[120:], depth))
    assert expected.shape == (20, 2 ** (depth + 1))
    found = statistics(POINTS[:120], POINTS[120:], 0.05, depth)
    np.testing.assert_allclose(found, expected, rtol=1e-6)


def test_a_linear_kernel_is_ordinary_pca():
    centred = POINTS - POINTS[:120].mean(axis=0)
    expected = np.column_stack(literal(centred[:120], centred[120:], 0))
    np.testing.assert_allclose(statistics(POINTS[:120], POINTS[120:], None, 0), expected)


@pytest.mark.parametrize("depth", [2, 6])
def test_single_precision_points_give_the_same_statistics(depth):
    train, test = POINTS[:120, :3], np.float32(POINTS[120:, :3])
    single, double = (statistics(train, each, 0.005, depth) for each in (test, test.astype(float)))
    np.testing.assert_allclose(single.mean(axis=0), double.mean(axis=0), rtol=1e-3)


def test_the_last_spe_never_fades_with_distance():
    far = POINTS[120] * np.array([[1], [3], [10], [1000]])
    spe = statistics(POINTS[:120], far, 0.01, 2)[:, -1]
    assert spe[0] < spe[1] < 1 <= spe[3]


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(st.lists(st.floats(1e-9, 1), min_size=1, max_size=40), st.integers(0, 6), st.floats(0.01, 1))
def test_bands_cover_any_spectrum_and_none_is_empty(variances, depth, share):
    bands = tree.cut(np.sort(variances)[::-1], depth, share)
    assert [band.start for band in bands] == [0] + [band.stop for band in bands[:-1]]
    assert all(band.start < band.stop for band in bands)
    assert (bands[-1].stop, bands[-1].kind) == (len(variances), tree.SPE)
