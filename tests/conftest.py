import os
from pathlib import Path

import pytest

# Set before any library loads. Tests call no one, log to no store of the user's, and run two at
# a time with a thread each.
os.environ["DVC_NO_ANALYTICS"] = "1"
os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
os.environ.setdefault("OMP_NUM_THREADS", "1")
for name in ("MLFLOW_TRACKING_URI", "MLFLOW_EXPERIMENT_NAME", "DVC_ROOT"):
    os.environ.pop(name, None)


@pytest.fixture(scope="session")
def real_data():
    """The folder of public recordings."""
    folder = os.environ.get("INCIPIENT_DATA")
    if not folder:
        pytest.skip("set INCIPIENT_DATA to a folder of the public recordings")
    return Path(folder)
