"""What a column's heading says: its name and its unit."""

import re
from functools import lru_cache

SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60.0}
VIBRATION_UNITS = ("g", "mg", "m/s2", "mm/s2", "in/s2", "m/s", "mm/s", "in/s", "um", "V", "mV")

_SPELLINGS = {
    **{unit.lower(): unit for unit in (*SECONDS, *VIBRATION_UNITS, "rpm", "Hz")},
    **dict.fromkeys(("sec", "secs", "second", "seconds"), "s"),
    **dict.fromkeys(("msec", "millis", "milliseconds"), "ms"),
    **dict.fromkeys(("usec", "micros", "microseconds"), "us"),
    **dict.fromkeys(("m/s/s", "ms-2", "ms2", "mps2"), "m/s2"),
    **dict.fromkeys(("1/min", "r/min", "u/min"), "rpm"),
    **dict.fromkeys(("volt", "volts"), "V"),
    **dict.fromkeys(("°c", "degc", "°f", "deg", "-", "#", "counts"), ""),
    "g's": "g",
    "ips": "in/s",
}
_PLAIN = str.maketrans({"²": "2", "µ": "u", "μ": "u", **dict.fromkeys("^ ()[]", "")})
_BRACKETED = re.compile(r"(.*?)\s*[(\[\uff08]([^()\[\]]*)[)\]\uff09]")


def unit_named(text: str) -> str | None:
    """Our spelling of a unit; "" for one that does not matter, and None for other text."""
    # A Windows code page's ² and µ arrive as replacement characters.
    text = text.lower().replace("s\ufffd", "s2").replace("\ufffd", "u")
    return _SPELLINGS.get(text.translate(_PLAIN))


def joined(name: str, unit: str | None) -> str:
    """A heading for a name and a unit that a file keeps apart."""
    unit = unit_named(unit or "")
    return f"{split(name)[0]} [{unit}]" if unit else name


@lru_cache(maxsize=256)
def split(heading: str) -> tuple[str, str | None]:
    """`Drive end (m/s²)` gives `Drive end` and `m/s2`. A suffix, as in `time_ms`, stays on."""
    heading = heading.strip()[:200]
    if (match := _BRACKETED.fullmatch(heading)) and (unit := unit_named(match[2])) is not None:
        return match[1], unit or None
    suffix = re.split(r"[ _]|^[a-zA-Z]{4,}/|^t/", heading)[-1]
    # A lone V or G after a name is more often "vertical" or a position than a unit.
    return heading, None if suffix in ("V", "v", "G") else unit_named(suffix) or None
