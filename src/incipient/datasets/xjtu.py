"""The 15 runs to failure of Xi'an Jiaotong University and Sumyoung (XJTU-SY)."""

from incipient.bearings import CAGE, INNER_RACE, OUTER_RACE
from incipient.datasets.download import Download
from incipient.datasets.published import Rig, RigRun
from incipient.datasets.run import Labels

CREDIT = "Wang, Lei, Li and Li, IEEE Transactions on Reliability 69(1)"
_DRIVE_FILES = (
    (
        "1ATvZuD6j3bPxhyR07Zm-PURmOC4b4uRn",
        "c500657353f089a4ab50212ff4ddfc7b982729e92e2b127440c8ad881d80b968",
    ),
    (
        "162KvWNIpBGtd7EDWo4yP1j5XsaoNHOYU",
        "4dfa6286a8e9c7cec1e925b347642349f36e27ab3f703c90d1d08977b7b4f61f",
    ),
    (
        "1NvzrGW-KOSy48OZmiFxlE3TPV4CKAcw0",
        "6929f531284f79e0209246b4ee23b23dd8d4faac1c0c3ff8fb131cda4a18bd3a",
    ),
    (
        "1VuQ5-mK11p1S2pTxUZaH_IxOwUlsmN0S",
        "2245825acd29bed3b95e7a77879a3fbadf20f4ad4f99486384c714174621597d",
    ),
    (
        "1WH4OU4MLaMGQkbh6DghxPA5Dwvsq8tEf",
        "e1b0a41a32b865e48ea7981c56f952a960d94335f3496b72eb4a65932f1671bd",
    ),
    (
        "1wzQzQUx6-J8DuGczT81OkrkTgOUwL-I_",
        "df1854821a9d481104476379f7bc045ea1e101427c6e36145cd7677dc7c4a684",
    ),
)
VOLUMES = tuple(
    Download(
        f"XJTU-SY_Bearing_Datasets.part{number:02}.rar",
        f"https://drive.usercontent.google.com/download?id={file}&export=download&confirm=t",
        sha256,
    )
    for number, (file, sha256) in enumerate(_DRIVE_FILES, 1)
)
_CONDITIONS = (("35Hz12kN", 2100), ("37.5Hz11kN", 2250), ("40Hz10kN", 2400))
RUNS = {
    f"Bearing{number}_{n}": condition
    for number, condition in enumerate(_CONDITIONS, 1)
    for n in range(1, 6)
}

# Model-labelled on channel 1; the onset is a figure in common use.
_MARKS = {("Bearing1_1", 1): Labels(healthy=25, quiet_until=60, onset=76, warn_by=80)}
# The publishers' findings. Bearing1_5 and Bearing3_2 failed on several parts.
_FAULTS = {
    f"Bearing{run}": part
    for part, runs in (
        (OUTER_RACE, ("1_1", "1_2", "1_3", "2_2", "2_4", "2_5", "3_1", "3_5")),
        (INNER_RACE, ("2_1", "3_3", "3_4")),
        (CAGE, ("1_4", "2_3")),
    )
    for run in runs
}


class XJTU(RigRun):
    rig = Rig(
        name="xjtu",
        credit=CREDIT,
        volumes=VOLUMES,
        rate=25_600,
        bearing="UER204",
        runs=RUNS,
        marks=_MARKS,
        faults=_FAULTS,
    )
