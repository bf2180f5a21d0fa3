"""Sample rates as files state them: by a step, a time column, a variable or a title row."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from incipient.errors import IncipientError, require

_TOLERANCE = 2e-3
_RATE_NAME = r"fs|f_s|sr|rate|sampl(?:e|ing)[ _]?(?:rate|freq(?:uency)?)|abtastrate"
_TITLE = re.compile(
    rf"(?:^|[#,;\t(]|\s\s)\W*(?:{_RATE_NAME})[ _]?[(\[]?(?P<before>k?)(?:hz|s/s)?[)\]]?"
    r"[\s:=,;\"]+(?P<value>\d[\d.,]*\d(?:e\+?\d+)?|\d)[\s,;\"]*(?P<after>k?)(?:hz|s/s|sps|$)",
    re.IGNORECASE | re.MULTILINE,
)


class UnknownRate(IncipientError):
    """Neither the file nor the caller gives a sample rate."""


def agreed(stated: float | None, expected: float | None, whose: str) -> float | None:
    """The rate that either gives; the expected one where both do, since it is not an estimate."""
    if stated and expected:
        require(
            math.isclose(stated, expected, rel_tol=_TOLERANCE),
            f"has a sample rate of {stated:g} Hz, but {whose} is {expected:g} Hz",
        )
    return expected or stated


def from_step(step: float, uncertainty: float = 5e-6) -> float:
    """The roundest rate that a rounded step in seconds allows: 4.88281e-05 gives 20480."""
    require(0 < step < np.inf, f"states a time step of {step} s")
    roundings = (float(f"{1 / step:.{digits}g}") for digits in range(1, 10))
    return next(rate for rate in roundings if abs(rate * step - 1) <= uncertainty)


def from_times(seconds: NDArray[np.float64]) -> float | None:
    """The rate of the longest stretch without a gap; None where the times are too coarse."""
    edges = np.concatenate([[0], gaps(seconds), [len(seconds)]])
    longest = np.diff(edges).argmax()
    seconds = seconds[edges[longest] : edges[longest + 1]]
    ticks = np.count_nonzero(np.diff(seconds) > 0)
    if ticks < 20:
        return None
    count = np.arange(len(seconds)) - (len(seconds) - 1) / 2
    elapsed = seconds - seconds[0]
    step = float(np.sum(count * elapsed) / np.sum(count * count))
    error = np.std(elapsed - step * count) / np.sqrt(np.sum(count * count))
    # Times that tick more slowly than the samples form a staircase, which biases the slope.
    staircase = 2 / ticks**2 if ticks < len(seconds) - 1 else 0.0
    uncertainty = 3 * error / step + staircase + 1e-7 if step > 0 else np.inf
    return from_step(step, uncertainty) if uncertainty < _TOLERANCE else None


def gaps(seconds: NDArray[np.float64]) -> NDArray[np.intp]:
    """The samples whose time is missing, or jumps by far more than rounding explains."""
    with np.errstate(invalid="ignore"):
        steps = np.diff(seconds)
    rises = steps[steps > 0]
    usual = np.partition(rises, len(rises) // 2)[len(rises) // 2] if len(rises) else np.inf
    return np.flatnonzero(~(np.abs(steps) <= 20 * usual)) + 1


def from_variable(name: str, value: float) -> float | None:
    """The rate that a scalar such as `fs` or `dt` gives; None for any other."""
    if re.fullmatch(rf"(?:{_RATE_NAME})(?:_?hz)?", name, re.IGNORECASE):
        return value
    return from_step(value) if name.lower() in ("dt", "wf_increment") else None


def from_title(title: str) -> float | None:
    """The rate in a row such as `Sample rate: 25.6 kHz` or `fs;20480`."""
    match = _TITLE.search(title)
    if not match:
        return None
    value, kilo = match["value"], match["before"] or match["after"]
    if not kilo:  # no vibration is sampled at 25.600 Hz, so that mark groups thousands
        value = re.sub(r"^(\d{1,2})[.,](\d{3})(?!\d)", r"\1\2", value)
    try:
        return round(float(value.replace(",", ".")) * (1000 if kilo else 1), 6)
    except ValueError:  # a rate for each of several channels
        return None
