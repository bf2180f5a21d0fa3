"""The default detector: new fault lines in the envelope, or a level that has clearly risen."""

from incipient.detectors.fault_lines.estimator import FaultLines

__all__ = ["FaultLines"]
