"""Time and peak memory of `analyze` and of the pipeline's stages, as simulated input grows.

At full size this writes up to 1.7 GB at a time to the temporary folder. It needs Linux or macOS.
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


def measured(folder: str, *arguments: str) -> str:
    """The time and peak memory of `python -m ARGUMENTS`, as two cells of a table."""
    command, start = [sys.executable, "-m", *arguments], time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return f"{time.perf_counter() - start:.1f} s | {peak / 1e6:.0f} MB"


def analyze(write: Callable[[Path], Path]) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        options = "--rpm=1800", "--bearing=6205", f"--healthy={HEALTHY}", "--out=."
        cost = measured(scratch, "incipient", "analyze", str(write(Path(scratch))), *options)
        return f"{cost} | {(Path(scratch) / 'report.html').stat().st_size / 1e6:.1f} MB"


def stages(snapshots: int) -> Iterator[tuple[str, str]]:
    """DVC's own commands for DIDAD, on a params.yaml of their own."""
    command = [sys.executable, "-m", "incipient", "run", "--cfg=job", "--resolve", "detector=didad"]
    command += [f"dataset.snapshots={snapshots}", f"dataset.length={RATE}"]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "params.yaml").write_bytes(subprocess.check_output(command))
        measured(scratch, "incipient.pipeline.repro", "download")
        for stage in ("transform", "train"):
            yield stage, measured(scratch, "incipient.pipeline.repro", stage, "didad")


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
        print(f"| {name} | {analyze(write)} |", flush=True)
    for snapshots in (size, 10 * size):
        for stage, cost in stages(snapshots):
            print(f"| DIDAD's {stage} stage, {snapshots:,} snapshots | {cost} | |", flush=True)


if __name__ == "__main__":
    main()
