"""The three runs to failure of the University of Cincinnati's IMS centre."""

from dataclasses import dataclass
from pathlib import Path

from incipient.bearings import INNER_RACE, OUTER_RACE, ROLLING_ELEMENT
from incipient.datasets import published
from incipient.datasets.download import Download, data_folder, fetch_run, is_present
from incipient.datasets.run import Labels, Run
from incipient.datasets.settings import require_whole

CREDIT = "Lee, Qiu, Yu, Lin and Rexnord, University of Cincinnati; NASA Prognostics Data Repository"
ARCHIVE = Download(
    "4. Bearings.zip",
    "https://phm-datasets.s3.amazonaws.com/NASA/4.+Bearings.zip",
    "21001ac266c465f5d345ec42d7b508c6a6328487fd9d4d7774422dd5ea10ad83",
)
# The publishers say 20 kHz, but the fault lines fit 20,480 Hz.
RATE, RPM, BEARING = 20_480, 2000, "ZA-2115"

_NAMES = {1: "1st_test", 2: "2nd_test", 3: "3rd_test"}
_UNPACKED = {**_NAMES, 3: "4th_test/txt"}
# By test and channel. The marks are model-labelled, and the faults are the publishers' findings.
_MARKS = {
    (2, 1): Labels(healthy=300, quiet_until=532, onset=533, warn_by=535),
    (2, 2): Labels(healthy=300, quiet_until=530),
}
_FAULTS = {
    (1, 5): INNER_RACE,
    (1, 6): INNER_RACE,
    (1, 7): ROLLING_ELEMENT,
    (1, 8): ROLLING_ELEMENT,
    (2, 1): OUTER_RACE,
    (3, 3): OUTER_RACE,
}


@dataclass(frozen=True)
class IMS:
    """Test 1 has two channels on each of four bearings, and tests 2 and 3 have one."""

    test: int = 2
    channel: int = 1
    healthy: int | None = None

    def __post_init__(self) -> None:
        require_whole("test", self.test, 1, 3)
        require_whole("channel", self.channel, 1, 8 if self.test == 1 else 4)
        published.check_baseline(self.healthy, _MARKS.get((self.test, self.channel)))

    def fetch(self) -> None:
        if not is_present(self._folder()):
            others = [name for test, name in _NAMES.items() if test != self.test]
            fetch_run(_UNPACKED[self.test], data_folder() / "ims", [ARCHIVE], leave_packed=others)

    def load(self) -> Run:
        key = self.test, self.channel
        recording = published.open_run(
            self._folder(), rate=RATE, rpm=RPM, bearing=BEARING, channel=self.channel
        )
        labels = published.labelled(recording, _MARKS.get(key), self.healthy, _FAULTS.get(key))
        return Run(f"ims/{_NAMES[self.test]}", recording, self.channel, labels, CREDIT)

    def _folder(self) -> Path:
        """Where the files are, in a copy that may have been unpacked into a folder of its name."""
        root, name, unpacked = data_folder() / "ims", _NAMES[self.test], _UNPACKED[self.test]
        places = (root / name / unpacked, root / unpacked, root / name / "txt", root / name)
        return next((place for place in places if is_present(place)), root / unpacked)
