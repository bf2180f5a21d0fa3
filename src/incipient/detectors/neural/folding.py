"""Wavelet bands folded into the matrices that the networks read."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from incipient.detectors.base import Rows

HEIGHT = 128


def column_count(length: int) -> int:
    """Enough columns for every sample, and an even number, since the encoder pairs them."""
    return 2 * -(-length // (2 * HEIGHT))


def fold(rows: Rows, scales: NDArray[np.float64], bands: list[int], dtype: type) -> Tensor:
    """`(snapshots, bands, samples)` to `(chosen bands, snapshots, columns, HEIGHT)`, scaled.

    Samples run down one column after another, and zeros fill what is left.
    """
    count, _, length = rows.shape
    folded: Rows = np.zeros((len(bands), count, column_count(length) * HEIGHT), dtype)
    for target, band in zip(folded, bands, strict=True):
        np.divide(rows[:, band], scales[band], out=target[:, :length])
    return torch.from_numpy(folded).unflatten(2, (-1, HEIGHT))
