"""Empirical mode decomposition, Deep ADKPCA's input. The only module that imports `emd`."""

import logging
import threading
from dataclasses import dataclass
from functools import cache
from types import ModuleType

import numpy as np

from incipient.errors import require
from incipient.recording import Conditions, Samples

MAX_MODES = 16
_IMPORTING = threading.Lock()


@dataclass(frozen=True)
class EmpiricalModes:
    """Rows of `(n_modes, samples)`, fastest mode first.

    A signal with fewer modes gives its residual next, and then zeros.
    """

    n_modes: int = 4

    def __post_init__(self) -> None:
        require(
            isinstance(self.n_modes, int) and 1 <= self.n_modes <= MAX_MODES,
            f"n_modes must be a whole number from 1 to {MAX_MODES}, not {self.n_modes!r}",
        )

    def __call__(self, samples: Samples, conditions: Conditions) -> Samples:
        with _IMPORTING:
            emd = _emd()
        modes = np.zeros((self.n_modes, len(samples)), np.float32)
        # `emd.sift.sift` would stop at an absolute level, so that modes depended on the unit.
        rest = samples.astype(np.float64)
        for mode in modes:
            if not _oscillates(rest):
                mode[:] = rest
                break
            found = emd.sift.get_next_imf(rest[:, None], energy_thresh=None)[0][:, 0]
            mode[:] = found
            rest -= found
        return modes


def _oscillates(signal: np.ndarray) -> bool:
    """Envelopes need two peaks and two troughs."""
    slope = np.diff(signal)
    rises, falls = slope > 0, slope < 0
    return bool(min((rises[:-1] & falls[1:]).sum(), (falls[:-1] & rises[1:]).sum()) >= 2)


@cache
def _emd() -> ModuleType:
    """Import `emd`, and switch back on the loggers that importing it switches off."""
    known = list(logging.root.manager.loggerDict.values())
    enabled = [each for each in known if isinstance(each, logging.Logger) and not each.disabled]
    import emd

    for logger in enabled:
        logger.disabled = False
    return emd
