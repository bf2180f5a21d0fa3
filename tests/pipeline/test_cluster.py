"""A sweep on a local Ray and an MLflow server, in a network that has nothing but loopback.

Ray asks cloud metadata addresses about its host whatever its settings, hence the namespace.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest

from incipient.errors import IncipientError
from incipient.pipeline import ui

# Every process ends with the namespace of process ids.
ISOLATED = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
SCRIPT = """
set -e
ip link set lo up
test "$(ip -o link show up | wc -l)" = 1
"$0" -m incipient ui --port 5000 &
for attempt in $(seq 600); do (: </dev/tcp/127.0.0.1/5000) 2>/dev/null && break; sleep 0.2; done
MLFLOW_TRACKING_URI=http://127.0.0.1:5000 MLFLOW_EXPERIMENT_NAME=cluster "$0" -m incipient run "$@"
"""


def test_ray_and_a_server_give_the_serial_metrics(run, store, small, tmp_path):
    if not (find_spec("ray") and find_spec("hydra_plugins.hydra_ray_launcher")):
        pytest.skip("needs the `ray` extra")
    tools = shutil.which("unshare") and shutil.which("ip")
    if not tools or subprocess.run([*ISOLATED, "true"], capture_output=True).returncode:
        pytest.skip("cannot make a network namespace here")
    sweep = ["-m", "detector=rms,kurtosis"]
    run(*sweep)

    with tempfile.TemporaryDirectory() as home:  # short, for Ray's socket names
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        environment = os.environ | {
            "HOME": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "NO_PROXY": "127.0.0.1",
        }
        init = ["include_dashboard=false", "_node_ip_address=127.0.0.1", "num_cpus=1"]
        launcher = [f"+hydra.launcher.ray.init.{each}" for each in [*init, f"_temp_dir={home}"]]
        arguments = [*sweep, *small, "hydra/launcher=ray", *launcher]
        arguments.append(f"hydra.sweep.dir='{tmp_path / 'ray'}'")
        command = [*ISOLATED, "bash", "-c", SCRIPT, sys.executable, *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=400)
    assert done.returncode == 0, done.stderr

    experiment = store.client.get_experiment_by_name("cluster").experiment_id
    served = {each.info.run_name: each for each in store.client.search_runs([experiment])}
    parent = served["sweep on simulated"].info
    assert parent.status == "FINISHED"
    assert parent.artifact_uri.startswith("mlflow-artifacts:")
    serial = pd.read_csv(tmp_path / "summary.csv", index_col="detector")
    assert len(serial) == 2
    for name, expected in serial.drop(columns=["fit_time", "score_time"]).iterrows():
        assert served[name].data.tags["mlflow.parentRunId"] == parent.run_id
        for metric, value in expected.dropna().items():
            assert served[name].data.metrics[metric] == pytest.approx(value)


def test_the_ui_says_why_it_cannot_start(store, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(IncipientError) as caught:
        ui.main(["--port", str(taken.getsockname()[1])])
    assert "choose another with --port" in str(caught.value)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(IncipientError, match="no runs here yet"):
        ui.main([])
