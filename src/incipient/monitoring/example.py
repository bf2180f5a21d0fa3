"""Simulated recordings on disk, for a first try."""

import shlex
from pathlib import Path

import numpy as np

from incipient.datasets.simulated import Simulated
from incipient.errors import require
from incipient.storage import atomic

MODEL = Simulated(length=16384)  # 0.8 s: long enough to show the cage's lines too


def write_example(folder: str | Path) -> str:
    """Write a simulated run to failure, a CSV file a snapshot, and say how to analyze it."""
    folder, model = Path(folder), MODEL
    vacant = not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
    require(vacant, f"{folder} exists and is not an empty folder: choose another")
    recording = model.load().recording
    for snapshot in recording:
        values = np.round(snapshot.read()[0].astype(np.float64), 4).tolist()
        with atomic(folder / f"simulated_{snapshot.time:%Y-%m-%d_%H-%M-%S}.csv") as draft:
            draft.write_text("\n".join(["acceleration", *map(str, values), ""]))
    options = f"--rate {model.rate:g} --rpm {model.rpm:g} --bearing {model.bearing} --unit g"
    return (
        f"Wrote {len(recording)} simulated recordings, with {model.part} damage from snapshot "
        f"{model.onset} on. Try:\n\n"
        f"  incipient analyze {shlex.quote(str(folder))} {options} --healthy {model.healthy}"
    )
