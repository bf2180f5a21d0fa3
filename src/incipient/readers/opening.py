"""A folder or a file to a `Recording`, reading next to no samples."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import lru_cache, partial
from numbers import Real
from pathlib import Path
from statistics import median

from incipient.bearings import Bearing
from incipient.errors import IncipientError, require
from incipient.readers import formats, headings
from incipient.readers.folder import Location, file_time, list_files, require_one_sensor
from incipient.readers.layout import Layout
from incipient.readers.manifest import Entry, Manifest, load_manifest, locate
from incipient.readers.source import MAX_SNAPSHOTS, MIN_LENGTH, Source
from incipient.recording import Recording, Snapshot

_FIRST_READABLE, _FIRST_TRIED = 5, 200


def open_recording(
    path: Location,
    *,
    rate: float | None = None,
    rpm: float | None = None,
    bearing: Bearing | str | None = None,
    unit: str | None = None,
    manifest: Location | None = None,
    seconds: float | None = None,
) -> Recording:
    """Open a folder with a file a snapshot, or one file that holds them all.

    A long recording is cut into snapshots of `seconds`, 1 by default. `rate` is in Hz, and must
    agree with a file that states one. `rpm` holds wherever the manifest gives no speed.
    """
    check_options(rate=rate, rpm=rpm, seconds=seconds)
    geometry = (
        bearing if bearing is None or isinstance(bearing, Bearing) else Bearing.parse(bearing)
    )
    path = Path(path).expanduser()
    with formats.named(path), formats.explained(path):
        alone = path.is_file()
        require(alone or path.is_dir(), "does not exist, or is no file or folder")
    files, skipped = ([path], []) if alone else list_files(path, manifest)
    require(files, f"{path} holds no recordings{_passed_over(path, skipped)}")
    listed = load_manifest(None if alone and manifest is None else locate(path, manifest))
    opener = _Opener(alone)
    with formats.named(path):
        first = [opener(path)] if alone else _first_readable(files)
        layout = Layout.of(first, rate=rate, seconds=seconds, alone=alone)
        several = alone or any(layout.count(source) > 1 for source in first[-3:])
        # Only a file that is much larger than the first ones has to be opened to count snapshots.
        large = 1.25 * median(_version(file)[0] for file in files[:_FIRST_READABLE])
        snapshots: list[Snapshot] = []
        for file in files:
            cutter = opener if several or _version(file)[0] > large else None
            snapshots += _snapshots(file, layout, len(snapshots) + 1, rpm, listed, cutter)
        if alone:
            snapshots = [_with(each, listed[str(each.number)]) for each in snapshots]
    require_one_sensor({file.name: file_time(file, listed) for file in files})
    keys = (key for each in snapshots for key in (each.file, str(each.number) * alone))
    require(
        not listed.entries or any(listed[key] != Entry() for key in keys),
        f"the manifest gives no time or speed for anything in {path}",
    )
    given = unit and (headings.unit_named(str(unit)) or unit)
    require(
        not (given and layout.unit) or given == layout.unit,
        f"{path} is in {layout.unit}, but the unit given is {unit}",
    )
    recording = Recording(
        tuple(snapshots),
        layout.rate,
        layout.length,
        layout.channels,
        geometry,
        given or layout.unit,
        skipped=tuple(skipped),
    )
    return fingerprinted(recording, files)


def open_file(
    path: Location,
    *,
    rate: float,
    length: int,
    channels: Sequence[str],
    first: int = 1,
    rpm: float | None = None,
    manifest: Location | None = None,
) -> tuple[Snapshot, ...]:
    """The snapshots of a file that joins a known recording, numbered from `first`.

    A file that is corrupt, or unlike the recording, gives a snapshot whose `read` says why.
    """
    path = Path(path)
    layout = Layout(rate, length, tuple(channels))
    listed = load_manifest(locate(path.parent, manifest))
    return tuple(_snapshots(path, layout, first, rpm, listed, _Opener(alone=False)))


def channel_numbers(recording: Recording, wanted: Iterable[str | int] = ()) -> list[int]:
    """Channels given by number from 1, or by name in any case; all where none is given."""
    numbers = range(1, len(recording.channels) + 1)
    known = {name.casefold(): n for n, name in zip(numbers, recording.channels, strict=True)}
    known |= {str(number): number for number in numbers}
    choices = ", ".join(
        name if name == str(n) else f"{n} ({name})" for n, name in enumerate(recording.channels, 1)
    )
    found = []
    for channel in wanted:
        name = str(channel).strip().casefold()
        number = known.get(name) or known.get(headings.split(name)[0])
        if number is None:
            raise IncipientError(f"there is no channel {channel!r}: choose from {choices}")
        found.append(number)
    return list(dict.fromkeys(found or numbers))


def check_options(**options: object) -> None:
    for name, value in options.items():
        number = isinstance(value, Real) and not isinstance(value, bool) and 0 < float(value) < 1e9
        require(value is None or number, f"{name} must be a number above 0, not {value!r}")


def fingerprinted(recording: Recording, files: Iterable[Path]) -> Recording:
    """Identify the samples by their files' names, sizes and times, and all that shapes them."""
    shape = (recording.rate, recording.length, recording.channels, recording.bearing)
    digest = hashlib.sha256(repr((shape, [(each.rpm, each.time) for each in recording])).encode())
    for file in files:
        digest.update(repr((file.name, _version(file))).encode())
    return replace(recording, fingerprint=digest.hexdigest())


