"""NumPy's `.npy` and `.npz`. Pickled objects are never loaded."""

import math
import struct
import zipfile
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from incipient.errors import require
from incipient.readers.arrays import Stored, from_array, from_variables, is_real
from incipient.readers.source import Source, require_loadable

_MAPPED_BYTES = 2**24
_ZIP_HEADER = struct.Struct("<26xHH")  # ends with the lengths of a member's name and extra field


def open_source(path: Path, *, alone: bool) -> Source:
    if path.suffix.lower() == ".npz":
        return from_variables(_members(path), alone=alone)
    array = _mapped(path, 0)
    require(array is not None, "holds objects, text or complex values, not real numbers")
    return from_array(array, alone=alone)


def _members(path: Path) -> dict[str, Any]:
    arrays: dict[str, Any] = {}
    with path.open("rb") as file, zipfile.ZipFile(file) as archive:
        members = [each for each in archive.infolist() if each.filename.endswith(".npy")]
        require_loadable(sum(each.file_size for each in members if each.compress_type))
        for member in members:
            name = member.filename.removesuffix(".npy")
            if member.compress_type == zipfile.ZIP_STORED:
                file.seek(member.header_offset)
                names = sum(_ZIP_HEADER.unpack(file.read(_ZIP_HEADER.size)))
                arrays[name] = _mapped(path, file.tell() + names)
                continue
            with archive.open(member) as stream:
                shape, _, dtype = _header(stream)
                if is_real(dtype):
                    require_loadable(math.prod(shape) * dtype.itemsize)
                    stream.seek(0)
                    arrays[name] = npy.read_array(stream, allow_pickle=False)
    return {name: array for name, array in arrays.items() if array is not None}


def _mapped(path: Path, offset: int) -> Stored | None:
    with path.open("rb") as file:
        file.seek(offset)
        shape, fortran, dtype = _header(file)
        start = file.tell()
    if not is_real(dtype):
        return None
    present = shape
    if len(shape) > 1 and not fortran and 0 not in shape:  # a cut-short file keeps its first rows
        rows = (path.stat().st_size - start) // (math.prod(shape[1:]) * dtype.itemsize)
        present = (min(shape[0], rows), *shape[1:])
    elif len(shape) == 1:
        present = (min(shape[0], (path.stat().st_size - start) // dtype.itemsize),)

    def fetch(index: tuple[int | slice, ...]) -> Any:
        require(not index or isinstance(index[0], slice) or index[0] < present[0], "cut short")
        if not (fortran and isinstance(index[-1], slice)):
            return copied(index)
        # In column order one snapshot is spread over the whole file.
        step = max(1, _MAPPED_BYTES // (math.prod(shape[:-1]) * dtype.itemsize))
        first, stop, _ = index[-1].indices(shape[-1])
        parts = (slice(at, min(at + step, stop)) for at in range(first, stop, step))
        return np.concatenate([copied((*index[:-1], part)) for part in parts], axis=-1)

    def copied(index: tuple[int | slice, ...]) -> Any:
        # Mapped anew each time, since every page that a lasting map touched would stay resident.
        return np.array(np.memmap(path, dtype, "r", start, present, "F" if fortran else "C")[index])

    return Stored(shape, fetch)


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    major, _ = npy.read_magic(file)
    return (npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0)(file)
