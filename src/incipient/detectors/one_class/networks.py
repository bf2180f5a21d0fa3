"""The shared encoder under a hypersphere (Deep SVDD) or a hyperplane (OC-NN)."""

import torch
from torch import Tensor, nn

from incipient.detectors.neural.network import Encoder, Network

# With Gaussian units, whatever is far from the baseline falls toward the origin, as it does under
# a one-class SVM's usual kernel. A monotone unit is blind in one direction.
ACTIVATIONS = {
    "gaussian": lambda hidden: torch.exp(-hidden.square()),
    "sigmoid": torch.sigmoid,
    "linear": lambda hidden: hidden,
}
_CENTRE_CLEARANCE = 0.1


class Projection(Network):
    """The encoder and a dense layer. Neither has a bias, which could map everything to a point."""

    def __init__(self, width: int, shifts: int) -> None:
        super().__init__()
        self.encoder = Encoder(width, shifts, affine=False)
        self.dense = nn.Linear(width, width, bias=False)

    def forward(self, matrices: Tensor) -> Tensor:
        return self.dense(self.encoder(matrices[0])).unsqueeze(1)


class Hypersphere(Projection):
    """Scores by the squared distance from a centre that is fixed before training."""

    centre: Tensor

    def __init__(self, width: int, shifts: int) -> None:
        super().__init__(width, shifts)
        self.register_buffer("centre", torch.zeros(width))

    def prepare(self, baseline: Tensor) -> None:
        super().prepare(baseline)
        mean = self.outputs(baseline).mean(dim=(0, 1))
        # Zero weights would reach a centre at zero.
        self.centre = mean.abs().clamp(min=_CENTRE_CLEARANCE).copysign(mean)

    def distances(self, outputs: Tensor) -> Tensor:
        return (outputs - self.centre).square().sum(dim=(1, 2))

    def score(self, matrices: Tensor) -> Tensor:
        return self.distances(self(matrices)).log10()


class Hyperplane(Projection):
    """Scores by how far a snapshot lies on the origin's side of a plane."""

    def __init__(self, width: int, shifts: int, activation: str) -> None:
        super().__init__(width, shifts)
        self.activation = ACTIVATIONS[activation]
        self.normal = nn.Parameter(torch.full((width,), 1 / width))

    def heights(self, outputs: Tensor) -> Tensor:
        return self.activation(outputs[:, 0]) @ self.normal

    def score(self, matrices: Tensor) -> Tensor:
        return -self.heights(self(matrices))
