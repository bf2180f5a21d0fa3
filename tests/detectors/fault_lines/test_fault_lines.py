from dataclasses import replace

import numpy as np
import pytest
from scipy import signal

from incipient.bearings import CAGE, PARTS, Bearing
from incipient.config import build, build_monitor
from incipient.datasets.impacts import impacts
from incipient.evaluation.metrics import run_metrics
from incipient.recording import Recording

RATE, LENGTH, RPM, HEALTHY = 20_480, 8192, 1800, 30
BEARING = Bearing.parse("6205")


def background(count, seed=0, length=LENGTH):
    noise = np.random.default_rng(seed).normal(size=(count, length))
    return signal.lfilter([1], [1, -0.7], noise) * 0.71


def defect(part, count, db, *, rpm=RPM, bearing=BEARING, length=LENGTH):
    rng = np.random.default_rng(1)
    rates = {"frequency": bearing.orders[part], "modulation": bearing.modulation[part]}
    drawn = {name: order * rpm / 60 for name, order in rates.items()}
    drawn |= {"length": length, "rate": RATE, "resonance": 6000, "damping": 0.04}
    return 10 ** (db / 20) * np.array([impacts(rng, **drawn) for _ in range(count)])


def judged(samples, *, rate=RATE, rpm=RPM, bearing=BEARING):
    recording = Recording.from_array(samples, rate=rate, rpm=rpm, bearing=bearing)
    monitor = build_monitor().fit(recording[:HEALTHY])
    return monitor.assess(recording[HEALTHY:]), " ".join(monitor.notes)


def damaged(part, db, length=LENGTH, **options):
    samples = background(HEALTHY + 30, length=length)
    samples[-20:] += defect(part, 20, db, length=length, **options)
    return samples


@pytest.mark.parametrize("part", PARTS)
def test_a_weak_defect_is_heard_and_named_with_its_evidence(part):
    length = 4 * LENGTH if part == CAGE else LENGTH
    found, notes = judged(damaged(part, -14 if part == CAGE else -20, length))
    assert found.fault == part
    assert HEALTHY + 11 <= found.onset <= HEALTHY + 14
    diagnosis = found.episodes[0].diagnosis
    assert diagnosis.frequency == pytest.approx(BEARING.orders[part] * 30, rel=0.02)
    assert diagnosis.band[0] < 6000 < diagnosis.band[1]
    assert "damaged" not in notes


def test_sidebands_tell_two_parts_of_one_rate_apart():
    bearing = Bearing(bpfo=5.6, bpfi=7.3, bsf=3.65, ftf=0.43)
    for part, spacing in (("inner race", 30), ("rolling element", 12.9)):
        found, _ = judged(damaged(part, -14, bearing=bearing), bearing=bearing)
        assert found.fault == part
        assert found.episodes[0].diagnosis.sidebands == pytest.approx(spacing)
    unmodulated = damaged("outer race", -14, bearing=replace(bearing, bpfo=7.3))
    found, _ = judged(unmodulated, bearing=bearing)
    assert found.episodes
    assert found.fault is None


@pytest.mark.parametrize("error", [0.98, 1.02])
def test_a_nominal_speed_may_be_two_percent_off(error):
    assert judged(damaged("inner race", -18), rpm=RPM * error)[0].fault == "inner race"


def test_it_follows_a_speed_given_for_each_snapshot():
    speeds = np.random.default_rng(2).uniform(1400, 2200, HEALTHY + 30)
    samples = background(len(speeds))
    samples[-20:] += [defect("outer race", 1, -18, rpm=rpm)[0] for rpm in speeds[-20:]]
    found, _ = judged(samples, rpm=speeds)
    assert found.fault == "outer race"
    assert found.first_warning > HEALTHY + 10


def test_with_only_a_rate_it_gives_the_repetition_and_no_part():
    found, _ = judged(damaged("outer race", -18), rpm=None, bearing=None)
    assert found.fault is None
    assert found.episodes[0].diagnosis.frequency == pytest.approx(107.5, rel=0.01)


def test_sudden_wear_without_a_line_warns_at_once_and_names_nothing():
    samples = background(HEALTHY + 15)
    samples[-5:] *= 5
    found, _ = judged(samples)
    assert (found.onset, found.first_warning, found.fault) == (HEALTHY + 11, HEALTHY + 12, None)
    assert found.episodes[0].diagnosis.strength == pytest.approx(14, abs=1)


@pytest.mark.parametrize("depth", [0.05, 0.1, 0.3, 0.6])
def test_a_modulation_at_a_multiple_of_the_shaft_is_no_damage(depth):
    samples, bearing = background(HEALTHY + 60), Bearing.parse("ZA-2115")
    samples[HEALTHY:] *= 1 + depth * np.sin(2 * np.pi * 7 * 30 * np.arange(LENGTH) / RATE)
    assert not judged(samples, bearing=bearing)[0].episodes


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_unit_does_not_matter(unit):
    samples = damaged("outer race", -18)
    assert judged(samples * unit)[0].states == judged(samples)[0].states


def test_healthy_noise_gives_standard_evidence():
    recording = Recording.from_array(background(260), rate=RATE, rpm=RPM, bearing=BEARING)
    monitor = build_monitor().fit(recording[:200])
    rows = np.array([monitor.measure(snapshot).row for snapshot in recording[200:]])
    lines = monitor.detector.evidence(rows)[:, 1:]
    assert lines.mean() == pytest.approx(0, abs=0.15)
    assert lines.std() == pytest.approx(1, abs=0.1)


def test_it_says_what_it_cannot_see_or_must_doubt():
    healthy = background(HEALTHY + 1)
    assert judged(background(HEALTHY + 1, length=4 * LENGTH))[1] == ""
    assert "too short" in judged(healthy[:, :1024])[1]
    assert "too slowly sampled" in judged(healthy, rate=2000)[1]
    assert "unsettled" in judged(healthy * np.linspace(2, 1, len(healthy))[:, None])[1]
    assert "looks damaged" in judged(healthy + defect("outer race", len(healthy), -8))[1]


@pytest.mark.parametrize(("rate", "rpm"), [(100, 1800), (RATE, 1), (RATE, 200_000)])
def test_where_no_line_can_show_it_says_so_and_still_watches_the_level(rate, rpm):
    samples = background(HEALTHY + 5, length=256)
    samples[-5:] *= 8
    found, notes = judged(samples, rate=rate, rpm=rpm)
    assert "too s" in notes
    assert found.state == "warning"


@pytest.mark.parametrize(
    ("dataset", "settings", "fault"),
    [
        ("ims.IMS", {"test": 2, "channel": 1}, "outer race"),
        ("ims.IMS", {"test": 2, "channel": 2}, None),
        ("xjtu.XJTU", {"run": "Bearing1_1"}, "outer race"),
        *[
            ("femto.FEMTO", {"run": f"Bearing{run}"}, None)
            for run in ("1_1", "1_2", "2_1", "2_2", "3_1", "3_2")
        ],
    ],
)
def test_it_is_right_on_the_real_runs(real_data, dataset, settings, fault):
    run = build({"_target_": f"incipient.datasets.{dataset}", **settings}).load()
    labels = run.labels
    monitor = build_monitor().fit(run.recording[: labels.healthy], channel=run.channel)
    found = monitor.assess(run.recording[labels.healthy : labels.warn_by or labels.quiet_until])
    assert run_metrics(found, labels)["right"]
    assert fault in (None, found.fault)
