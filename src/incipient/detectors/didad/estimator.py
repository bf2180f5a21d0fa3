"""DIDAD as a scikit-learn estimator."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from incipient.detectors.base import Rows
from incipient.detectors.didad.loss import JOINT_LOSSES
from incipient.detectors.didad.network import DIDADNetwork
from incipient.detectors.didad.pool import POOL_RULES
from incipient.detectors.neural.estimator import NeuralDetector

if TYPE_CHECKING:
    from incipient.detectors.neural.training import Training

# With one input both branches read it, so that nothing else about the network changes.
_INPUTS = {"both": [0, 1], "d1": [0, 0], "d2": [1, 1]}
_OUTPUTS = ("S1", "S2", "S3", "S4")


@dataclass(eq=False, repr=False, kw_only=True)
class DIDAD(NeuralDetector):
    """Dual-input deep anomaly detection on rows of `(snapshots, 2, samples)`: d1 and d2.

    `balance_ratio` is the share of each batch that comes from the experience pool, `loss` is
    `minmax` or `sum`, and `output` is the score to use: `S`, or one of `S1` to `S4`.
    """

    inputs: str = "both"
    loss: str = "minmax"
    balance_ratio: float = 0.2
    pool_capacity: int = 128
    pool_rule: str = "std"
    output: str = "S"

    def check_settings(self) -> None:
        super().check_settings()
        self._require_choice("inputs", _INPUTS)
        self._require_choice("loss", JOINT_LOSSES)
        self._require_choice("pool_rule", POOL_RULES)
        self._require_choice("output", ("S", *_OUTPUTS))
        self._require_between("balance_ratio", 0, 0.99)
        self._require_whole("pool_capacity", 1, 10**6)

    def output_scores(self, X: Rows) -> NDArray[np.float64]:
        """S1 to S4 as `(snapshots, 4)`; higher is worse."""
        return self._apply(DIDADNetwork.output_scores, X)

    def _bands(self) -> list[int]:
        return _INPUTS[self.inputs]

    def _new_network(self) -> DIDADNetwork:
        return DIDADNetwork(self.width, self.shifts)

    def _training(self, network: DIDADNetwork, baseline: Tensor) -> "Training":
        from incipient.detectors.didad.training import DIDADTraining

        return DIDADTraining(network, self, baseline)

    def _score(self, network: DIDADNetwork, matrices: Tensor) -> Tensor:
        if self.output == "S":
            return network.score(matrices)
        return network.output_scores(matrices)[:, _OUTPUTS.index(self.output)]
