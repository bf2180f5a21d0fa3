"""A bearing's geometry, and the rates at which a defect on each part strikes."""

import math
from dataclasses import dataclass
from typing import Self

from incipient.errors import IncipientError, require

OUTER_RACE, INNER_RACE, ROLLING_ELEMENT, CAGE = PARTS = (
    "outer race",
    "inner race",
    "rolling element",
    "cage",
)

# Elements, element diameter, pitch diameter and contact angle, as each rig's publishers give them.
CATALOGUE = {
    "6205": (9, 0.3126, 1.537, 0.0),  # CWRU's drive end, inches
    "ZA-2115": (16, 0.331, 2.815, 15.17),  # IMS, inches
    "UER204": (8, 7.92, 34.55, 0.0),  # XJTU-SY, mm
    "PRONOSTIA": (13, 3.5, 25.6, 0.0),  # FEMTO, mm; the angle is assumed
}
_ORDER_NAMES = ("bpfo", "bpfi", "bsf", "ftf")


@dataclass(frozen=True)
class Bearing:
    """Fault orders: events per turn of the shaft, for a turning inner ring."""

    bpfo: float
    bpfi: float
    bsf: float
    ftf: float

    def __post_init__(self) -> None:
        require(
            0 < self.ftf < 1 and 1 < self.bpfo <= self.bpfi < 200 and 0 < self.bsf < 200,
            f"{self} is impossible: orders are per shaft turn, with ftf < 1 < bpfo <= bpfi < 200",
        )

    @classmethod
    def from_geometry(cls, elements: float, diameter: float, pitch: float, angle: float) -> Self:
        """Both diameters in one unit, the contact angle in degrees."""
        require(
            elements >= 3 and elements % 1 == 0 and 0 < diameter < pitch and 0 <= angle <= 90,
            f"bearing geometry {elements:g},{diameter:g},{pitch:g},{angle:g} is impossible: it "
            "needs 3 or more elements, smaller than the pitch diameter, at 0 to 90 degrees",
        )
        ratio = diameter / pitch * math.cos(math.radians(angle))
        return cls(
            bpfo=elements / 2 * (1 - ratio),
            bpfi=elements / 2 * (1 + ratio),
            bsf=pitch / diameter / 2 * (1 - ratio**2),
            ftf=(1 - ratio) / 2,
        )

    @classmethod
    def parse(cls, text: str) -> Self:
        """A catalogue name, `9,7.94,39.04,0` or `bpfo=3.585,bpfi=5.415,bsf=2.357,ftf=0.398`."""
        spelled = str(text).replace(" ", "").lower()
        for name, geometry in CATALOGUE.items():
            if name.lower().replace("-", "") == spelled.replace("-", ""):
                return cls.from_geometry(*geometry)
        fields = [field.rpartition("=") for field in spelled.split(",")]
        names = [name for name, _, _ in fields]
        try:
            values = [float(value) for _, _, value in fields]
        except ValueError:
            values = []
        if len(values) == 4 and not any(names):
            return cls.from_geometry(*values)
        if values and sorted(names) == sorted(_ORDER_NAMES):
            return cls(**dict(zip(names, values, strict=True)))
        raise IncipientError(
            f"unknown bearing {text!r}: give one of {', '.join(CATALOGUE)}, or 'elements,element "
            "diameter,pitch diameter,contact angle', or 'bpfo=..,bpfi=..,bsf=..,ftf=..'"
        )

    @property
    def orders(self) -> dict[str, float]:
        """Impacts per shaft turn for a defect on each part."""
        # A damaged element strikes both races in each spin.
        return dict(zip(PARTS, (self.bpfo, self.bpfi, 2 * self.bsf, self.ftf), strict=True))

    @property
    def modulation(self) -> dict[str, float]:
        """The order at which each part carries its defect through the load zone; 0 if at rest."""
        return dict(zip(PARTS, (0.0, 1.0, self.ftf, 0.0), strict=True))
