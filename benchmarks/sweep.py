"""The `balance_ratio` sweep beside nine separate runs: `python benchmarks/sweep.py [EPOCHS]`.

Both are whole processes on the simulated default, from an empty folder, with every core. The
separate runs share their transform cache and database too, so that only the sweep's way of working
is timed. With few epochs, starting a process weighs more, which favours the sweep.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from timing import Comparison, timed

RATIOS = [tenths / 10 for tenths in range(1, 10)]


def compare(epochs: int = 200) -> list[Comparison]:
    ours, swept = timed(lambda: sweep(epochs))
    theirs, separate = timed(lambda: separate_runs(epochs))
    if not np.allclose(swept, separate, rtol=0, atol=1e-9):
        raise AssertionError(f"the AUCs differ: {swept} and {separate}")
    work, agreement = f"The balance_ratio sweep, {epochs} epochs", "the same AUCs"
    return [Comparison(work, "nine separate runs", ours, theirs, 2, agreement)]


def sweep(epochs: int) -> list[float]:
    with TemporaryDirectory() as folder:
        run(folder, epochs, "-m", "experiment=balance_ratio", "seed=0", "hydra.sweep.dir=out")
        return pd.read_csv(Path(folder, "out/summary.csv")).auc.tolist()


def separate_runs(epochs: int) -> list[float]:
    aucs = []
    with TemporaryDirectory() as folder:
        for ratio in RATIOS:
            setting = f"detectors.didad.balance_ratio={ratio}"
            run(folder, epochs, "detector=didad", setting, "hydra.run.dir=out")
            aucs.append(json.loads(Path(folder, "out/didad/metrics.json").read_text())["auc"])
    return aucs


def run(folder: str, epochs: int, *arguments: str) -> None:
    command = [sys.executable, "-m", "incipient", "run", f"trainer.max_epochs={epochs}", *arguments]
    unset = ("MLFLOW_TRACKING_URI", "OMP_NUM_THREADS")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)


if __name__ == "__main__":
    for each in compare(*map(int, sys.argv[1:])):
        print(f"{each.work}: {each.ours:.0f} s against {each.theirs:.0f} s, {each.ratio:.1f}x")
