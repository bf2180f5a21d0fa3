"""Deep ADKPCA, and the rest of the KPCA family as settings of it."""

from incipient.detectors.kpca.chart import ControlChart, control_chart
from incipient.detectors.kpca.estimator import DeepADKPCA

__all__ = ["ControlChart", "DeepADKPCA", "control_chart"]
