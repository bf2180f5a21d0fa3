"""`incipient ui`: MLflow's UI on the project's runs."""

import argparse
import os
import socket
import sys

from incipient.errors import IncipientError, require
from incipient.pipeline.settings import outputs
from incipient.pipeline.tracking import Store

HOST = "127.0.0.1"


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("incipient ui", description="Open the runs in MLflow's UI.")
    parser.add_argument("--port", type=int, default=5000, help="on loopback (default: 5000)")
    port = parser.parse_args(arguments).port
    shared = os.environ.get("MLFLOW_TRACKING_URI", "")
    if shared.startswith("http"):
        print(f"The runs are on the server that MLFLOW_TRACKING_URI names: {shared}")
        return 0
    require(
        shared or (outputs() / "mlflow").is_dir(), "no runs here yet: `incipient run` makes some"
    )
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError) as error:
        raise IncipientError(f"cannot use port {port}: choose another with --port") from error

    store = Store.open()
    page = f"#/experiments/{store.experiment_id}/runs?workflowType=machine_learning"
    print(f"Open http://{HOST}:{port}/{page}", flush=True)
    command = [sys.executable, "-m", "mlflow", "server", "--backend-store-uri", store.uri]
    command += ["--host", HOST, "--port", str(port), "--workers", "1"]
    command += ["--uvicorn-opts", "--no-access-log"]
    command += ["--artifacts-destination", str(outputs() / "mlflow" / "artifacts")]
    # One worker and no job runner take a fifth of the memory. Replacing this process lets signals
    # reach the server.
    os.environ["MLFLOW_SERVER_ENABLE_JOB_EXECUTION"] = "false"
    return os.execv(sys.executable, command)
