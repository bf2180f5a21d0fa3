"""Deep ADKPCA beside scikit-learn's `KernelPCA` and PyOD's `KPCA`, on simulated vibration."""

from copy import deepcopy
from functools import partial

import numpy as np
from pyod.models.kpca import KPCA
from sklearn.decomposition import KernelPCA
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import KernelCenterer
from timing import Comparison, timed

from incipient.datasets.simulated import Simulated
from incipient.detectors.kpca import DeepADKPCA, tree
from incipient.detectors.kpca.dynamic import augment
from incipient.transforms.modes import EmpiricalModes

STEPS = 100


def compare() -> list[Comparison]:
    recording = Simulated().load().recording[:12]
    modes = np.stack([EmpiricalModes()(each.read()[0], recording.conditions) for each in recording])
    baseline, later = (augment(half, 3).astype(float) for half in np.split(modes, 2))
    return [moving_window(baseline, later), fit_and_score(baseline, later)]


def moving_window(baseline, later) -> Comparison:
    """Each point replaces the oldest, the model is refreshed, and the next point is scored."""
    detector = DeepADKPCA().fit(baseline)
    start, stream = detector.window_, detector.points(later[: STEPS + 1])
    history, size = np.vstack([start.points, stream]), len(start.points)
    windows = [history[step : step + size] for step in range(1, STEPS + 1)]

    def ours():
        window, found = deepcopy(start), []
        for step in range(STEPS):
            window.admit(stream[[step]])
            window.refresh()
            found.append(tree.statistics(window, detector.bands_, stream[[step + 1]])[0])
        return np.array(found)

    def refits(solver):
        model = KernelPCA(start.n_components, kernel="rbf", gamma=start.gamma, eigen_solver=solver)
        return [
            (model.fit(window).transform([point])[0], model.eigenvalues_)
            for window, point in zip(windows, stream[1:], strict=True)
        ]

    our_time, found = timed(ours, repeats=3)
    # Whichever solver is faster here; the statistics made from its scores are not timed.
    trials = [timed(partial(refits, solver), repeats=3) for solver in ("dense", "arpack")]
    their_time, fits = min(trials, key=lambda trial: trial[0])
    expected = [
        _statistics(detector, window, point, *fit)
        for window, point, fit in zip(windows, stream[1:], fits, strict=True)
    ]
    return Comparison(
        f"Deep ADKPCA's moving window: {STEPS} refreshes of {size} points",
        "refitting scikit-learn's KernelPCA",
        our_time,
        their_time,
        target=5,
        agreement=_agreement("T2 and SPE", found, np.array(expected), within=0.01),
    )


def fit_and_score(baseline, later) -> Comparison:
    """Both learn from the same reference points, score the held-out ones, then the later ones."""

    def ours():
        detector = DeepADKPCA(adaptive=False).fit(baseline)
        detector.score_samples(later)
        return detector

    our_time, detector = timed(ours)
    window, points = detector.window_, detector.points(later)

    def theirs():
        model = KPCA(n_components=window.n_components, gamma=window.gamma).fit(window.points)
        model.decision_function(detector.held_out_)
        return model.decision_function(points)

    their_time, expected = timed(theirs)
    return Comparison(
        f"Deep ADKPCA's fit and scoring of {len(later):,} points, all subspaces",
        "PyOD's KPCA",
        our_time,
        their_time,
        target=2,
        agreement=_agreement("last SPE", detector.statistics(points)[:, -1], expected, within=1e-6),
    )


def _statistics(detector, window, point, scores, eigenvalues):
    gamma = detector.window_.gamma
    centring = KernelCenterer().fit(rbf_kernel(window, gamma=gamma))
    distance = 1 - 2 * rbf_kernel([point], window, gamma=gamma).mean() + centring.K_fit_all_
    terms = {tree.SPE: scores**2, tree.T2: scores**2 / eigenvalues * (len(window) - 1)}
    sums = [terms[band.kind][band.start : band.stop].sum() for band in detector.bands_[:-1]]
    return [*sums, distance - np.sum(scores**2)]


def _agreement(what, found, expected, *, within) -> str:
    error = np.abs(found / expected - 1).max()
    if not error <= within:
        raise AssertionError(f"{what} differ by {error:.2g}, over {within:g}")
    return f"{what} differ by at most {100 * error:.2g}%"
