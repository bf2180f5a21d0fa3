"""DVC's stages: `python -m incipient.pipeline.repro STAGE [DETECTOR]`, set by params.yaml alone."""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from incipient.errors import IncipientError, require
from incipient.pipeline import params, stages
from incipient.pipeline.cache import data_key
from incipient.pipeline.jobs import Job
from incipient.pipeline.tracking import Store

FOLDER = Path("outputs/dvc")
DETECTORS = FOLDER / "detectors"


def check() -> None:
    require(
        params.reconcile(),
        "params.yaml now names other detectors or recordings, which DVC reads at its start: "
        "run `dvc repro` again",
    )
    config = params.read()
    for detector in config["detectors"]:
        stages.check(Job.of(config, detector))
    watched, manifest = Path(config["recordings"]), config["dataset"].get("manifest")
    require(watched.exists(), f"DVC cannot watch {watched}: write the path out in full")
    require(
        not manifest or Path(manifest).resolve().is_relative_to(watched.resolve()),
        f"DVC would miss a change of {manifest}: move it into the folder of recordings",
    )
    stages.write_json(True, FOLDER / "checked.json")


def download() -> None:
    """What this writes changes with the data, and so reruns the later stages."""
    run = stages.download(params.read()["dataset"])
    facts = {"name": run.name, "credit": run.credit, "labels": asdict(run.labels)}
    facts |= {"data": data_key(run), "conditions": asdict(run.recording.conditions)}
    stages.write_json(facts, FOLDER / "dataset.json")


def transform(detector: str) -> None:
    cache = stages.transform(_job(detector))
    stages.write_json({"cache": cache.key}, DETECTORS / detector / "transform.json")


def train(detector: str) -> None:
    job = _job(detector)
    try:
        stages.train(job, stages.transform(job)).save(DETECTORS / detector / "trained")
    except Exception:
        # A training that succeeds is logged by `evaluate`, so that the detector has one run.
        with Store.open().track_job(job, FOLDER / "failed" / detector):
            raise


def evaluate(detector: str) -> None:
    job, saved = _job(detector), DETECTORS / detector / "trained"
    with Store.open().track_job(job, DETECTORS / detector / "results") as tracked:
        cache = stages.transform(job)
        try:
            training = stages.Training.load(job, saved)
        except IncipientError as reason:
            print(f"Training {detector} again, since {reason}", file=sys.stderr)
            training = stages.train(job, cache)
        stages.evaluate(job, cache, training, saved, tracked)


def summary() -> None:
    from incipient.pipeline.summary import who_warned_when

    metrics = {
        detector: json.loads((DETECTORS / detector / "results" / "metrics.json").read_bytes())
        for detector in params.read()["detectors"]
    }
    who_warned_when(metrics, _run_name(), FOLDER, DETECTORS / "*" / "results" / "plots")


def _job(detector: str) -> Job:
    return Job.of(params.read(), detector, run=_run_name())


def _run_name() -> str:
    return json.loads((FOLDER / "dataset.json").read_bytes())["name"]


def main(stage: str, *detector: str) -> None:
    steps = (check, download, transform, train, evaluate, summary)
    with params.exit_on_error():
        {step.__name__: step for step in steps}[stage](*detector)


if __name__ == "__main__":
    main(*sys.argv[1:])
