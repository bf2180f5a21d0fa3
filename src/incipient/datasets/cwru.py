"""Case Western Reserve University's seeded faults, each behind the healthy record at its load."""

import csv
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from incipient.bearings import INNER_RACE, OUTER_RACE, ROLLING_ELEMENT, Bearing
from incipient.datasets.download import Download, data_folder, fetch_file
from incipient.datasets.run import Labels, Run
from incipient.datasets.settings import require_choice, require_whole
from incipient.errors import require
from incipient.readers import formats
from incipient.readers.opening import fingerprinted
from incipient.recording import Recording, Samples

CREDIT = "Case Western Reserve University Bearing Data Center"
ADDRESS = "https://engineering.case.edu/sites/default/files"

# The fan end's 6203 has 8 balls: its published race orders, 3.053 and 4.947, add up to that.
_BEARINGS = {"DE": Bearing.parse("6205"), "FE": Bearing.from_geometry(8, 0.2656, 1.122, 0)}
_PARTS = {"O": OUTER_RACE, "I": INNER_RACE, "B": ROLLING_ELEMENT}
_BASELINE_SHARE = 0.6


@dataclass(frozen=True)
class Record:
    """A published file. `end` is where the damaged bearing sits: `DE` (drive) or `FE` (fan)."""

    file: int
    part: str | None
    end: str
    rate: int
    rpm: int
    sha256: str

    @property
    def path(self) -> Path:
        return data_folder() / "cwru" / f"{self.file}.mat"


@cache
def records() -> dict[int, Record]:
    lines = Path(__file__).with_suffix(".csv").read_text().splitlines()[1:]
    return {
        int(file): Record(int(file), _PARTS.get(fault[0]), end or "DE", int(rate), int(rpm), sha256)
        for file, fault, end, rate, rpm, sha256 in csv.reader(lines)
    }


@dataclass(frozen=True)
class CWRU:
    """A run made of two records: the healthy one, then file number `fault`.

    `rate` is by default the fault record's; one at 48 kHz is decimated to reach 12 kHz. `channel`
    is `DE` or `FE`, by default the sensor at the damaged bearing. A healthy record (97 to 100)
    as `fault` gives a run that stays healthy.
    """

    fault: int = 130
    rate: int | None = None
    channel: str | None = None
    length: int = 1024
    healthy: int | None = None

    def __post_init__(self) -> None:
        require(
            self.fault in list(records()),
            f"dataset.fault must be a CWRU file's number, such as 105, 118 or 130: {self.fault!r}",
        )
        if self.rate is not None:
            require_choice("rate", self.rate, sorted({12_000, records()[self.fault].rate}))
        if self.channel is not None:
            require_choice("channel", self.channel, _BEARINGS)
        require_whole("length", self.length, 64, 16_384)
        if self.healthy is not None:
            require_whole("healthy", self.healthy, 1, 10_000)

    def fetch(self) -> None:
        for record in self._records():
            name = record.path.name
            fetch_file(Download(name, f"{ADDRESS}/{name}", record.sha256), record.path.parent)

    def load(self) -> Run:
        chosen, last = self._records(), records()[self.fault]
        rate, end = self.rate or last.rate, self.channel or last.end
        blocks = [self._snapshots(record, end, rate) for record in chosen]
        files = [each.path.name for each, rows in zip(chosen, blocks, strict=True) for _ in rows]
        recording = Recording.from_array(
            np.concatenate(blocks), rate=float(rate), rpm=last.rpm, bearing=_BEARINGS[last.end]
        )
        named = (replace(each, file=file) for each, file in zip(recording, files, strict=True))
        recording = replace(recording, snapshots=tuple(named), channels=(end,), unit="g")
        quiet = len(blocks[0])
        healthy = self.healthy or round(_BASELINE_SHARE * quiet)
        require_whole("healthy", healthy, 1, min(quiet, len(recording) - 1))
        labels = Labels(healthy, quiet)
        if last.part:
            labels = Labels(healthy, quiet, quiet + 1, len(recording), last.part)
        recording = fingerprinted(recording, (record.path for record in chosen))
        return Run(f"cwru/{self.fault}", recording, 1, labels, CREDIT)

    def _records(self) -> list[Record]:
        chosen = records()[self.fault]
        healthy = [each for each in records().values() if not each.part and each.rpm == chosen.rpm]
        return [*healthy, chosen] if chosen.part else healthy

    def _snapshots(self, record: Record, end: str, rate: int) -> Samples:
        from scipy.signal import decimate

        from incipient.readers import matlab

        path = record.path
        require(path.is_file(), f"{path} is missing: download the dataset, or put a copy there")
        with formats.named(path), formats.explained(path):
            variables = matlab.variables(path)
        # A name's number may be wrong, and a few files hold another record's variables too.
        names = [name for name in variables if name.endswith(f"{end}_time")]
        require(names, f"{path} has no {end} channel")
        samples = variables[max(names, key=lambda name: f"X{record.file:03}_" in name)].ravel()
        if record.rate != rate:
            samples = decimate(samples, int(record.rate // rate), ftype="fir")
        whole = len(samples) // self.length * self.length
        return np.asarray(samples[:whole], np.float32).reshape(-1, self.length)
