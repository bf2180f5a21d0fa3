"""DIDAD's Lightning module and data module."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from incipient.detectors.didad.loss import JOINT_LOSSES, TERMS, loss_terms
from incipient.detectors.didad.network import DIDADNetwork
from incipient.detectors.didad.pool import ExperiencePool
from incipient.detectors.neural.network import spread
from incipient.detectors.neural.training import Batch, Batches, Training

if TYPE_CHECKING:
    from incipient.detectors.didad.estimator import DIDAD

_SPREADS = ("spread_o1", "spread_o2", "spread_o3", "spread_o4")


class PooledBatches(Batches):
    """Batches drawn partly from the baseline and partly from the experience pool."""

    def __init__(self, baseline: Tensor, settings: "DIDAD") -> None:
        super().__init__(baseline, settings)
        self.pool = ExperiencePool(settings.balance_ratio, settings.pool_capacity)

    def balanced(self, indices: NDArray[np.int64]) -> NDArray[np.int64]:
        return self.pool.mix(indices, self.random)


class DIDADTraining(Training):
    """The global moments come from each snapshot's `latest` outputs, which costs no extra pass."""

    latest: Tensor

    def __init__(self, network: DIDADNetwork, settings: "DIDAD", batches: PooledBatches) -> None:
        super().__init__(network, settings)
        self.joint_loss, self.pool = JOINT_LOSSES[settings.loss], batches.pool
        network.calibrate(batches.baseline)
        self.register_buffer("latest", network.outputs(batches.baseline))

    def training_step(self, batch: Batch) -> Tensor:
        indices, matrices = batch
        outputs = self.network(matrices)
        self.latest[indices] = seen = outputs.detach()
        self.pool.admit(indices.cpu().numpy(), seen.mean(dim=(1, 2)).cpu().numpy())
        terms = loss_terms(outputs, self.latest)
        loss = self.joint_loss(terms)
        self.record({"loss": loss.item(), **dict(zip(TERMS, terms.tolist(), strict=True))})
        return loss

    def on_train_epoch_end(self) -> None:
        entries = self.pool.entries
        self.record({"pool_size": len(entries), "pool_distinct": len(set(entries))})
        self.record(dict(zip(_SPREADS, spread(self.latest).tolist(), strict=True)))
        super().on_train_epoch_end()
