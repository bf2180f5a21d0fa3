"""From a file's name to its format's module, and from any failure to one clear line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np

from incipient.errors import IncipientError, require
from incipient.readers.columns import vibration
from incipient.readers.source import MAX_CHANNELS, Source
from incipient.recording import Samples

# Each module has `open_source(path, alone=...)`, and is imported only when it is needed.
MODULES = {
    **dict.fromkeys(("", ".csv", ".tsv", ".txt", ".tab", ".dat", ".asc", ".prn", ".lvm"), "text"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "excel"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".npy", ".npz"), "npy"),
    **dict.fromkeys((".wav", ".flac", ".w64", ".rf64"), "audio"),
    **dict.fromkeys((".uff", ".unv", ".uff58", ".uff58b"), "uff"),
    ".mat": "matlab",
    ".tdms": "tdms",
}


def extension(name: str) -> str:
    """In lower case. The end of a name such as `2004.02.12.10.32.39` is none."""
    match = re.search(r"\.[a-z]\w*$|\.7z$|~$", name.lower())
    return match[0] if match else ""


def open_source(path: Path, *, alone: bool = False) -> Source:
    """A file's vibration, as float32. `alone` says that it is a whole recording."""
    kind = extension(path.name)
    require(kind in MODULES, f"is of no known format: use {', '.join(filter(None, MODULES))}")
    with explained(path):
        require(path.stat().st_size, "is empty")
        module = import_module(f"incipient.readers.{MODULES[kind]}")
        source = vibration(module.open_source(path, alone=alone))
    count = len(source.channels)
    require(count <= MAX_CHANNELS, f"has {count} channels, past the limit of {MAX_CHANNELS}")

    def read(start: int, stop: int) -> Samples:
        with explained(path), np.errstate(over="ignore", invalid="ignore"):
            return np.array(source.read(start, stop), dtype=np.float32, order="C")

    return replace(source, read=read)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn what a format's library raises into an `IncipientError`."""
    try:
        yield
    except IncipientError:
        raise
    except ModuleNotFoundError as error:
        fix = "pip install 'incipient[formats]'"
        raise IncipientError(f"needs the package {error.name}: run {fix}") from error
    except Exception as error:  # the libraries' errors for a corrupt file share no base
        reason = getattr(error, "strerror", None) or str(error).strip() or type(error).__name__
        reason = reason.replace(str(path), path.name).splitlines()[0][:200]
        raise IncipientError(f"cannot be read: {reason}") from error


@contextmanager
def named(name: object) -> Iterator[None]:
    """Make a file the subject of the errors raised about it."""
    try:
        yield
    except IncipientError as error:
        raise type(error)(f"{name} {error}") from error
