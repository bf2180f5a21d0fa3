"""The tree of subspaces, as one spectrum cut into consecutive bands.

PCA of a principal part or of a residual finds the same eigenvectors again, so the paper's
recursion only ever chooses where to cut.
"""

from dataclasses import dataclass

import numpy as np

from incipient.detectors.kpca.eigen import Floats
from incipient.detectors.kpca.window import MovingWindow, Points

T2, SPE = "T2", "SPE"
_SMALLEST = 1e-12  # keeps logarithms finite


@dataclass(frozen=True)
class Band:
    """Components `start` to `stop`, which give the T2 or the SPE of subspace X(order, number)."""

    order: int
    number: int
    kind: str
    start: int
    stop: int


def cut(variances: Floats, depth: int, share: float) -> list[Band]:
    """Split `depth` times, then once more for T2 and SPE. The last band is always an SPE.

    A principal part is the fewest components that hold `share` of their parent's variance, and
    never all of them. A single component is a leaf with one statistic.
    """

    def split(order: int, number: int, start: int, stop: int) -> list[Band]:
        if stop - start == 1:
            return [Band(order, number, SPE if stop == len(variances) else T2, start, stop)]
        sums = np.cumsum(variances[start:stop])
        edge = min(start + int(np.searchsorted(sums, share * sums[-1])) + 1, stop - 1)
        if order == depth:
            return [Band(order, number, T2, start, edge), Band(order, number, SPE, edge, stop)]
        principal = split(order + 1, 2 * number - 1, start, edge)
        return principal + split(order + 1, 2 * number, edge, stop)

    return split(0, 1, 0, len(variances))


def statistics(window: MovingWindow, bands: list[Band], points: Points) -> Floats:
    """T2 or SPE, `(points, bands)`.

    The last band takes all that the others leave of a point's distance, and so also the part that
    lies outside the window's span. Without that part, SPE fades for far points.
    """
    scores, distances = window.project(points)
    weights = np.zeros((window.n_components, len(bands)), scores.dtype)
    for column, band in enumerate(bands[:-1]):
        own = slice(band.start, band.stop)
        weights[own, column] = 1 / window.variances[own] if band.kind == T2 else 1
    weights[:, -1] = -1
    values = (np.square(scores) @ weights).astype(np.float64)
    values[:, -1] += distances
    return np.maximum(values, _SMALLEST)
