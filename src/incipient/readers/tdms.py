"""National Instruments' TDMS: the longest channels, scaled as the file says."""

import logging
import weakref
from pathlib import Path

import numpy as np
from nptdms import TdmsFile
from nptdms.log import log_manager

from incipient.errors import require
from incipient.readers import headings, rates
from incipient.readers.arrays import is_real
from incipient.readers.source import Columns, Source, blockwise

_BLOCK = 2**21  # values of all channels together

log_manager.set_level(logging.ERROR)  # a cut-short file is reported with its snapshot


def open_source(path: Path, *, alone: bool) -> Source:
    file = TdmsFile.open(path)

    def load(block: int) -> Columns:
        count = min(size, length - block * size)
        return np.stack([channel.read_data(block * size, count) for channel in channels])

    weakref.finalize(load, file.close)
    found = [each for group in file.groups() for each in group.channels() if is_real(each.dtype)]
    require(found, "holds no channel of numbers")
    longest = max(map(len, found))
    channels = [channel for channel in found if len(channel) >= 0.99 * longest]
    length, size = min(map(len, channels)), _BLOCK // len(channels)
    rate = None
    for owner in (file, *file.groups(), *channels):
        for name, value in owner.properties.items():
            # LabVIEW writes an increment of 1 where it knows none.
            if isinstance(value, int | float) and value not in (0, 1):
                rate = rates.agreed(rates.from_variable(name, value), rate, "another channel's")
    grouped = len({channel.name for channel in channels}) < len(channels)
    names = tuple(
        headings.joined(
            f"{channel.group_name}/{channel.name}" if grouped else channel.name,
            str(channel.properties.get("unit_string")),
        )
        for channel in channels
    )
    return Source(names, length, blockwise([size] * -(-length // size), load), rate)
