"""The 17 runs to failure of FEMTO-ST's PRONOSTIA rig."""

from dataclasses import dataclass

from incipient.datasets import published
from incipient.datasets.download import Download, data_folder, fetch_run
from incipient.datasets.run import Labels, Run
from incipient.datasets.settings import require_choice, require_whole

CREDIT = "Nectoux et al., IEEE PHM 2012; FEMTO-ST Institute"
ARCHIVE = Download(
    "10. FEMTO Bearing.zip",
    "https://phm-datasets.s3.amazonaws.com/NASA/10.+FEMTO+Bearing.zip",
    "e21bb22bd8d54fd18ebe98b4b4e094c0c40469bda19811a2a642d5cc84ebd81f",
)
RATE, BEARING = 25_600, "PRONOSTIA"
# Each run's folder and speed. `Test_set` holds the runs of `Full_Test_Set`, cut short.
RUNS = {
    f"Bearing{condition}_{n}": ("Learning_set" if n <= 2 else "Full_Test_Set", rpm)
    for condition, count, rpm in ((1, 7, 1800), (2, 7, 1650), (3, 3, 1500))
    for n in range(1, count + 1)
}

# Model-labelled on channel 1; the onsets are figures in common use.
_MARKS = {
    ("Bearing1_1", 1): Labels(healthy=200, quiet_until=1100, onset=1314, warn_by=1500),
    ("Bearing1_2", 1): Labels(healthy=200, quiet_until=700, onset=826, warn_by=832),
    ("Bearing2_1", 1): Labels(healthy=100, quiet_until=120, warn_by=890),
    ("Bearing2_2", 1): Labels(healthy=100, quiet_until=160, onset=198, warn_by=260),
    ("Bearing3_1", 1): Labels(healthy=200, quiet_until=470, onset=493, warn_by=499),
    ("Bearing3_2", 1): Labels(healthy=200, quiet_until=1400, onset=1597, warn_by=1620),
}


@dataclass(frozen=True)
class FEMTO:
    """Channel 1 is horizontal, and channel 2 vertical."""

    run: str = "Bearing1_1"
    channel: int = 1
    healthy: int | None = None

    def __post_init__(self) -> None:
        require_choice("run", self.run, RUNS)
        require_whole("channel", self.channel, 1, 2)
        published.check_baseline(self.healthy, _MARKS.get((self.run, self.channel)))

    def fetch(self) -> None:
        paths = {run: f"{folder}/{run}" for run, (folder, _) in RUNS.items()}
        fetch_run(paths[self.run], data_folder() / "femto", [ARCHIVE], siblings=paths.values())

    def load(self) -> Run:
        part, rpm = RUNS[self.run]
        folder = data_folder() / "femto" / part / self.run
        recording = published.open_run(
            folder, rate=RATE, rpm=rpm, bearing=BEARING, channel=self.channel
        )
        labels = published.labelled(recording, _MARKS.get((self.run, self.channel)), self.healthy)
        return Run(f"femto/{self.run}", recording, self.channel, labels, CREDIT)
