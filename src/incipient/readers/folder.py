"""Which files of a folder are snapshots, and in what order."""

import filecmp
import math
import os
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from natsort import natsort_keygen, ns

from incipient.errors import IncipientError, require
from incipient.readers import formats, times
from incipient.readers.manifest import MANIFEST, Manifest, load_manifest, locate
from incipient.readers.source import MIN_LENGTH

_NEVER_DATA = (MANIFEST, "scores.csv")
_COPY = re.compile(r"^Copy of |(?:(?: -)? [Cc]opy(?: \d+)?| ?\(\d+\))+(?=(?:\.\w+)?$)")
_TRIES = 8  # files of a series that are opened to see what it holds
_natural = natsort_keygen(alg=ns.IGNORECASE)

Location = str | Path


def list_files(folder: Location, manifest: Location | None = None) -> tuple[list[Path], list[str]]:
    """The data files in time order, and the names of all else in the folder."""
    folder = Path(folder)
    with formats.named(folder), formats.explained(folder), os.scandir(folder) as entries:
        is_file = {entry.name: entry.is_file() for entry in entries}
    own = locate(folder, manifest)
    if own and own.resolve().parent == folder.resolve():
        is_file.pop(own.name, None)
    names = sorted(is_file, key=_name_key)
    data = _data_names(
        folder, [name for name in names if is_file[name] and _may_be_data(folder, name)]
    )
    listed = load_manifest(own)
    # A file without a time stays behind the one that precedes it by name.
    timed: dict[Path, datetime] = {}
    latest = datetime.min
    for path in (folder / name for name in names if name in data):
        timed[path] = latest = file_time(path, listed) or latest
    return sorted(timed, key=timed.__getitem__), [name for name in names if name not in data]


def order_key(path: Location, manifest: Location | None = None) -> tuple[datetime, Any]:
    """Sorts by the manifest's time or the one in the name, then naturally: 2 before 10."""
    path = Path(path)
    listed = load_manifest(locate(path.parent, manifest))
    return file_time(path, listed) or datetime.min, _name_key(path.name)


def file_time(path: Path, listed: Manifest) -> datetime | None:
    if time := listed[path.name].time:
        return time
    day_first = None
    if times.has_year_last(path.name) and path.parent.is_dir():
        day_first = _is_day_first(path.parent, path.parent.stat().st_mtime_ns)
    return times.find_time(path.name, day_first)


def require_one_sensor(moments: Mapping[str, datetime | None]) -> None:
    """Files of several sensors, taken for one sensor's history, would look like a changing one."""
    seen: dict[datetime, str] = {}
    twins = []
    for name, time in moments.items():
        if time and time.time() != datetime.min.time():
            other = seen.setdefault(time, name)
            if _series(other) != _series(name):
                twins.append(f"{other} and {name}")
    require(
        len(twins) < max(2, len(moments) / 4),
        f"{''.join(twins[:1])} have the same time: keep each sensor's files in a folder of its own",
    )


def _name_key(name: str) -> tuple[Any, str]:
    return _natural(name[: len(name) - len(formats.extension(name))]), name


def _may_be_data(folder: Path, name: str) -> bool:
    if name.startswith((".", "~$")) or name.lower() in _NEVER_DATA:
        return False
    if (original := _COPY.sub("", name)) != name:
        with suppress(OSError):
            if filecmp.cmp(folder / original, folder / name, shallow=False):
                return False
    return formats.extension(name) in formats.MODULES


def _series(name: str) -> tuple[str, str]:
    """What is left of a name without its numbers, and its extension."""
    return re.sub(r"\d+", "0", name.lower()), formats.extension(name)


def _data_names(folder: Path, names: list[str]) -> set[str]:
    """The largest series that holds vibration, and any other of its format and shape.

    Names decide within a series, so a corrupt file keeps its place and is marked.
    """
    series: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name in names:
        series[_series(name)].append(name)
    numbered = [key for key in series if "0" in key[0]]
    if len(series) == len(numbered) == 1:
        return set(names)
    shapes = {key: shape for key in series if (shape := _shape(folder, series[key]))}
    if not shapes:
        return set(series[max(numbered, key=lambda key: len(series[key]))] if numbered else ())
    main = max(shapes, key=lambda key: (len(series[key]), shapes[key][1]))
    channels, length = shapes[main]
    low, high = (length / 2, length * 2) if len(series[main]) > 1 else (0, math.inf)
    return {
        name
        for key, shape in shapes.items()
        if key[1] == main[1] and shape[0] == channels and low <= shape[1] <= high
        for name in series[key]
    }


def _shape(folder: Path, names: list[str]) -> tuple[int, int] | None:
    """The channels and samples of the longest of a series' first files."""
    shapes = []
    for path in (folder / name for name in names[:_TRIES]):
        try:
            status = path.stat()
        except OSError:  # moved away since the listing
            continue
        shapes.append(_file_shape(path, status.st_size, status.st_mtime_ns))
    return max(filter(None, shapes), key=lambda shape: shape[1], default=None)


@lru_cache(maxsize=2**14)
def _file_shape(path: Path, *version: int) -> tuple[int, int] | None:
    try:
        source = formats.open_source(path)
    except IncipientError:
        return None
    return (len(source.channels), source.length) if source.length >= MIN_LENGTH else None


@lru_cache(maxsize=1)
def _is_day_first(folder: Path, version: int) -> bool | None:
    return times.is_day_first(path.name for path in folder.iterdir())
