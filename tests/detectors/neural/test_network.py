import numpy as np
import pytest
import torch
from torch.nn import functional

from incipient.detectors.neural.folding import HEIGHT, fold
from incipient.detectors.neural.network import KERNELS, Encoder


@pytest.mark.parametrize("length", [1, 256, 257, 2560, 4099, 32768])
def test_folding_keeps_every_sample_in_column_order(length):
    rows = np.random.default_rng(0).normal(size=(3, 2, length))
    folded = fold(rows, np.array([2.0, 4.0]), [1], np.float64).numpy()
    assert folded.shape[:2] == (1, 3)
    position = np.arange(length)
    np.testing.assert_array_equal(
        folded[0][:, position // HEIGHT, position % HEIGHT], rows[:, 1] / 4
    )
    assert np.count_nonzero(folded) == 3 * length


def test_scoring_averages_over_shifts_which_steadies_the_features():
    torch.manual_seed(0)
    encoder, samples = Encoder(8, shifts=4).eval(), torch.randn(200, 4 * HEIGHT)
    averaged = encoder(samples.view(200, 4, HEIGHT))
    encoder.shifts = 1
    singly = [encoder(samples.roll(shift, 1).view(200, 4, HEIGHT)) for shift in (0, 7, 14, 21)]
    torch.testing.assert_close(averaged, sum(singly) / 4)
    assert averaged.var(dim=0).sum() < singly[0].var(dim=0).sum() / 2


def test_the_encoder_equals_torchs_own_convolutions():
    torch.manual_seed(0)
    encoder, matrices = Encoder(5, shifts=4), torch.randn(6, 10, HEIGHT)
    maps = matrices.mT.unsqueeze(1)
    for layer, (down, across) in zip(encoder.layers, KERNELS, strict=True):
        kernel = layer.convolution.weight.view(5, across, down, -1).permute(0, 3, 2, 1)
        maps = functional.conv2d(maps, kernel, stride=(down, across))
        maps = functional.leaky_relu(functional.batch_norm(maps, None, None, training=True))
    torch.testing.assert_close(encoder(matrices), maps.mean(dim=(2, 3)))
