"""Which files of a watched folder are ready to be judged."""

import os
import re
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from stat import S_ISREG
from typing import Any

import numpy as np

from incipient.errors import IncipientError
from incipient.monitoring.machine import Machine
from incipient.monitoring.observation import digest_of
from incipient.readers import list_files, open_file, order_key
from incipient.readers.manifest import locate
from incipient.recording import Snapshot

Stamp = list[int]  # a file's size and modification time

# How many times `settle` an incomplete file is waited for, with and without a later one behind it.
PATIENCE_OVERTAKEN, PATIENCE_NEWEST = 5, 30


@dataclass
class Ledger:
    """The files dealt with so far, each with the stamp that it had."""

    next_number: int = 1
    first_number: int = 1  # the snapshots before it are left out
    newest: str | None = None
    stamps: dict[str, Stamp] = field(default_factory=dict)
    digests: dict[str, int] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Arrival:
    """A file's snapshots, or the reason to `skip` it."""

    file: str
    snapshots: tuple[Snapshot, ...] = ()
    skip: str | None = None


class Inbox:
    """`waiting` holds the files not yet dealt with, and `strays` the names that are no data."""

    def __init__(
        self,
        folder: Path,
        machine: Machine,
        ledger: Ledger,
        *,
        settle: float,
        rpm: float | None,
        manifest: str | Path | None,
    ) -> None:
        self.folder, self.machine, self.ledger = folder, machine, ledger
        self.settle, self.rpm, self.manifest = settle, rpm or machine.rpm, manifest
        self.waiting: dict[Path, tuple[Stamp, float]] = {}  # a stamp, and since when
        self.strays: dict[str, Stamp] = {}
        self._in_baseline = Counter(machine.baseline.digests)

    def look(self) -> None:
        """Note which files are new or have changed."""
        with os.scandir(self.folder) as entries:
            stamps = {each.name: stamp_of(each) for each in entries if each.name[0] != "."}
        self.strays = {name: stamp for name, stamp in self.strays.items() if name in stamps}
        if manifest := locate(self.folder, self.manifest):
            stamps.pop(manifest.name, None)
        known = self.ledger.stamps | self.strays
        fresh = {name: stamp for name, stamp in stamps.items() if stamp != known.get(name)}
        earlier, self.waiting, now = self.waiting, {}, time.monotonic()
        for path in self._data_among(fresh):
            unchanged = path in earlier and earlier[path][0] == fresh[path.name]
            self.waiting[path] = earlier[path] if unchanged else (fresh[path.name], now)

    def arrivals(self) -> Iterator[Arrival]:
        """Enter each ready file in the ledger. One still being written holds up the rest."""
        for path, (stamp, since) in list(self.waiting.items()):
            rested = time.monotonic() - since
            if rested < self.settle or stamp_of(path) != stamp:
                return
            arrival = self._out_of_turn(path) or self._opened(path, rested)
            if arrival is None:
                return
            del self.waiting[path]
            self.ledger.stamps[path.name] = stamp
            if arrival.skip:
                self.ledger.skipped.append(f"{path.name} ({arrival.skip})")
            else:
                self.ledger.next_number += len(arrival.snapshots)
            yield arrival

    def _data_among(self, fresh: dict[str, Stamp]) -> list[Path]:
        """In order. Files named like the last one need no second look at the whole folder."""
        if len({re.sub(r"\d+", "0", name) for name in (self.ledger.newest or "", *fresh)}) == 1:
            for name in fresh:
                self.strays.pop(name, None)
            return sorted((self.folder / name for name in fresh), key=self._order)
        files, _ = list_files(self.folder, self.manifest)
        data = {path.name for path in files}
        # A file that was taken for a stray while it stood alone may since have found its series.
        fresh |= {name: self.strays.pop(name) for name in data & self.strays.keys() - fresh.keys()}
        self.strays = {
            name: stamp for name, stamp in (self.strays | fresh).items() if name not in data
        }
        return [path for path in files if path.name in fresh]

    def _order(self, path: Path) -> Any:
        return order_key(path, self.manifest)

    def _out_of_turn(self, path: Path) -> Arrival | None:
        newest = self.ledger.newest
        if path.name in self.ledger.stamps:
            return Arrival(path.name, skip="repeated: a file of this name came before")
        if newest and self._order(path) < self._order(self.folder / newest):
            return Arrival(path.name, skip=f"late: {newest} was judged before it came")
        return None

    def _opened(self, path: Path, rested: float) -> Arrival | None:
        """None while the file may yet be completed."""
        conditions = self.machine.conditions
        snapshots = open_file(
            path,
            rate=conditions.rate,
            length=conditions.length,
            channels=self.machine.layout,
            first=self.ledger.next_number,
            rpm=self.rpm,
            manifest=self.manifest,
        )
        digest = self._digest_if_whole(snapshots[-1])
        patience = PATIENCE_OVERTAKEN if len(self.waiting) > 1 else PATIENCE_NEWEST
        if (not digest or self._lacks_speed(snapshots[-1])) and rested < patience * self.settle:
            return None
        if digest:
            count = self.ledger.digests[digest] = self.ledger.digests.get(digest, 0) + 1
            if count > max(1, self._in_baseline[digest]):
                return Arrival(path.name, skip="repeated: the same samples came before")
            # Only a readable file makes others late: a stray's name may sort after them all.
            self.ledger.newest = path.name
        return Arrival(path.name, snapshots)

    def _digest_if_whole(self, snapshot: Snapshot) -> str | None:
        """A file with a flat end may have been allocated whole, and be filled only in part."""
        try:
            samples = snapshot.read()
        except IncipientError:
            return None
        if samples.shape[1] < self.machine.conditions.length:
            return None
        alive = (np.ptp(samples[:, -256:], axis=1) > 0).any()
        return digest_of(replace(snapshot, read=lambda: samples)) if alive else None

    def _lacks_speed(self, snapshot: Snapshot) -> bool:
        """The manifest's row may be written after its file."""
        wanted = self.machine.conditions.nominal_rpm and snapshot.rpm is None
        return bool(wanted and locate(self.folder, self.manifest))


def stamp_of(file: Path | os.DirEntry[str]) -> Stamp:
    """Empty for a folder, and for a file that has gone."""
    try:
        status = file.stat()
    except FileNotFoundError:
        return []
    return [status.st_size, status.st_mtime_ns] if S_ISREG(status.st_mode) else []
