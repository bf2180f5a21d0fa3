import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def real_data():
    """The folder of public recordings."""
    folder = os.environ.get("INCIPIENT_DATA")
    if not folder:
        pytest.skip("set INCIPIENT_DATA to a folder of the public recordings")
    return Path(folder)
