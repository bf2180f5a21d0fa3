"""Files that released formats wrote must open and go on. Run this file to add today's format."""

import csv
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pytest

import incipient
from incipient.storage import FORMAT_VERSION

HERE = Path(__file__).parent
FORMATS = range(1, FORMAT_VERSION + 1)
HEALTHY, WATCHED, ONSET, TOTAL = 40, 45, 51, 56
DETECTORS = {
    "fault_lines": [],
    "rms": [],
    "didad": ["max_epochs=2"],
    "deep_adkpca": ["n_reference=48"],
}


def write_files(folder, numbers):
    """Noise that grows eightfold at the onset. `RandomState` gives the same in every NumPy."""
    folder.mkdir(exist_ok=True)
    for number in numbers:
        noise = np.random.RandomState(number).standard_normal(512)
        np.savetxt(folder / f"{number}.csv", noise * (8 if number >= ONSET else 1), "%.4f")
    return folder


def watch(monitor, folder, out):
    incipient.watch(monitor, folder, out=out, once=True, settle=0.01, on_event=lambda _: None)


@pytest.mark.parametrize("detector", DETECTORS)
@pytest.mark.parametrize("version", FORMATS)
def test_a_stored_monitor_still_judges(version, detector, tmp_path):
    folder = write_files(tmp_path, range(1, TOTAL + 1))
    found = incipient.score(HERE / str(version) / f"{detector}.monitor", folder).channels[1]
    assert found.states[:HEALTHY] == ["baseline"] * HEALTHY
    assert (found.onset, found.state) == (ONSET, "warning")


@pytest.mark.parametrize("version", FORMATS)
def test_a_stored_watch_goes_on(version, tmp_path):
    out = shutil.copytree(HERE / str(version) / "watch", tmp_path / "out")
    later = write_files(tmp_path / "later", range(WATCHED + 1, TOTAL + 1))
    watch(HERE / str(version) / "fault_lines.monitor", later, out)
    rows = list(csv.DictReader((out / "scores.csv").read_text("utf-8-sig").splitlines()))
    assert [int(row["snapshot"]) for row in rows] == list(range(1, TOTAL + 1))
    assert [row["state"] for row in rows[ONSET - 2 : ONSET + 1]] == ["healthy", "watch", "warning"]


if __name__ == "__main__":
    (target := HERE / str(FORMAT_VERSION)).mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        files = write_files(Path(scratch, "pump"), range(1, WATCHED + 1))
        known = {"rate": 5120, "rpm": 1800, "bearing": "6205", "healthy": HEALTHY}
        for name, overrides in DETECTORS.items():
            out = target / f"{name}.monitor"
            incipient.fit(files, **known, detector=name, overrides=overrides, out=out)
        watch(target / "fault_lines.monitor", files, Path(scratch, "out"))
        kept = shutil.ignore_patterns("*.html", "*.json", "*lock*")
        shutil.copytree(Path(scratch, "out"), target / "watch", ignore=kept)
