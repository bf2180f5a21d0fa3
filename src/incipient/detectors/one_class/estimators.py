"""Deep SVDD and OC-NN as scikit-learn estimators."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from torch import Tensor

from incipient.detectors.neural.estimator import SingleBandDetector
from incipient.detectors.one_class.networks import ACTIVATIONS, Hyperplane, Hypersphere

if TYPE_CHECKING:
    from incipient.detectors.neural.training import Training


@dataclass(eq=False, repr=False, kw_only=True)
class DeepSVDD(SingleBandDetector):
    """One-class Deep SVDD (Ruff et al., 2018): draws healthy snapshots toward one point."""

    def _new_network(self) -> Hypersphere:
        return Hypersphere(self.width, self.shifts)

    def _training(self, network: Hypersphere, baseline: Tensor) -> "Training":
        from incipient.detectors.one_class.training import DeepSVDDTraining

        return DeepSVDDTraining(network, self, baseline)


@dataclass(eq=False, repr=False, kw_only=True)
class OCNN(SingleBandDetector):
    """OC-NN (Chalapathy et al., 2018): a plane parts all but `nu` of them from the origin."""

    nu: float = 0.1
    activation: str = "gaussian"

    def check_settings(self) -> None:
        super().check_settings()
        self._require_between("nu", 0.001, 1)
        self._require_choice("activation", ACTIVATIONS)

    def _new_network(self) -> Hyperplane:
        return Hyperplane(self.width, self.shifts, self.activation)

    def _training(self, network: Hyperplane, baseline: Tensor) -> "Training":
        from incipient.detectors.one_class.training import OCNNTraining

        return OCNNTraining(network, self, baseline)
