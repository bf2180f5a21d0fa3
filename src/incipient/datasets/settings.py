"""Checks of a dataset's settings, which arrive from a command line with any type."""

from collections.abc import Collection
from numbers import Integral, Real

from incipient.errors import require


def require_whole(name: str, value: object, low: int, high: int) -> None:
    require(
        isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high,
        f"dataset.{name} must be a whole number from {low} to {high}, not {value!r}",
    )


def require_between(name: str, value: object, low: float, high: float) -> None:
    require(
        isinstance(value, Real) and not isinstance(value, bool) and low <= float(value) <= high,
        f"dataset.{name} must be a number from {low:g} to {high:g}, not {value!r}",
    )


def require_choice(name: str, value: object, choices: Collection[object]) -> None:
    require(
        value in list(choices),
        f"dataset.{name} must be one of {', '.join(map(str, choices))}, not {value!r}",
    )
