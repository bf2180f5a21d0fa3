"""The values that each setting may take."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

from incipient.errors import require

_WHOLE_NUMBERS = {
    "window_length": (1, 256),
    "depth": (0, 6),
    "n_reference": (8, 4096),
    "refresh_every": (1, 4096),
    "n_admitted": (1, 4096),
    "n_calibration": (512, 2**20),
    "smoothing": (1, 256),
}
_REAL_NUMBERS = {
    "share": (0.01, 0.999),
    "width": (0.01, 10_000),
    "pause_above": (0, 1),
    "confidence": (0.5, 0.99999),
}
_CHOICES = {
    "kernel": ("gaussian", "linear"),
    "adaptive": (True, False),
    "limits": ("calibrated", "paper"),
}


def check(settings: Mapping[str, Any]) -> None:
    ranges = ((_WHOLE_NUMBERS, Integral, "a whole number"), (_REAL_NUMBERS, Real, "a number"))
    for table, kind, words in ranges:
        for name, (least, most) in table.items():
            value = settings[name]
            valid = isinstance(value, kind) and least <= settings[name] <= most
            require(valid, f"{name} must be {words} from {least} to {most}, not {value!r}")
    for name, (first, second) in _CHOICES.items():
        value = settings[name]
        require(value in (first, second), f"{name} must be {first} or {second}, not {value!r}")
