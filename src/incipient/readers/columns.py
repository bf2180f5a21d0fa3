"""Which columns of a table are vibration, and what its time column says of the rate."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from incipient.errors import IncipientError, require
from incipient.readers import headings, rates
from incipient.readers.source import Columns, Source

_HEAD = 2**16  # samples that are looked at
_SLOWEST_RATE = 100  # Hz; times without a unit that give less are not in seconds
_TIME = re.compile(
    r"((rel(ative)?|elapsed)[ _.]*)?(t|time|times|timestamps?|datetime|date|zeit|temps|tiempo|tempo"
    r"|x_value|время|时间|時間)([ _/(\[]+(stamp|utc|s|sec|seconds|[mun]s)\W*)?|seconds?|secs?"
)
_NOT_VIBRATION = re.compile(
    r"((shaft|motor|rotor|rotation(al)?|running)[ _]?)?speed([ _]hz)?|drehzahl"
    r"|(.*[ _])?(rpm|tach(o|ometer)?|keyphasor|temp(erature?)?)([ _]?(\d+|c|f|degc|[(\[].*))?"
    r"|index|__index_level_\d__|label|snapshot|hours?|minutes?|fs|(sampl(e|ing)[ _]?)?rate"
)

Clock = Callable[[Columns], NDArray[np.float64]]


def vibration(table: Source) -> Source:
    """The table without its time, index, speed and temperature columns."""
    head = table.read(0, min(table.cut or table.length, _HEAD))
    names, units = zip(*map(headings.split, table.channels), strict=True)
    kept: list[int] = []
    clock: Clock | None = None
    split_clock = _starts_with_split_clock(head)
    if split_clock:
        clock = _microseconds
    for column in range(4 if split_clock else 0, len(head)):
        name, unit = names[column].lower(), units[column]
        if _rises(head[column]):
            require(not name.startswith("freq"), "holds a spectrum, and a waveform is needed")
            if _TIME.fullmatch(name) or unit in headings.SECONDS or not name:
                clock = clock or _clock(head, column, unit)
        elif not _is_auxiliary(name, unit, head[column]):
            kept.append(column)
    require(kept, "holds no column of vibration, only times, counts or speeds")

    def read(start: int, stop: int) -> Columns:
        columns = table.read(start, stop)
        if clock and len(gaps := rates.gaps(clock(columns))):
            raise IncipientError(f"the time column has a gap after sample {start + gaps[0]}")
        return columns if len(kept) == len(columns) else columns[kept]

    timed = rates.from_times(clock(head)) if clock else None
    shared = {units[column] for column in kept}
    return replace(
        table,
        channels=tuple(names[column] for column in kept),
        read=read,
        rate=rates.agreed(timed, table.rate, "the rate that it states beside its time column"),
        unit=shared.pop() if len(shared) == 1 and shared <= {*headings.VIBRATION_UNITS} else None,
    )


def _rises(values: NDArray[np.float64]) -> bool:
    """Whether the values count up, as vibration never does. A counter may start again."""
    values = values[:4096]
    up, down = (
        np.count_nonzero(values[1:] > values[:-1]),
        np.count_nonzero(values[1:] < values[:-1]),
    )
    return bool(up >= min(8, len(values) / 2) and down <= up / 50)


def _is_auxiliary(name: str, unit: str | None, values: NDArray[np.float64]) -> bool:
    if _TIME.fullmatch(name):  # a coarse clock; T may also be a tangential sensor
        return bool(np.count_nonzero(values[1:] < values[:-1]) < len(values) / 100)
    named = unit == "rpm" or _NOT_VIBRATION.fullmatch(name)
    return bool(named) and unit not in headings.VIBRATION_UNITS


def _clock(head: Columns, column: int, unit: str | None) -> Clock | None:
    """A rising column as seconds, unless it is an index or its unit is in doubt."""
    scale = headings.SECONDS.get(unit or "")
    if scale is None and np.nanmedian(np.diff(head[column].astype(float))) > 1 / _SLOWEST_RATE:
        return None
    return lambda columns: columns[column].astype(float) * (scale or 1.0)


def _starts_with_split_clock(head: Columns) -> bool:
    """Hour, minute, second and microsecond, as FEMTO writes them."""
    if len(head) < 5:
        return False
    clock = head[:3, :16]
    whole = np.all((clock == np.round(clock)) & (clock >= 0) & (clock <= 60))
    return bool(whole and np.ptp(clock[0]) in (0, 1, 23) and _rises(head[3]))


def _microseconds(columns: Columns) -> NDArray[np.float64]:
    steps = np.diff(columns[3], prepend=columns[3, 0]) * 1e-6
    return np.cumsum(steps - np.round(steps))
