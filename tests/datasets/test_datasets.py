import pickle
from dataclasses import asdict
from datetime import datetime

import numpy as np
import pytest
import scipy.io
from omegaconf import OmegaConf

from incipient.config import CONF, build
from incipient.datasets import cwru, femto, xjtu
from incipient.datasets.cwru import CWRU
from incipient.datasets.femto import FEMTO
from incipient.datasets.files import SHORTEST_BASELINE, Files
from incipient.datasets.ims import IMS
from incipient.datasets.run import Labels
from incipient.datasets.simulated import Simulated
from incipient.datasets.xjtu import XJTU
from incipient.errors import IncipientError
from incipient.monitor import MIN_BASELINE


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("INCIPIENT_DATA", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("default", [Simulated(), IMS(), FEMTO(), XJTU(), CWRU(), Files(".")])
def test_the_config_holds_every_setting_and_its_default(default):
    name = type(default).__name__.lower()
    settings = OmegaConf.to_container(OmegaConf.load(CONF / "dataset" / f"{name}.yaml"))
    settings |= {"path": "."} if name == "files" else {}
    assert settings.keys() == {"_target_", *asdict(default)}
    assert pickle.loads(pickle.dumps(build(settings))) == default


@pytest.mark.parametrize(
    ("dataset", "settings", "message"),
    [
        (Simulated, {"onset": 50}, "onset must be a whole number from 101 to 240"),
        (Simulated, {"part": "shaft"}, "outer race, inner race"),
        (Simulated, {"rate": "fast"}, "rate must be a number"),
        (Simulated, {"length": 100.5}, "length"),
        (IMS, {"test": 4}, "test"),
        (IMS, {"channel": 5}, "channel"),
        (IMS, {"healthy": 600}, "healthy must be a whole number from 1 to 532"),
        (FEMTO, {"run": "Bearing3_4"}, "Bearing3_3"),
        (XJTU, {"run": 11}, "Bearing3_5"),
        (CWRU, {"fault": 131.5}, "file's number"),
        (CWRU, {"fault": 130, "rate": 48000}, "12000"),
        (Files, {}, "dataset.path"),
        (Files, {"path": ".", "bearing": "6"}, "unknown bearing"),
    ],
)
def test_settings_are_checked_at_once(dataset, settings, message):
    with pytest.raises(IncipientError, match=message):
        dataset(**settings)


def test_every_published_run_is_selectable():
    assert (len(femto.RUNS), len(xjtu.RUNS), len(cwru.records())) == (17, 15, 161)
    healthy = {each.rpm: each.file for each in cwru.records().values() if not each.part}
    assert healthy == {1797: 97, 1772: 98, 1750: 99, 1730: 100}
    assert {each.rpm for each in cwru.records().values()} == healthy.keys()


def test_a_run_without_labels_gets_a_baseline_and_no_marks(data):
    with pytest.raises(IncipientError, match="Bearing2_7 is missing"):
        FEMTO("Bearing2_7").load()
    folder = data / "femto/Full_Test_Set/Bearing2_7"
    folder.mkdir(parents=True)
    for number in range(150):
        (folder / f"acc_{number:05}.csv").write_text("0.5;0.1\n-0.5;0.2\n" * 40)
    assert FEMTO("Bearing2_7").load().labels == Labels(healthy=30)


def test_cwru_joins_the_records_at_one_rate(data):
    def tone(hertz, rate):
        return np.sin(2 * np.pi * hertz * np.arange(5 * rate) / rate)[:, None]

    (data / "cwru").mkdir()
    # The 10 kHz tone would fold to 2 kHz without a filter; 99.mat holds 98's variables too.
    healthy = {"X099_DE_time": tone(750, 48000) + tone(10_000, 48000), "X098_DE_time": tone(9, 99)}
    scipy.io.savemat(data / "cwru/99.mat", healthy)
    scipy.io.savemat(data / "cwru/132.mat", {"X056_DE_time": tone(1500, 12000)})
    run = CWRU(132, length=1000).load()
    assert run.labels == Labels(36, quiet_until=60, onset=61, warn_by=120, fault="outer race")
    before, after = run.recording.snapshots[30], run.recording.snapshots[60]
    np.testing.assert_allclose(before.read()[0], tone(750, 12000)[30_000:31_000, 0], atol=0.01)
    np.testing.assert_allclose(after.read()[0], tone(1500, 12000)[:1000, 0], atol=1e-6)
    assert (before.file, after.file, after.rpm) == ("99.mat", "132.mat", 1750)


def test_the_users_files(tmp_path):
    np.save(tmp_path / "pump.npy", np.random.default_rng(0).standard_normal((90, 2, 128)))
    settings = {"path": str(tmp_path / "pump.npy"), "rate": 1000, "channel": 2, "bearing": 6205}
    run = Files(**settings).load()
    assert (run.channel, run.labels) == (2, Labels(30))
    assert run.recording.bearing.bpfo == pytest.approx(3.585, abs=1e-3)
    assert Files(**settings, healthy=40, onset=70).load().labels == Labels(40, 69, 70, 90)
    with pytest.raises(IncipientError, match="leaves none"):
        Files(**settings, healthy=90).load()
    assert SHORTEST_BASELINE == MIN_BASELINE


@pytest.mark.parametrize(
    ("dataset", "count", "length", "onset"),
    [(IMS(), 984, 20480, 533), (FEMTO(), 2803, 2560, 1314), (XJTU(), 123, 32768, 76)],
)
def test_real_runs_match_another_reader(real_data, dataset, count, length, onset):
    run = dataset.load()
    assert (len(run.recording), run.recording.length, run.labels.onset) == (count, length, onset)
    snapshot = run.recording.snapshots[9]
    path = next(real_data.glob(f"{run.name.replace('/', '/**/')}/{snapshot.file}"))
    ims, header = isinstance(dataset, IMS), isinstance(dataset, XJTU)
    columns = np.loadtxt(path, delimiter=None if ims else ",", skiprows=int(header)).T
    np.testing.assert_array_equal(snapshot.read(), columns[0 if ims else -2 :].astype(np.float32))
    if ims:
        assert snapshot.time == datetime(2004, 2, 12, 12, 2, 39)


def test_real_cwru(real_data):
    run = CWRU().load()
    assert (len(run.recording), run.recording.rate, run.labels.onset) == (178, 12000, 60)
