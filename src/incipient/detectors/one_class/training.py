"""The Lightning modules of Deep SVDD and OC-NN."""

from torch import Tensor

from incipient.detectors.neural.network import spread
from incipient.detectors.neural.training import Batch, Training


class OneClassTraining(Training):
    def training_step(self, batch: Batch) -> Tensor:
        outputs = self.network(batch[1])
        loss = self.objective(outputs)
        self.record({"loss": loss.item(), "spread": spread(outputs).item()})
        return loss

    def objective(self, outputs: Tensor) -> Tensor:
        raise NotImplementedError


class DeepSVDDTraining(OneClassTraining):
    def objective(self, outputs: Tensor) -> Tensor:
        return self.network.distances(outputs).mean()


class OCNNTraining(OneClassTraining):
    def objective(self, outputs: Tensor) -> Tensor:
        """The one-class SVM's, whose best offset is the `nu` quantile of the heights."""
        heights, nu = self.network.heights(outputs), self.settings.nu
        # Left in the graph: a batch's quantile is one or two snapshots, too few for the hinge's
        # gradient to stand in for the offset's.
        offset = heights.quantile(nu)
        size = self.network.normal.square().sum() + self.network.dense.weight.square().sum()
        return size / 2 + (offset - heights).relu().mean() / nu - offset
