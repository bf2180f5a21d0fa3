"""A generator that mirrors the shared encoder, and that encoder as the discriminator."""

from math import prod

import torch
from torch import Tensor, nn

from incipient.detectors.neural.folding import HEIGHT
from incipient.detectors.neural.network import KERNELS, Encoder, Network

LATENT_SIZE = 16
_SEARCH_STEP = 0.5  # at first; it shrinks to nothing. A latent vector's usual length is 4


class Generator(nn.Module):
    """A dense layer and two transposed convolutions: latent vectors to matrices.

    The last layer is linear, since vibration has no bounds for a tanh to fit.
    """

    def __init__(self, width: int, columns: int) -> None:
        super().__init__()
        (self.down, _), (_, self.across) = KERNELS[:2]
        self.grid = (columns // self.across, HEIGHT // self.down)
        self.dense = nn.Linear(LATENT_SIZE, prod(self.grid) * width, bias=False)
        self.first = nn.Sequential(
            nn.BatchNorm1d(width), nn.ReLU(True), nn.Linear(width, self.across * width, bias=False)
        )
        self.second = nn.Sequential(
            nn.BatchNorm1d(width), nn.ReLU(True), nn.Linear(width, self.down)
        )
        # So that the first fakes are about as loud as the scaled baseline.
        nn.init.kaiming_normal_(self.second[-1].weight)
        self.width = width

    def forward(self, latent: Tensor) -> Tensor:
        coarse = self.first(self.dense(latent).view(-1, self.width))
        fine = coarse.view(-1, self.grid[1], self.across, self.width).transpose(1, 2)
        return self.second(fine.reshape(-1, self.width)).view(len(latent), -1, HEIGHT)


class GAN(Network):
    """`forward` gives the discriminator's features, and `score` its log-odds of a fake."""

    usual_score: Tensor

    def __init__(self, width: int, shifts: int, columns: int) -> None:
        super().__init__()
        self.generator = Generator(width, columns)
        self.discriminator = nn.Sequential(Encoder(width, shifts), nn.Linear(width, 1))
        self.register_buffer("usual_score", torch.zeros(()))

    def forward(self, matrices: Tensor) -> Tensor:
        return self.discriminator[0](matrices[0]).unsqueeze(1)

    def settle(self, baseline: Tensor) -> None:
        """Keeps the normalisation that training saw, which includes the fakes."""
        self.usual_score = self.discriminator[1](self.outputs(baseline)).mean().detach()

    def score(self, matrices: Tensor) -> Tensor:
        return self.discriminator(matrices[0])[:, 0]

    def mismatch(self, matrices: Tensor, steps: int, feature_weight: float) -> Tensor:
        """AnoGAN's score: how unlike a snapshot is the closest fake that a latent search finds.

        Every search starts at zero and follows its own gradient's direction, so it depends on
        neither chance nor the other snapshots.
        """
        features = self(matrices)
        latent = matrices.new_zeros(matrices.shape[1], LATENT_SIZE)
        best = matrices.new_full((len(latent),), torch.inf)
        for left in range(steps, -1, -1):
            with torch.set_grad_enabled(left > 0):
                fakes = self.generator(latent.requires_grad_()).unsqueeze(0)
                residual = (fakes - matrices).abs().mean(dim=(0, 2, 3))
                unlike = (self(fakes) - features).abs().mean(dim=(1, 2))
                errors = residual.lerp(unlike, feature_weight)
                best = best.minimum(errors.detach())
                if left:
                    (slope,) = torch.autograd.grad(errors.sum(), latent)
                    step = _SEARCH_STEP * left / steps * nn.functional.normalize(slope)
                    latent = latent.detach() - step
        return best
