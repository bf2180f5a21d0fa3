import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from types import SimpleNamespace

import numpy as np
import pytest

from incipient.datasets.run import Labels, Run
from incipient.monitor import Monitor
from incipient.pipeline import cache as cache_module
from incipient.pipeline.cache import Cache
from incipient.recording import Recording
from incipient.transforms.wavelet import WaveletBands

WAVELET = {"_target_": "incipient.transforms.wavelet.WaveletBands"}
NOISE = {"_target_": "plugged.Noise"}
COUNTED = {"_target_": "plugged.Counted"}
calls = []


@dataclass
class Noise:
    """Has no fingerprint, unless it is given one. Snapshot 23 is unreadable."""

    seed: int = 0
    rate: float = 1000
    rpm: float | None = None
    channel: int = 1
    fingerprint: str = ""

    def load(self):
        samples = np.random.default_rng(self.seed).normal(size=(30, 2, 256))
        samples[22] = np.nan
        recording = Recording.from_array(samples, rate=self.rate, rpm=self.rpm)
        recording = replace(recording, fingerprint=self.fingerprint)
        return Run("noise", recording, self.channel, Labels(20))


@dataclass
class Counted:
    fail_after: int = 10**6

    def __call__(self, samples, conditions):
        if len(calls) >= self.fail_after:
            calls.clear()
            raise KeyboardInterrupt
        calls.append(samples)
        return samples[:2]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch, tmp_path):
    plugged = SimpleNamespace(Noise=Noise, Counted=Counted, __spec__=None)
    monkeypatch.setitem(sys.modules, "plugged", plugged)
    monkeypatch.setattr(cache_module, "BLOCK_SAMPLES", 256 * 4)
    monkeypatch.chdir(tmp_path)
    calls.clear()


def test_it_gives_what_the_monitor_measures():
    cache = Cache(NOISE | {"channel": 2, "rpm": 600}, WAVELET)
    recording = cache.run.recording
    monitor = Monitor(WaveletBands(), None).prepare(recording[:20], channel=2)
    kept = list(cache)
    for ours, snapshot in zip(kept, recording, strict=True):
        np.testing.assert_equal(vars(ours), vars(monitor.measure(snapshot)))
    assert isinstance(kept[0].row, np.memmap)
    assert "NaN" in kept[22].problem


def test_parallel_jobs_transform_each_snapshot_once():
    caches = [Cache(NOISE, COUNTED) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda cache: len(list(cache)), caches)) == [30] * 4
    assert len(calls) == 29


def test_an_interrupted_fill_is_taken_up_where_it_stopped():
    cache = Cache(NOISE, COUNTED | {"fail_after": 18})
    with pytest.raises(KeyboardInterrupt):
        cache.fill()
    assert len(list(cache)) == 30
    assert len(calls) == 29 - 16


def test_the_key_follows_data_conditions_parameters_and_code(monkeypatch):
    changes = [{}, {"seed": 1}, {"rate": 2000}, {"rpm": 900}, {"channel": 2}, {"fingerprint": "a"}]
    keys = [Cache(NOISE | change, WAVELET).key for change in changes]
    assert Cache(NOISE, WAVELET).key == keys[0]
    keys.append(Cache(NOISE, WAVELET | {"wavelet": "db4"}).key)
    monkeypatch.setattr(cache_module, "_code", lambda module: "edited")
    keys.append(Cache(NOISE, WAVELET).key)
    assert len(set(keys)) == len(keys)


def test_a_helper_process_writes_the_same_blocks(monkeypatch, tmp_path):
    monkeypatch.undo()
    dataset = {"_target_": "incipient.datasets.simulated.Simulated", "length": 8192}
    alone, helped = (Cache(dataset, WAVELET, tmp_path / name) for name in ("alone", "helped"))
    expected = [each.row for each in alone]

    class Awaited(cache_module.ProcessPoolExecutor):
        def submit(self, *arguments):
            super().submit(*arguments).result()
            assert len(list(tmp_path.glob("helped/*/*.npy"))) == 2

    monkeypatch.setattr(cache_module, "ProcessPoolExecutor", Awaited)
    monkeypatch.setattr(cache_module, "WORTH_A_PROCESS", 1e-9)
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    measured = []
    monkeypatch.setattr(
        Monitor, "measure", lambda *a, real=Monitor.measure: measured.append(1) or real(*a)
    )
    np.testing.assert_array_equal([each.row for each in helped], expected)
    assert len(measured) == 128
