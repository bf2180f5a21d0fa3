"""Runs in MLflow: on the project's SQLite file, unless `MLFLOW_TRACKING_URI` names a store."""

import os
import time
import traceback
from collections.abc import Iterator, Mapping, Sequence
from colorsys import hsv_to_rgb
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from math import isfinite
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import yaml
from filelock import FileLock

from incipient.errors import IncipientError
from incipient.pipeline.jobs import Job
from incipient.pipeline.settings import flattened, outputs

JOBS = "jobs"  # the part of a sweep's folder that its children log themselves
_KIND = {"mlflow.experimentKind": "custom_model_development"}  # the UI opens on runs, not traces


@dataclass(frozen=True)
class Store:
    """Where runs go. It pickles, so that a sweep's workers log to the same place."""

    uri: str
    experiment_id: str

    @classmethod
    def open(cls) -> Self:
        """Create the database and the experiment if need be, one process at a time."""
        home = outputs() / "mlflow"
        home.mkdir(parents=True, exist_ok=True)
        uri = os.environ.get("MLFLOW_TRACKING_URI") or f"sqlite:///{quote(str(home))}/mlflow.db"
        name = os.environ.get("MLFLOW_EXPERIMENT_NAME", "incipient")
        artifacts = None if uri.startswith("http") else (home / "artifacts").as_uri()
        with FileLock(home / "first-use.lock"):
            try:
                client = _client(uri)
                if (found := client.get_experiment_by_name(name)) is None:
                    return cls(uri, client.create_experiment(name, artifacts, _KIND))
            except mlflow().MlflowException as error:
                reason = str(error).splitlines()[0]
                raise IncipientError(f"cannot open the MLflow store: {reason}") from error
            if found.lifecycle_stage == "deleted":
                raise IncipientError(
                    f"the MLflow experiment {name!r} was deleted: restore it, or name another in "
                    "MLFLOW_EXPERIMENT_NAME"
                )
            return cls(uri, found.experiment_id)

    @property
    def client(self) -> Any:
        """An `mlflow.MlflowClient`."""
        return _client(self.uri)

    @contextmanager
    def track(self, name: str, folder: Path, parent: str | None = None) -> Iterator["Tracked"]:
        """A run that takes the files written to `folder`, and is marked failed by an error."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "error.txt").unlink(missing_ok=True)
        tags = {"mlflow.source.name": "incipient"}
        tags |= {"mlflow.parentRunId": parent} if parent else {}
        run_id = self.client.create_run(self.experiment_id, tags=tags, run_name=name).info.run_id
        tracked, status = Tracked(self, run_id, folder), "FAILED"
        try:
            yield tracked
            status = "FINISHED"
        except KeyboardInterrupt:
            status = "KILLED"
            raise
        except Exception:
            (folder / "error.txt").write_text(traceback.format_exc(), encoding="utf-8")
            raise
        finally:
            tracked.end(status)

    @contextmanager
    def track_job(self, job: Job, folder: Path, parent: str | None = None) -> Iterator["Tracked"]:
        """A run with the job's resolved config, and its settings under the keys that set them."""
        with self.track(job.name, folder, parent) as tracked:
            (folder / "config.yaml").write_text(yaml.safe_dump(job.config, sort_keys=False))
            own = {key: job.config[key] for key in ("seed", "dataset", "detectors", "alarm")}
            tracked.params(job.swept | flattened(own) | {"detector": job.detector, "run": job.run})
            if parent:
                self.client.set_tag(tracked.run_id, "mlflow.runColor", _colour(job.number))
            yield tracked


@dataclass(frozen=True)
class Tracked:
    """An open MLflow run."""

    store: Store
    run_id: str
    folder: Path

    def params(self, params: Mapping[str, Any]) -> None:
        entity = mlflow().entities.Param
        batch = [entity(key, str(value)) for key, value in params.items()]
        self.store.client.log_batch(self.run_id, params=batch)

    def metrics(self, metrics: Mapping[str, float]) -> None:
        self.history({name: [value] for name, value in metrics.items()})

    def history(self, curves: Mapping[str, Sequence[float]]) -> None:
        """Log a value per step, in one batch."""
        entity, now = mlflow().entities.Metric, int(time.time() * 1000)
        batch = [
            entity(name, float(value), now, step)
            for name, values in curves.items()
            for step, value in enumerate(values)
            if isfinite(value)
        ]
        self.store.client.log_batch(self.run_id, metrics=batch)

    def end(self, status: str) -> None:
        """Take the folder's files, and end this run and any child whose process has died."""
        client = self.store.client
        try:
            for path in sorted(self.folder.iterdir()):
                if path.is_file():
                    client.log_artifact(self.run_id, str(path))
                elif path.name != JOBS:
                    client.log_artifacts(self.run_id, str(path), path.name)
        except BaseException:
            status = "FAILED"
            raise
        finally:
            client.set_terminated(self.run_id, status)
        if status != "FINISHED":
            running = f"tags.mlflow.parentRunId = '{self.run_id}' and status = 'RUNNING'"
            for child in client.search_runs([self.store.experiment_id], running):
                client.set_terminated(child.info.run_id, status)


def mlflow() -> Any:
    """The library, imported only when needed, and told first to call no one."""
    os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
    os.environ.setdefault("MLFLOW_MODEL_CATALOG_URI", "")
    os.environ.setdefault("MLFLOW_DISABLE_AGENT_HINT", "true")
    os.environ.setdefault("MLFLOW_LOGGING_LEVEL", "WARNING")
    os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "3")  # 7 take minutes to give up
    import mlflow

    return mlflow


def _colour(number: int) -> str:
    """Steps of the golden angle keep a sweep's jobs apart in the UI, whose own colours repeat."""
    red, green, blue = hsv_to_rgb((0.58 + 0.618 * number) % 1, 0.7, 200)
    return f"#{int(red):02x}{int(green):02x}{int(blue):02x}"


@cache
def _client(uri: str) -> Any:
    return mlflow().MlflowClient(uri)
