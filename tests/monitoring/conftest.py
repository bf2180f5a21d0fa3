import csv
import shutil
from datetime import datetime, timedelta

import numpy as np
import pytest

import incipient
from incipient.datasets.simulated import Simulated


class Rig:
    """A short simulated life as CSV files: the drive end fails at 41, the fan end never."""

    options = {"rate": 20480, "rpm": 1800, "bearing": "6205", "healthy": 30}  # noqa: RUF012
    arguments = ("--rate", "20480", "--rpm", "1800", "--bearing", "6205", "--healthy", "30")

    def __init__(self, folder):
        models = [
            Simulated(60, 30, onset, length=4096, onset_db=-6, seed=seed)
            for seed, onset in enumerate((41, None))
        ]
        channels = [[each.read()[0] for each in model.load().recording] for model in models]
        self.samples = np.stack(channels, axis=1).round(4)
        self.folder = folder
        self.names = [
            f"{datetime(2025, 3, 1) + timedelta(hours=hours):%Y-%m-%d_%H-%M-%S}.csv"
            for hours in range(60)
        ]
        for name, samples in zip(self.names, self.samples, strict=True):
            self.write(folder / name, samples)

    @staticmethod
    def write(path, samples, header="drive,fan"):
        np.savetxt(path, samples.T, "%.4f", ",", header=header, comments="")

    def copy(self, folder, which=slice(None)):
        folder.mkdir(exist_ok=True)
        for name in self.names[which]:
            shutil.copy(self.folder / name, folder)
        return folder

    @staticmethod
    def rows(out):
        with (out / "scores.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    @classmethod
    def states(cls, out):
        return [
            (row["snapshot"], row["file"], row["channel"], row["state"]) for row in cls.rows(out)
        ]


@pytest.fixture(scope="session")
def rig(tmp_path_factory):
    return Rig(tmp_path_factory.mktemp("pump"))


@pytest.fixture(scope="session")
def analyzed(rig, tmp_path_factory):
    """The output folder of `analyze` on the whole rig."""
    out = tmp_path_factory.mktemp("analyzed")
    incipient.analyze(rig.folder, **rig.options, unit="g", out=out)
    return out


@pytest.fixture(scope="session")
def saved(rig, tmp_path_factory):
    """The file that `fit` writes for the rig."""
    path = tmp_path_factory.mktemp("saved") / "pump.monitor"
    incipient.fit(rig.folder, **rig.options, unit="g", name="Pump 7", out=path)
    return path
