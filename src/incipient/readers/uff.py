"""The Universal File Format's dataset 58, as text or binary: each time response is a channel."""

from pathlib import Path
from typing import Any

import numpy as np
import pyuff

from incipient.errors import require
from incipient.readers import headings, rates
from incipient.readers.source import Source, require_loadable

_GENERAL, _TIME_RESPONSE = 0, 1


def open_source(path: Path, *, alone: bool) -> Source:
    require_loadable(4 * path.stat().st_size)  # pyuff parses through Python floats
    file = pyuff.UFF(str(path))
    records = [file.read_sets(int(n)) for n in np.flatnonzero(file.get_set_types() == 58)]
    records = [
        record
        for record in records
        if record["func_type"] in (_GENERAL, _TIME_RESPONSE) and np.isrealobj(record["data"])
    ]
    require(records, "holds no time response (dataset 58)")
    rate = None
    for record in records:
        even = record["abscissa_spacing"] == 1
        own = rates.from_step(record["abscissa_inc"]) if even else rates.from_times(record["x"])
        rate = rates.agreed(own, rate, "another channel's")
    length = min(len(record["data"]) for record in records)
    columns = np.stack([record["data"][:length] for record in records])
    return Source(tuple(map(_name, records)), length, lambda a, b: columns[:, a:b], rate)


def _name(record: dict[str, Any]) -> str:
    given = (record[key].strip() for key in ("rsp_ent_name", "id1"))
    name = next((name for name in given if name.upper() not in ("", "NONE")), "")
    return headings.joined(name, record["ordinate_axis_units_lab"])
