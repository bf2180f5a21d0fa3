from dataclasses import replace

import numpy as np
import pytest

from incipient.config import build_monitor
from incipient.errors import IncipientError
from incipient.monitoring.observation import observe
from incipient.recording import Recording


def corrupt():
    raise IncipientError("is corrupt")


@pytest.mark.parametrize("length", [1024, 2**17], ids=["measured in turn", "measured in threads"])
def test_snapshots_come_in_order_and_a_corrupt_one_keeps_its_place(length):
    levels = np.arange(1.0, 41)
    samples = levels[:, None] * np.resize([1, -1], length)
    recording = Recording.from_array(samples, rate=10_000)
    snapshots = [replace(each, read=corrupt) if each.number == 7 else each for each in recording]

    observed = observe(snapshots, [build_monitor("rms").prepare(recording)], None)
    measured = [each.readings[0].measurement for each in observed]

    levels[6] = np.nan
    np.testing.assert_allclose([each.level for each in measured], levels)
    assert measured[6].problem == "is corrupt"
