"""The Lightning module that DCGAN and AnoGAN share."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import softplus

from incipient.detectors.adversarial.network import GAN, LATENT_SIZE
from incipient.detectors.neural.network import spread
from incipient.detectors.neural.training import Batch, Training


class GANTraining(Training):
    """Both players step at once from one forward pass, with the non-saturating losses."""

    def __init__(self, network: GAN, settings: Any, baseline: Tensor) -> None:
        super().__init__(network, settings, baseline)
        self.automatic_optimization = False

    def configure_optimizers(self) -> Any:
        return self.adam(momentum=0.5)

    def training_step(self, batch: Batch) -> None:
        generator, (encoder, judge) = self.network.generator, self.network.discriminator
        real = batch[1][0]
        # A fake for every four real snapshots: making them is most of the cost.
        noise = self.batches.random.standard_normal((max(2, len(real) // 4), LATENT_SIZE))
        fakes = generator(torch.from_numpy(noise).to(real))
        # In one batch: normalised apart, fakes of any amplitude would look alike.
        features = encoder(torch.cat([real, fakes]))
        on_real, on_fakes = judge(features).split([len(real), len(fakes)])
        caught = softplus(on_fakes).mean()
        fooled = softplus(on_real).mean() + softplus(-on_fakes).mean()
        optimizer = self.optimizers()
        optimizer.zero_grad()
        self.manual_backward(caught, inputs=list(generator.parameters()), retain_graph=True)
        self.manual_backward(fooled, inputs=list(self.network.discriminator.parameters()))
        optimizer.step()
        self.record(
            {
                "loss_generator": caught.item(),
                "loss_discriminator": fooled.item(),
                "spread": spread(features[: len(real)].detach()).item(),
                "spread_fakes": spread(fakes[:, 0].detach()).item(),
            }
        )
