import numpy as np
import pandas as pd
import pytest

from incipient.alarm import Alarm
from incipient.config import build_monitor
from incipient.datasets.simulated import Simulated
from incipient.detectors.indicator import Indicator
from incipient.evaluation.benchmark import planted, tables
from incipient.evaluation.benchmark.stretch import Stretch
from incipient.evaluation.benchmark.suite import Findings, examine, prepared
from incipient.monitor import Monitor
from incipient.transforms.indicators import RMS

RUN = Simulated(snapshots=120, healthy=50, onset=91, length=4096).load()


@pytest.fixture(scope="module")
def findings():
    findings = Findings()
    for name in ("fault_lines", "rms"):
        monitor = prepared(build_monitor(name), RUN)
        measured = [monitor.measure(snapshot) for snapshot in RUN.recording]
        found = examine({"ours": monitor}, RUN, measured, [0])
        findings.add(found, detector=name, run="simulated", rig="simulated")
    return findings


def test_the_default_detector_leads_rms_and_bears_every_harmless_change(findings):
    ours, rms = tables.scoreboard(findings).itertuples()
    assert (ours.right, ours.margin, ours.harmless_warned, ours.misnamed) == (1, 0, 0, 0)
    assert ours.named > 0.8
    assert rms.margin >= 10
    warned = {row["change"] for row in findings.harmless if row["warned"]}
    assert warned == {"gain", "hum", "vane_pass"}


@pytest.mark.parametrize(("limit_db", "expected"), [(-5, -4), (-9, -8), (3, 2), (None, 2)])
def test_sensitivity_is_the_weakest_level_that_passes_a_known_limit(limit_db, expected):
    """A limit that the background passes by itself counts as a miss."""
    stretch = Stretch.last_quiet(RUN, planted.SNAPSHOTS)
    steady = stretch.samples / stretch.samples.std(axis=1, keepdims=True) * 0.1
    stretch = Stretch(stretch.snapshots, steady, stretch.conditions)
    monitor = Monitor(RMS(), Indicator(), Alarm("textbook")).fit(RUN.recording[:50])
    monitor.alarm.fit(np.array([0.1 * (1 + 10 ** (limit_db / 10)) ** 0.5 if limit_db else 0.05]))
    defect = next(planted.simulated_defects("run", stretch, [0]))
    (row,) = planted.sensitivities({"rule": monitor}, stretch, defect)
    assert row["sensitivity"] == expected


def test_a_threshold_is_chosen_without_the_run_that_judges_it():
    right = pd.DataFrame([[1, 1, 1, 1, 1], [1, 1, 1, 1, 1], [0, 0, 0, 1, 1]], list("abc"))
    assert tables.leave_one_out(right).to_dict() == {"a": 3, "b": 3, "c": 2}
