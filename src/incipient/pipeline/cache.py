"""Transformed snapshots on disk, shared by DVC's stages, runs and the jobs of a sweep."""

import hashlib
import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import joblib
import numpy as np
from filelock import FileLock, Timeout
from joblib.externals.loky import ProcessPoolExecutor
from tqdm import tqdm

from incipient.config import build
from incipient.datasets.run import Run
from incipient.errors import require
from incipient.monitor import Monitor
from incipient.pipeline.settings import Settings, outputs
from incipient.storage import atomic
from incipient.transforms.measurement import Measurement

BLOCK_SAMPLES = 2**20  # a block holds as many snapshots as have about this many samples
WORTH_A_PROCESS = 5.0  # seconds of work; starting one takes about half of that
_CODE = ("transforms/*.py", "readers/*.py", "datasets/*.py", "recording.py", "bearings.py")
_LIBRARIES = ("numpy", "scipy", "pywavelets", "emd")


class Cache:
    """One run's measurements under one transform, in order: memory-mapped blocks of float32.

    Each block has its own lock, so parallel jobs share out the work, and an interrupted one is
    taken up where it stopped. One block is in memory at a time.
    """

    def __init__(self, dataset: Settings, transform: Settings, root: Path | None = None) -> None:
        self._arguments = dataset, transform, root or outputs() / "cache"
        self.run: Run = build(dataset).load()
        recording = self.run.recording
        self._monitor = Monitor(build(transform), detector=None)
        self._monitor.prepare(recording[: self.run.labels.healthy], channel=self.run.channel)
        code = _code(type(self._monitor.transform).__module__)
        identity = [data_key(self.run), repr(self._monitor.conditions), transform, code]
        self.key = _digest(json.dumps(identity, sort_keys=True).encode())
        self._folder = self._arguments[2] / self.key
        self._starts = range(0, len(recording), max(1, BLOCK_SAMPLES // recording.length))

    def __iter__(self) -> Iterator[Measurement]:
        self.fill()
        for start in self._starts:
            rows = iter(np.load(self._path(start, "npy"), mmap_mode="r"))
            for facts in json.loads(self._path(start, "json").read_bytes()):
                yield Measurement(**facts | {"row": next(rows) if facts["row"] else None})

    def fill(self) -> None:
        """Transform what is missing, in more processes where the first block shows that it pays."""
        missing = [start for start in self._starts if not self._has(start)]
        if not missing:
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            for start in tqdm(missing, "transform", unit="block", leave=False, disable=None):
                began = time.process_time()
                self._try_block(start)
                if start == missing[0]:
                    work = (time.process_time() - began) * (len(missing) - 1)
                    self._start_helpers(stack, min(_cores() - 1, int(work / WORTH_A_PROCESS)))
            for start in missing:
                self._write_block(start, wait=-1)

    def _start_helpers(self, stack: ExitStack, count: int) -> None:
        """A helper that fails costs only time: `fill` ends by writing whatever is still missing."""
        if count > 0:
            pool = stack.enter_context(ProcessPoolExecutor(count, env={"OMP_NUM_THREADS": "1"}))
            stack.callback(pool.shutdown, kill_workers=True)
            for _ in range(count):
                pool.submit(_help, *self._arguments)

    def _try_block(self, start: int) -> None:
        with suppress(Timeout):
            self._write_block(start, wait=0)

    def _write_block(self, start: int, wait: float) -> None:
        with FileLock(self._path(start, "lock"), timeout=wait):
            if self._has(start):
                return
            snapshots = self.run.recording[start : start + self._starts.step]
            block = [self._monitor.measure(snapshot) for snapshot in snapshots]
            rows = [each.row for each in block if each.row is not None]
            require(len({row.shape for row in rows}) < 2, "the transform's rows differ in shape")
            facts = [vars(each) | {"row": each.row is not None} for each in block]
            with atomic(self._path(start, "npy")) as draft:
                np.save(draft, np.array(rows, dtype=np.float32))
            with atomic(self._path(start, "json")) as draft:
                draft.write_text(json.dumps(facts, default=float))

    def _has(self, start: int) -> bool:
        return self._path(start, "json").exists() and self._path(start, "npy").exists()

    def _path(self, start: int, suffix: str) -> Path:
        return self._folder / f"{start}-{self._starts.step}.{suffix}"


def data_key(run: Run) -> str:
    """Changes with the run's samples, channel or speeds. Without a fingerprint, all is read."""
    recording = run.recording
    samples = recording.fingerprint or [_digest(each.read().tobytes()) for each in recording]
    speeds = [(each.number, each.rpm) for each in recording]
    return _digest(repr((samples, run.channel, speeds)).encode())


def _help(dataset: Settings, transform: Settings, root: Path) -> None:
    helper = Cache(dataset, transform, root)
    for start in reversed(helper._starts):
        helper._try_block(start)


def _cores() -> int:
    """The joblib and Ray launchers give each job its share of the cores by this variable."""
    share = os.environ.get("OMP_NUM_THREADS", "")
    return int(share) if share.isdigit() else joblib.cpu_count()


@cache
def _code(transform_module: str) -> str:
    """All that stands between a file and a row, a plug-in transform's own module included."""
    package = Path(__file__).parents[1]
    files = [file for pattern in _CODE for file in sorted(package.glob(pattern))]
    if own := getattr(sys.modules[transform_module], "__file__", None):
        files.append(Path(own))
    libraries = repr([version(name) for name in _LIBRARIES]).encode()
    return _digest(b"".join([libraries, *(file.read_bytes() for file in files)]))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]
