import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incipient.errors import IncipientError
from incipient.recording import Conditions
from incipient.transforms.modes import EmpiricalModes

TIME = np.arange(2003)
NOISE = np.random.default_rng(0).normal(size=1024)


def modes_of(samples, n_modes=4):
    return EmpiricalModes(n_modes)(np.float32(samples), Conditions(1000, len(samples)))


def test_two_tones_come_apart_fastest_first():
    fast, slow = np.sin(0.5 * TIME), 2 * np.sin(0.04 * TIME)
    modes = modes_of(fast + slow, 2)
    np.testing.assert_allclose(modes[:, 600:-600], np.stack([fast, slow])[:, 600:-600], atol=0.05)


@pytest.mark.filterwarnings("ignore:'where' used")
def test_modes_are_those_of_the_packages_own_sift():
    modes = modes_of(NOISE)
    import emd

    expected = emd.sift.sift(np.float32(NOISE).astype(float), max_imfs=4)[:, :4].T
    np.testing.assert_allclose(modes, expected, atol=1e-5)


@pytest.mark.parametrize("unit", [2.0**-40, 2.0**30])
def test_modes_scale_with_the_unit(unit):
    np.testing.assert_allclose(modes_of(NOISE * unit) / unit, modes_of(NOISE), atol=1e-5)


@pytest.mark.parametrize(
    "samples",
    [np.zeros(64), TIME / 1000, np.sign(np.sin(0.1 * TIME + 0.05)), np.eye(64)[9], NOISE[:40]],
    ids=["constant", "monotone", "square", "impulse", "short"],
)
def test_a_signal_with_few_modes_is_kept_whole_and_padded(samples):
    modes = modes_of(samples, 8)
    assert modes.shape == (8, len(samples))
    assert not modes[-1].any()
    np.testing.assert_allclose(modes.sum(axis=0), samples, atol=1e-5)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(st.integers(-3, 3), min_size=2, max_size=60))
def test_coarse_short_signals_give_finite_modes(samples):
    assert np.isfinite(modes_of(samples)).all()


@pytest.mark.parametrize("n_modes", [0, 17, 2.5, "4"])
def test_an_impossible_count_is_refused(n_modes):
    with pytest.raises(IncipientError, match="n_modes"):
        EmpiricalModes(n_modes)


def test_emd_loads_late_and_leaves_loggers_on():
    script = """
import logging, sys, numpy as np
from incipient.transforms.modes import EmpiricalModes
logger, transform = logging.getLogger("mine"), EmpiricalModes()
assert "emd" not in sys.modules
transform(np.sin(np.arange(100, dtype="f4")), None)
assert "emd" in sys.modules and not logger.disabled
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
