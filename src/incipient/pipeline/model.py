"""A saved monitor as an MLflow model, which holds neither pickle nor code."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from incipient.assessment import Assessment
from incipient.monitor import Monitor
from incipient.pipeline.tracking import Tracked, mlflow
from incipient.recording import Recording


def log_model(monitor_file: Path, tracked: Tracked) -> None:
    """Afterwards `mlflow.pyfunc.load_model("runs:/RUN_ID/model")` opens it."""
    # incipient itself is not listed: pip would look for that name on PyPI.
    requirements = [f"{name}=={version(name)}" for name in ("numpy", "scikit-learn", "skops")]
    with TemporaryDirectory(dir=tracked.folder) as folder:
        mlflow().pyfunc.save_model(
            folder,
            loader_module=__name__,
            data_path=str(monitor_file),
            pip_requirements=requirements,
            model_config={"trusted": []},
        )
        tracked.store.client.log_artifacts(tracked.run_id, folder, "model")


@dataclass(frozen=True)
class MonitorModel:
    monitor: Monitor

    def predict(self, data: Any, params: None = None) -> pd.DataFrame:
        """Judge `(snapshots, samples)` of the monitor's channel, in order, at the monitor's rate.

        `(snapshots, channels, samples)` works too, as does `{"samples": ..., "rpm": ...}`.
        """
        given = data if isinstance(data, Mapping) else {"samples": data}
        samples, monitor = np.asarray(given["samples"]), self.monitor.fork()
        if samples.ndim == 2:
            monitor.channel = 1
        rate = monitor.conditions.rate
        recording = Recording.from_array(samples, rate=rate, rpm=given.get("rpm"))
        return verdict_table(monitor.assess(recording))


def verdict_table(assessment: Assessment) -> pd.DataFrame:
    rows = [(each.number, each.score, each.limit, each.state) for each in assessment.verdicts]
    return pd.DataFrame(rows, columns=["snapshot", "score", "limit", "state"])


def _load_pyfunc(path: str, model_config: Any = None) -> MonitorModel:
    """MLflow's entry point. The caller names a plug-in's types in `model_config["trusted"]`."""
    return MonitorModel(Monitor.load(path, trusted=(model_config or {}).get("trusted", ())))
