"""Detectors made from a generative adversarial network: DCGAN and AnoGAN."""

from incipient.detectors.adversarial.estimators import DCGAN, AnoGAN

__all__ = ["DCGAN", "AnoGAN"]
