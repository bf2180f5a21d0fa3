"""Points in time: made from consecutive samples, sampled in stretches, and smoothed."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from incipient.detectors.kpca.eigen import Floats
from incipient.detectors.kpca.window import Points

_STRETCH = 256


def augment(modes: Points, window_length: int) -> Points:
    """`(..., modes, samples)` to `(points, window_length * modes)`, in time order.

    A point is `window_length` consecutive samples of every mode, and points do not overlap.
    """
    n_modes, n_samples = modes.shape[-2:]
    whole = modes[..., : n_samples - n_samples % window_length]
    return whole.swapaxes(-1, -2).reshape(-1, window_length * n_modes)


def stretches(points: Points) -> Points:
    """`(stretches, length, features)`. Neighbours are alike, so points are held out together."""
    length = int(np.clip(len(points) // 16, 1, _STRETCH))
    return points[: len(points) - len(points) % length].reshape(-1, length, points.shape[1])


def spread(count: int, most: int) -> NDArray[np.intp]:
    """At most `most` evenly spaced indices below `count`."""
    return np.linspace(0, count - 1, min(count, max(1, most))).round().astype(np.intp)


def trailing_mean(values: Floats, length: int) -> Floats:
    """Of each `length` consecutive rows, so there are `length - 1` fewer."""
    return uniform_filter1d(values, length, axis=0, origin=(length - 1) // 2)[length - 1 :]
