"""DIDAD's Lightning module and data module."""

from concurrent.futures import ThreadPoolExecutor
from operator import call
from typing import TYPE_CHECKING

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from incipient.detectors.didad.loss import JOINT_LOSSES, TERMS, loss_terms, moments
from incipient.detectors.didad.network import DIDADNetwork
from incipient.detectors.didad.pool import ExperiencePool
from incipient.detectors.neural.network import spread
from incipient.detectors.neural.training import Batch, Batches, Training

if TYPE_CHECKING:
    from incipient.detectors.didad.estimator import DIDAD

_NEWEST_SHARE = 0.3  # of each batch in the running moments
_SPREADS = ("spread_o1", "spread_o2", "spread_o3", "spread_o4")


class PooledBatches(Batches):
    """Batches drawn partly from the baseline and partly from the experience pool."""

    def __init__(self, baseline: Tensor, settings: "DIDAD") -> None:
        super().__init__(baseline, settings)
        self.pool = ExperiencePool(
            settings.balance_ratio, settings.pool_capacity, settings.pool_rule
        )

    def balanced(self, indices: NDArray[np.int64]) -> NDArray[np.int64]:
        return self.pool.mix(indices, self.random)


class DIDADTraining(Training):
    """The global moments are running ones, which cost no pass over the baseline.

    On a CPU each branch has a thread, forward and backward. Unlike more threads within an
    operation, that changes no result.
    """

    batches_type = PooledBatches
    batches: PooledBatches
    overall: Tensor

    def __init__(self, network: DIDADNetwork, settings: "DIDAD", baseline: Tensor) -> None:
        super().__init__(network, settings, baseline)
        self.register_buffer("overall", moments(network.outputs(baseline)))

    def run(self, threads: int) -> dict[str, list[float]]:
        pool = ThreadPoolExecutor(2, initializer=torch.set_num_threads, initargs=(1,))
        with pool:
            self.each_branch = self.batches.each_band = pool.map if threads > 1 else map
            return super().run(threads)

    def on_train_start(self) -> None:
        if self.device.type != "cpu":
            self.each_branch = map

    def training_step(self, batch: Batch) -> Tensor:
        indices, matrices = batch
        self.features = list(self.each_branch(call, self.network.branches, matrices))
        self.joined = torch.stack(self.features, dim=1).detach().requires_grad_()
        outputs = self.network.from_branches(self.joined)
        local = moments(outputs)
        terms = loss_terms(local, self.overall)
        loss = JOINT_LOSSES[self.settings.loss](terms)
        self.overall = self.overall.lerp(local.detach(), _NEWEST_SHARE)
        self.batches.pool.admit(indices.cpu().numpy(), outputs.detach().cpu().numpy())
        self.record({"loss": loss.item(), **dict(zip(TERMS, terms.tolist(), strict=True))})
        self.record(dict(zip(_SPREADS, spread(outputs).tolist(), strict=True)))
        return loss

    def backward(self, loss: Tensor) -> None:
        loss.backward()
        list(self.each_branch(Tensor.backward, self.features, self.joined.grad.unbind(1)))

    def on_train_epoch_end(self) -> None:
        entries = self.batches.pool.entries
        self.record({"pool_size": len(entries), "pool_distinct": len(set(entries))})
        super().on_train_epoch_end()
