"""Networks that learn a boundary around healthy snapshots: Deep SVDD and OC-NN."""

from incipient.detectors.one_class.estimators import OCNN, DeepSVDD

__all__ = ["OCNN", "DeepSVDD"]
