from datetime import datetime, timedelta

import numpy as np
import pytest

from incipient import IncipientError, Recording
from incipient.monitoring.baseline import choose_baseline
from incipient.recording import Snapshot


def hourly(count, start=datetime(2025, 3, 1)):
    times = [start and start + timedelta(hours=n) for n in range(count)]
    snapshots = [Snapshot(n, np.zeros, time=time) for n, time in enumerate(times, 1)]
    return Recording(tuple(snapshots), 1000, 100)


@pytest.mark.parametrize(("count", "stop"), [(20, 20), (61, 20), (150, 50), (300, 100), (999, 100)])
def test_the_default_is_fixed_unless_the_recording_is_short(count, stop):
    assert choose_baseline(hourly(count), None) == slice(0, stop)


@pytest.mark.parametrize(
    ("healthy", "start", "stop"),
    [
        (30, 0, 30),
        ("30", 0, 30),
        ("11..40", 10, 40),
        ("11-40", 10, 40),
        ("11:40", 10, 40),
        ("2025-03-02", 0, 48),
        ("2025-03-02..2025-03-03", 24, 72),
        ("2025-03-02:2025-03-03", 24, 72),
        ("2025-03-01 05:00..2025-03-02T05:00", 5, 30),
        ("2025-03-01T05:00:00Z/2025-03-02T06:00:00+01:00", 5, 30),
    ],
)
def test_counts_ranges_and_dates_include_both_ends(healthy, start, stop):
    assert choose_baseline(hourly(100), healthy) == slice(start, stop)


@pytest.mark.parametrize(
    ("recording", "healthy", "message"),
    [
        (hourly(19), None, "only 19 snapshots"),
        (hourly(100), 101, "only 100 snapshots"),
        (hourly(100), 19, "19 snapshots; it needs at least 20"),
        (hourly(100), "50..10", "0 snapshots"),
        (hourly(100), "0..50", "numbered from 1"),
        (hourly(100), "-30", "cannot read"),
        (hourly(100), "last week", "cannot read"),
        (hourly(100), "2020-01-01..2020-02-01", "they run from 2025-03-01"),
        (hourly(100, None), "2025-03-02", "needs times"),
    ],
)
def test_an_impossible_baseline_says_why(recording, healthy, message):
    with pytest.raises(IncipientError, match=message):
        choose_baseline(recording, healthy)
