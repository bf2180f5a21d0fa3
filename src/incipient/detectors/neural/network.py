"""The convolutional encoder, and what an estimator asks of a network."""

from math import prod

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, leaky_relu_

# Each layer's kernel and stride, as (samples down a column, columns across).
KERNELS = ((32, 1), (1, 2), (1, 1))
CHUNK = 64  # snapshots that pass through a network at once outside training
SHIFT = 7  # samples; odd, so that successive shifts never meet the stride at the same phase


class Layer(nn.Module):
    """Convolution, batch normalisation and LeakyReLU on `(snapshots, columns, rows, channels)`.

    The stride equals the kernel, so the samples down a column can pass for channels. With channels
    last in memory, a CPU is much faster at that than at `Conv2d` on the plain matrix.
    """

    def __init__(self, inputs: int, outputs: int, kernel: tuple[int, int], affine: bool) -> None:
        super().__init__()
        self.kernel = kernel
        # A row of weights for each output is a kernel with its channels last.
        self.convolution = nn.Linear(inputs * prod(kernel), outputs, bias=False)
        self.norm = nn.BatchNorm1d(outputs, affine=affine)

    def forward(self, maps: Tensor) -> Tensor:
        (count, columns, rows, _), (down, across) = maps.shape, self.kernel
        patches = maps.reshape(count, columns, rows // down, -1).movedim(3, 1)
        kernels = self.convolution.weight.unflatten(1, (across, 1, -1)).movedim(3, 1)
        maps = conv2d(patches, kernels, stride=(across, 1)).movedim(1, 3)
        return leaky_relu_(self.norm(maps.flatten(0, 2))).view(maps.shape)


class Encoder(nn.Module):
    """Three layers and a global average: `(snapshots, columns, rows)` to `(snapshots, width)`.

    With so wide a stride the features vary with where a snapshot happens to start, enough to hide
    early damage. Outside training they are therefore averaged over `shifts` starting points.
    """

    def __init__(self, width: int, shifts: int, affine: bool = True) -> None:
        super().__init__()
        shapes = zip((1, width, width), KERNELS, strict=True)
        self.layers = nn.Sequential(*(Layer(size, width, each, affine) for size, each in shapes))
        self.shifts = shifts

    def forward(self, matrices: Tensor) -> Tensor:
        views = [matrices]
        if not self.training:
            views += [matrices.flatten(1).roll(SHIFT * n, 1) for n in range(1, self.shifts)]
        maps = (self.layers(view.view(*matrices.shape, 1)) for view in views)
        return torch.stack([each.mean(dim=(1, 2)) for each in maps]).mean(dim=0)


class Network(nn.Module):
    """`forward` takes `(bands, snapshots, columns, rows)` to `(snapshots, outputs, features)`."""

    def score(self, matrices: Tensor) -> Tensor:
        """A value per snapshot; higher is worse."""
        raise NotImplementedError

    def prepare(self, baseline: Tensor) -> None:
        """Take from the baseline what training needs."""
        self._calibrate(baseline)

    def settle(self, baseline: Tensor) -> None:
        """Take from the baseline what scoring needs beside the trained weights."""
        self._calibrate(baseline)

    @torch.no_grad()
    def outputs(self, matrices: Tensor) -> Tensor:
        """`forward` for any number of snapshots, in eval mode."""
        self.eval()
        return torch.cat([self(chunk) for chunk in matrices.split(CHUNK, dim=1)])

    def _calibrate(self, baseline: Tensor) -> None:
        """Normalise by the whole baseline, not by the last few batches, which a pool skews."""
        parts = -(-baseline.shape[1] // CHUNK)
        # Interleaved, so that each part spans the baseline's drift.
        torch.optim.swa_utils.update_bn([[baseline[:, i::parts]] for i in range(parts)], self)


def spread(outputs: Tensor) -> Tensor:
    """For each output, the features' RMS deviation between snapshots: zero on collapse."""
    return outputs.var(dim=0, correction=0).mean(dim=-1).sqrt()
