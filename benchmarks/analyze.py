"""`incipient analyze` beside a script of pandas, SciPy and Isolation Forest, and beside real time.

The input is IMS test 2 under INCIPIENT_DATA; without it, simulated files in the same form.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import Comparison, timed

import incipient
from incipient.datasets.simulated import Simulated
from incipient.monitoring.machine import Machine

RATE, RPM, BEARING, HEALTHY = 20480, 2000, "ZA-2115", 300
SCRIPT = Path(__file__).with_name("analyze_by_hand.py")


def compare() -> list[Comparison]:
    with tempfile.TemporaryDirectory() as scratch:
        name, folder = recordings(Path(scratch))
        return [whole_process(name, folder, Path(scratch)), real_time(name, folder, Path(scratch))]


def recordings(scratch: Path) -> tuple[str, Path]:
    data = os.environ.get("INCIPIENT_DATA")
    if data and (folder := Path(data) / "ims" / "2nd_test").is_dir():
        return "IMS test 2", folder
    (folder := scratch / "simulated").mkdir()
    models = [
        Simulated(984, HEALTHY, onset, length=RATE, rpm=RPM, bearing=BEARING, seed=seed)
        for seed, onset in enumerate((533, None))
    ]
    for one, other in zip(*(model.load().recording for model in models), strict=True):
        values = np.column_stack([one.read()[0], other.read()[0]]).ravel().tolist()
        (folder / f"{one.time:%Y.%m.%d.%H.%M.%S}").write_text("%.3f\t%.3f\n" * RATE % (*values,))
    return "simulated files", folder


def whole_process(name: str, folder: Path, scratch: Path) -> Comparison:
    options = ["--rate", RATE, "--rpm", RPM, "--bearing", BEARING, "--healthy", HEALTHY]
    ours, _ = timed(
        lambda: python("-m", "incipient", "analyze", folder, *options, "--out", scratch), 5
    )
    theirs, printed = timed(lambda: python(SCRIPT, folder, scratch / "by-hand.csv"), 5)
    channels = json.loads((scratch / "summary.json").read_text())["channels"]
    warnings = channels[0]["first_warning"], json.loads(printed)[0]
    if None in warnings:
        raise AssertionError(f"both must warn of the damage on channel 1: {warnings}")
    return Comparison(
        f"`incipient analyze` on {name} ({len(channels)} channels), whole process with report",
        "a script of pandas, SciPy envelope features and Isolation Forest",
        ours,
        theirs,
        target=2,
        agreement="channel 1 first warns at {}; the script at {}".format(*warnings),
    )


def real_time(name: str, folder: Path, scratch: Path) -> Comparison:
    """One snapshot at a time, as they would arrive, half of them healthy and half in warning."""
    options = {"rate": RATE, "rpm": RPM, "bearing": BEARING}
    incipient.fit(folder, **options, healthy=HEALTHY, channel=1, out=scratch / "monitor")
    [loaded] = Machine.load(scratch / "monitor").monitors
    later = incipient.open_recording(folder, **options)[432:632]

    def follow() -> list[str]:
        monitor = loaded.fork()
        return [next(monitor.follow([monitor.measure(each)])).state for each in later]

    seconds, states = timed(follow, 3)
    if states != loaded.assess(later).states:
        raise AssertionError("one snapshot at a time must give the batch's states")
    return Comparison(
        f"A loaded default monitor on one channel of a 1 s snapshot of {name}, read included",
        "real time",
        seconds / len(later),
        later.length / later.rate,
        target=100,
        agreement="the same states as in a batch",
    )


def python(*arguments: object) -> str:
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


if __name__ == "__main__":
    for each in compare():
        print(f"{each.ratio:.1f}x", each)
