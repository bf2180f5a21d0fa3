"""MATLAB's `.mat`: version 5 through SciPy, and 7.3, which is HDF5, through h5py."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import matlab

from incipient.readers.arrays import Stored, from_variables, is_real
from incipient.readers.source import Source, require_loadable

_HDF5 = b"\x89HDF"


def open_source(path: Path, *, alone: bool) -> Source:
    found = variables(path)
    # CWRU puts the file's number before each name, which would make every file's channels differ.
    short = {re.sub(r"^X\d+_?|.*\.", "", name): array for name, array in found.items()}
    return from_variables(short if len(short) == len(found) else found, alone=alone)


def variables(path: Path) -> dict[str, Any]:
    """Every array of real numbers; a struct's fields are named `struct.field`."""
    with path.open("rb") as file:
        start = file.read(516)
    if start.startswith(_HDF5) or start.endswith(_HDF5):
        import h5py

        return dict(_datasets(h5py.File(path, rdcc_nbytes=2**26)))
    declared = sum(8 * math.prod(shape) for _, shape, _ in matlab.whosmat(path))
    require_loadable(max(declared, path.stat().st_size))
    return dict(_fields(matlab.loadmat(path, simplify_cells=True)))


def _fields(struct: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in struct.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{name}.")
        elif not isinstance(value, list) and is_real(np.asarray(value).dtype) and name[0] != "_":
            yield prefix + name, np.asarray(value)


def _datasets(group: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    import h5py

    for name in group:
        if name.startswith("#") or not isinstance(group.get(name, getlink=True), h5py.HardLink):
            continue
        item = group[name]
        if isinstance(item, h5py.Group):
            yield from _datasets(item, f"{prefix}{name}.")
        elif is_real(item.dtype) and item.attrs.get("MATLAB_class") not in (b"char", b"logical"):
            yield prefix + name, Stored(item.shape[::-1], partial(_transposed, item))


def _transposed(dataset: Any, index: tuple[int | slice, ...]) -> Any:
    """MATLAB stores its axes in the opposite order."""
    return dataset[index[::-1]].T
