import numpy as np
import pytest
from scipy import signal

from incipient.datasets.impacts import impacts
from incipient.datasets.simulated import Simulated

RATE = 20480
IMPACTS = {"length": RATE, "rate": RATE, "frequency": 107, "resonance": 4000, "damping": 0.05}


def envelope_spectrum(x):
    power = np.abs(signal.hilbert(x)) ** 2
    return np.abs(np.fft.rfft(power - power.mean()))


def levels(recording):
    return np.array([snapshot.read().std() for snapshot in recording])


def test_impacts_ring_the_resonance_at_their_rate():
    x = impacts(np.random.default_rng(0), **IMPACTS)
    frequency, power = signal.welch(x, RATE)
    assert np.mean(x**2) == pytest.approx(1, rel=1e-5)
    assert frequency[power.argmax()] == pytest.approx(4000, abs=100)
    assert envelope_spectrum(x).argmax() == 107


def test_modulation_adds_sidebands():
    steady, modulated = (
        envelope_spectrum(impacts(np.random.default_rng(0), **IMPACTS, jitter=0, modulation=hertz))
        for hertz in (0, 30)
    )
    assert steady[[77, 137]].max() < 0.05 * steady[107]
    assert modulated[[77, 137]].min() > 0.4 * modulated[107]


def test_a_snapshot_shorter_than_the_period_still_holds_an_impact():
    for seed in range(20):
        x = impacts(np.random.default_rng(seed), **{**IMPACTS, "length": 256, "frequency": 5})
        assert np.mean(x**2) == pytest.approx(1, rel=1e-5)


@pytest.mark.parametrize(
    ("part", "order"), [("outer race", 3.585), ("inner_race", 5.415), ("rolling element", 4.714)]
)
def test_the_chosen_part_strikes_at_its_own_rate(part, order):
    run = Simulated(part=part, length=RATE).load()
    spectrum = envelope_spectrum(run.recording.snapshots[-1].read()[0])
    assert 60 + spectrum[60:].argmax() == pytest.approx(order * 30, rel=0.015)
    assert run.labels.fault == part.replace("_", " ")


def test_the_damage_begins_exactly_at_the_onset():
    failing, healthy = Simulated().load(), Simulated(onset=None).load()
    same = levels(failing.recording) == levels(healthy.recording)
    assert same.tolist() == [True] * 149 + [False] * 91
    assert (failing.labels.quiet_until, healthy.labels.onset) == (149, None)


@pytest.mark.parametrize("seed", range(3))
def test_rms_warns_late_and_never_falsely(seed):
    level = levels(Simulated(seed=seed).load().recording)
    over = level > level[:100].mean() + 3 * level[:100].std()
    first = np.convolve(over, np.ones(3)).tolist().index(3) + 1
    assert 170 < first < 220


def test_drift_stays_bounded():
    recording = Simulated(snapshots=100_000, onset=None, length=2048).load().recording
    assert levels(recording[-300:]).mean() == pytest.approx(levels(recording[:300]).mean(), 0.01)


def test_seeds_repeat_and_differ():
    prints = [Simulated(seed=seed).load().recording.fingerprint for seed in (0, 0, 1)]
    assert prints[0] == prints[1] != prints[2]
