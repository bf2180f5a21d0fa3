"""The 17 runs to failure of FEMTO-ST's PRONOSTIA rig."""

from incipient.datasets.download import Download
from incipient.datasets.published import Rig, RigRun
from incipient.datasets.run import Labels

CREDIT = "Nectoux et al., IEEE PHM 2012; FEMTO-ST Institute"
ARCHIVE = Download(
    "10. FEMTO Bearing.zip",
    "https://phm-datasets.s3.amazonaws.com/NASA/10.+FEMTO+Bearing.zip",
    "e21bb22bd8d54fd18ebe98b4b4e094c0c40469bda19811a2a642d5cc84ebd81f",
)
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


class FEMTO(RigRun):
    rig = Rig(
        name="femto",
        credit=CREDIT,
        volumes=(ARCHIVE,),
        rate=25_600,
        bearing="PRONOSTIA",
        runs=RUNS,
        marks=_MARKS,
    )
