"""Two branches, the secondary feature extractor and the autoencoder."""

from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.nn.functional import leaky_relu

from incipient.detectors.neural.network import Encoder, Network

_CHANNELS = 4  # of the 1-D convolutions


class DIDADNetwork(Network):
    """Two matrices a snapshot to the outputs O1 to O4, as `(snapshots, 4, width)`."""

    centres: Tensor

    def __init__(self, width: int, shifts: int) -> None:
        super().__init__()
        # The loss compares O1 with O2 feature by feature. From unrelated starts it makes them agree
        # by ignoring amplitude, so both branches start from the same weights.
        branch = Encoder(width, shifts)
        self.branches = nn.ModuleList([branch, deepcopy(branch)])
        self.secondary = nn.Sequential(
            nn.Conv1d(2, _CHANNELS, kernel_size=5, padding=2),
            nn.LeakyReLU(),
            nn.Flatten(),
            nn.Linear(_CHANNELS * width, width),
        )
        self.encoder = nn.Conv1d(1, _CHANNELS, kernel_size=3, stride=2, padding=1)
        self.decoder = nn.ConvTranspose1d(
            _CHANNELS, 1, kernel_size=3, stride=2, padding=1, output_padding=1 - width % 2
        )
        self.register_buffer("centres", torch.zeros(4, width))

    def forward(self, matrices: Tensor) -> Tensor:
        pairs = zip(self.branches, matrices, strict=True)
        return self.from_branches(torch.stack([branch(band) for branch, band in pairs], dim=1))

    def from_branches(self, side_by_side: Tensor) -> Tensor:
        """All four outputs from O1 and O2, as `(snapshots, 2, width)`."""
        third = self.secondary(side_by_side).unsqueeze(1)
        fourth = self.decoder(leaky_relu(self.encoder(third)))
        return torch.cat([side_by_side, third, fourth], dim=1)

    def settle(self, baseline: Tensor) -> None:
        super().settle(baseline)
        self.centres = self.outputs(baseline).mean(dim=0)

    def output_scores(self, matrices: Tensor) -> Tensor:
        """S1 to S4: log10 of each output's squared distance from the baseline's mean."""
        return self._distances(matrices).log10()

    def score(self, matrices: Tensor) -> Tensor:
        """S (eq. 9): log10 of the four distances' sum."""
        return self._distances(matrices).sum(dim=1).log10()

    def _distances(self, matrices: Tensor) -> Tensor:
        return (self(matrices) - self.centres).square().sum(dim=2)
