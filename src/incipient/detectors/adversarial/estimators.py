"""DCGAN and AnoGAN as scikit-learn estimators."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from torch import Tensor

from incipient.detectors.adversarial.network import GAN
from incipient.detectors.neural.estimator import SingleBandDetector
from incipient.detectors.neural.folding import column_count

if TYPE_CHECKING:
    from incipient.detectors.neural.training import Training


@dataclass(eq=False, repr=False, kw_only=True)
class GANDetector(SingleBandDetector):
    """Trains a GAN on the baseline. Subclasses differ in how they score with it."""

    width: int = 8

    def _new_network(self) -> GAN:
        return GAN(self.width, self.shifts, column_count(self.row_shape_[1]))

    def _training(self, network: GAN, baseline: Tensor) -> "Training":
        from incipient.detectors.adversarial.training import GANTraining

        return GANTraining(network, self, baseline)


@dataclass(eq=False, repr=False, kw_only=True)
class DCGAN(GANDetector):
    """DCGAN (Radford et al., 2016): the score is the discriminator's verdict on a snapshot.

    Damage can look more real than the baseline does, so `two_sided` counts a move either way.
    """

    two_sided: bool = True

    def check_settings(self) -> None:
        super().check_settings()
        self._require("two_sided", self.two_sided in (True, False), "true or false")

    def _score(self, network: GAN, matrices: Tensor) -> Tensor:
        fakeness = network.score(matrices)
        return (fakeness - network.usual_score).abs() if self.two_sided else fakeness


@dataclass(eq=False, repr=False, kw_only=True)
class AnoGAN(GANDetector):
    """AnoGAN (Schlegl et al., 2017): the score is how badly the generator can match a snapshot.

    `feature_weight` is the share of the discriminator's features in that error, beside samples.
    """

    shifts: int = 1  # each would cost another pass at every step of the search
    search_steps: int = 8
    feature_weight: float = 0.1

    def check_settings(self) -> None:
        super().check_settings()
        self._require_whole("search_steps", 0, 10**4)
        self._require_between("feature_weight", 0, 1)

    def _score(self, network: GAN, matrices: Tensor) -> Tensor:
        return network.mismatch(matrices, self.search_steps, self.feature_weight)
