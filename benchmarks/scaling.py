"""Time, peak memory and report size of `incipient analyze` as simulated input grows.

At full size this writes up to 1.3 GB at a time to the temporary folder. It needs Linux or macOS.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import soundfile

from incipient.datasets.simulated import Simulated

RATE, HEALTHY = 20480, 100


def life(snapshots: int, channels: int, rate: int) -> Iterator[np.ndarray]:
    """Seconds of `(channels, samples)`; only channel 1 is damaged, in the last third."""
    onsets = [2 * snapshots // 3, *[None] * (channels - 1)]
    models = [
        Simulated(snapshots, None, onset, length=rate, rate=rate, seed=seed)
        for seed, onset in enumerate(onsets)
    ]
    for moment in zip(*(model.load().recording for model in models), strict=True):
        yield np.concatenate([snapshot.read() for snapshot in moment])


def write_folder(scratch: Path, snapshots: int, channels: int) -> Path:
    (folder := scratch / "recordings").mkdir()
    for number, samples in enumerate(life(snapshots, channels, RATE), 1):
        soundfile.write(folder / f"{number}.wav", samples.T, RATE, "FLOAT")
    return folder


def write_wav(scratch: Path, seconds: int) -> Path:
    with soundfile.SoundFile(scratch / "long.wav", "w", 48000, 1, "FLOAT") as file:
        for samples in life(seconds, 1, 48000):
            file.write(samples.T)
    return scratch / "long.wav"


def measure(write: Callable[[Path], Path]) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "incipient", "analyze", str(write(Path(scratch)))]
        command += ["--rpm=1800", "--bearing=6205", f"--healthy={HEALTHY}", f"--out={scratch}"]
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        report = (Path(scratch) / "report.html").stat().st_size
    return f"{seconds:.1f} s | {peak / 1e6:.0f} MB | {report / 1e6:.1f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1000, help="the smallest run, 200 or more")
    size = parser.parse_args().size
    seconds = round(3.6 * size)
    cases = {
        f"{size:,} snapshots of {RATE:,} samples": partial(
            write_folder, snapshots=size, channels=1
        ),
        f"{10 * size:,} such snapshots": partial(write_folder, snapshots=10 * size, channels=1),
        f"A WAV file of {seconds / 60:g} minutes at 48 kHz": partial(write_wav, seconds=seconds),
        f"{size:,} snapshots of 16 channels": partial(write_folder, snapshots=size, channels=16),
    }
    print("| Simulated input | Time | Peak memory | Report |\n|---|---|---|---|")
    for name, write in cases.items():
        print(f"| {name} | {measure(write)} |", flush=True)


if __name__ == "__main__":
    main()
