import numpy as np
import pytest


@pytest.fixture(scope="session")
def samples():
    """`(snapshots, channels, samples)`, on a grid that 16-bit audio and six digits hold exactly."""
    return (np.random.default_rng(0).integers(-60, 60, (3, 2, 400)) / 64).astype(np.float32)


@pytest.fixture(scope="session")
def read_all():
    return lambda recording: np.array([snapshot.read() for snapshot in recording])
