"""Dual-input deep anomaly detection (DIDAD)."""

from incipient.detectors.didad.estimator import DIDAD

__all__ = ["DIDAD"]
