"""DIDAD's training beside a plain torch loop, on a simulated run of the IMS baseline's size."""

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from timing import Comparison, timed
from torch import nn

from incipient.datasets.simulated import Simulated
from incipient.detectors.didad import DIDAD
from incipient.detectors.didad.loss import loss_terms, moments
from incipient.detectors.didad.network import DIDADNetwork
from incipient.detectors.didad.pool import ExperiencePool
from incipient.detectors.neural.folding import HEIGHT
from incipient.detectors.neural.network import KERNELS, SHIFT
from incipient.transforms.wavelet import WaveletBands

EPOCHS, TRAINING, ONSET = 200, 225, 301


def compare() -> list[Comparison]:
    run = Simulated(snapshots=400, healthy=TRAINING, onset=ONSET, length=20480).load()
    conditions = run.recording.conditions
    rows = np.stack([WaveletBands()(each.read()[0], conditions) for each in run.recording])
    baseline, later = rows[:TRAINING], rows[TRAINING:]
    settings = DIDAD(max_epochs=EPOCHS, accelerator="cpu")

    DIDAD(max_epochs=1, accelerator="cpu").fit(baseline[:8])  # imports are no part of training
    ours, detector = timed(lambda: settings.fit(baseline), repeats=3)
    theirs, score = timed(lambda: plain_training(baseline, settings), repeats=3)

    damaged = np.arange(TRAINING, len(rows)) + 1 >= ONSET
    found = roc_auc_score(damaged, -detector.score_samples(later))
    expected = roc_auc_score(damaged, score(later))
    if found < expected - 0.01:
        raise AssertionError(f"the AUC is {found:.4f}, but the plain loop's is {expected:.4f}")
    return [
        Comparison(
            f"DIDAD's training, {EPOCHS} epochs of {TRAINING} snapshots",
            "a plain torch loop that recomputes the global moments each step",
            ours,
            theirs,
            target=2,
            agreement=f"AUC {found:.4f} against {expected:.4f}",
        )
    ]


def plain_training(baseline, settings):
    """The same network, from the same weights, in torch's usual layers. Returns its scorer."""
    scales = baseline.std(axis=(0, 2), keepdims=True)

    def fold(rows):
        matrices = torch.from_numpy(rows / scales).unflatten(2, (-1, HEIGHT)).mT
        return matrices.transpose(0, 1).unsqueeze(2).contiguous()

    torch.manual_seed(settings.random_state)
    network = DIDADNetwork(settings.width, settings.shifts)
    network.branches = nn.ModuleList(map(PlainBranch, network.branches))
    optimizer = torch.optim.Adam(
        network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay
    )
    pool = ExperiencePool(settings.balance_ratio, settings.pool_capacity, settings.pool_rule)
    data, random, size = fold(baseline), np.random.default_rng(0), len(baseline) // 2
    for _ in range(settings.max_epochs):
        for drawn in random.permutation(len(baseline))[: 2 * size].reshape(2, size):
            with torch.no_grad():
                overall = moments(network(data))
            indices = pool.mix(drawn, random)
            outputs = network(data[:, indices])
            pool.admit(indices, outputs.detach().numpy())
            optimizer.zero_grad()
            loss_terms(moments(outputs), overall).max().backward()
            optimizer.step()
    network.settle(data)
    return lambda rows: network.score(fold(rows)).detach().numpy()


class PlainBranch(nn.Sequential):
    def __init__(self, encoder):
        super().__init__()
        self.shifts = encoder.shifts
        for layer, (down, across) in zip(encoder.layers, KERNELS, strict=True):
            weight = layer.convolution.weight.detach().unflatten(1, (across, down, -1))
            outputs, inputs = len(weight), weight.shape[-1]
            convolution = nn.Conv2d(inputs, outputs, (down, across), (down, across), bias=False)
            convolution.weight.data.copy_(weight.permute(0, 3, 2, 1))
            self.extend([convolution, nn.BatchNorm2d(outputs), nn.LeakyReLU(inplace=True)])
        self.extend([nn.AdaptiveAvgPool2d(1), nn.Flatten()])

    def forward(self, matrices):
        if self.training:
            return super().forward(matrices)
        columns = matrices.mT
        views = [columns.flatten(1).roll(SHIFT * n, 1) for n in range(self.shifts)]
        layers = super().forward
        return sum(layers(view.view(columns.shape).mT) for view in views) / len(views)