def _version(file: Path) -> tuple[int, int]:
    """A file's size and time of change."""
    try:
        status = file.stat()
    except OSError:  # its snapshot will say what is wrong
        return 0, 0
    return status.st_size, status.st_mtime_ns


class _Opener:
    """Keeps the latest files open, for the many snapshots that each is cut into."""

    def __init__(self, alone: bool) -> None:
        self._open = lru_cache(maxsize=2)(partial(formats.open_source, alone=alone))
        self._lock = threading.Lock()

    def __call__(self, path: Path) -> Source:
        with self._lock:
            return self._open(path)


def _first_readable(files: list[Path]) -> list[Source]:
    sources, problems = [], []
    for file in files[:_FIRST_TRIED]:
        try:
            source = formats.open_source(file)
            require(source.length >= MIN_LENGTH, f"has only {source.length} samples")
            sources.append(source)
        except IncipientError as problem:
            problems.append(f"{file.name} {problem}")
        if len(sources) == _FIRST_READABLE:
            break
    require(sources, f"holds nothing readable: {''.join(problems[:1])}")
    return sources


def _snapshots(
    path: Path,
    layout: Layout,
    first: int,
    rpm: float | None,
    listed: Manifest,
    cutter: Callable[[Path], Source] | None,
) -> list[Snapshot]:
    """Without a `cutter` the file is one snapshot, and stays unopened until that is read."""
    opened = partial(cutter or formats.open_source, path)
    count, contiguous = 1, True
    if cutter:
        with suppress(IncipientError):  # the snapshot's `read` raises it again
            source = opened()
            count, contiguous = layout.count(source), source.cut is None
    require(
        first - 1 + count <= MAX_SNAPSHOTS or (count == 1 and cutter),
        f"holds more than the limit of {MAX_SNAPSHOTS:,} snapshots: split it, or cut longer ones",
    )
    start, speed = file_time(path, listed), listed[path.name].rpm
    duration = timedelta(seconds=layout.length / layout.rate)
    return [
        Snapshot(
            first + index,
            partial(layout.read, opened, index),
            path.name,
            start + index * duration if start and (contiguous or not index) else None,
            rpm if speed is None else speed,
        )
        for index in range(count)
    ]


def _with(snapshot: Snapshot, entry: Entry) -> Snapshot:
    rpm = snapshot.rpm if entry.rpm is None else entry.rpm
    return replace(snapshot, time=entry.time or snapshot.time, rpm=rpm)


def _passed_over(folder: Path, names: list[str]) -> str:
    """Why the likeliest of a folder's other entries is no recording."""
    for path in (folder / name for name in names if not name.startswith(".")):
        if path.is_dir():
            return f": name one of its folders, such as {path.name}"
        try:
            if path.is_file():
                return f": {path.name} has only {formats.open_source(path).length} samples"
        except IncipientError as problem:
            return f": {path.name} {problem}"
    return ""
