"""What the evidence behind a warning says."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Diagnosis:
    """`frequency` is None where the level rose without any repeating impacts.

    `strength` is how far the evidence stands above the baseline, in dB. `harmonics` gives the same
    for each multiple of `frequency`, and `sidebands` their spacing in Hz where they stand out.
    """

    band: tuple[float, float]
    strength: float
    part: str | None = None
    frequency: float | None = None
    harmonics: tuple[float, ...] = ()
    sidebands: float | None = None


def detail(diagnosis: Diagnosis | None) -> int:
    """How much it tells: nothing, a band, a rate of impacts, or a part."""
    if diagnosis is None:
        return 0
    return 3 if diagnosis.part else 2 if diagnosis.frequency else 1
