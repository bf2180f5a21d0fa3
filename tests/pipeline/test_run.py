import json

import numpy as np
import pandas as pd
import pytest
import yaml

from incipient.config import build, build_monitor
from incipient.errors import IncipientError
from incipient.pipeline import stages
from incipient.pipeline.run import main
from incipient.pipeline.tracking import mlflow

SHARED_METRICS = {"auc", "auc_held_out", "false_warnings", "lead_time", "fit_time", "score_time"}


def test_the_default_detectors_are_logged_alike(run, runs, store, tmp_path, capsys):
    assert run("seed=3") == 0

    logged = runs()
    assert set(logged) == {"didad", "deep_adkpca", "rms", "fault_lines"}
    plots = {"didad": {"score", "s4"}, "deep_adkpca": {"score", "subspaces"}}
    for name, each in logged.items():
        assert each.info.status == "FINISHED"
        assert each.data.metrics.keys() >= SHARED_METRICS
        assert each.data.metrics["auc"] > 0.9
        assert each.data.params["dataset.healthy"] == "40"
        files = {item.path for item in store.client.list_artifacts(each.info.run_id, "plots")}
        assert files == {f"plots/{plot}.png" for plot in plots.get(name, {"score"})}
    assert logged["didad"].data.params["detectors.didad.random_state"] == "3"
    assert "point_false_alarm_rate" in logged["deep_adkpca"].data.metrics

    curves = json.loads((tmp_path / "didad/training.json").read_text())["history"]
    assert len(curves) > 12
    for name, values in curves.items():
        history = store.client.get_metric_history(logged["didad"].info.run_id, name)
        assert [(each.step, each.value) for each in history] == list(enumerate(values))

    first = logged["rms"].data.metrics["first_warning"]
    row = next(line for line in capsys.readouterr().out.splitlines() if line.startswith("| rms"))
    assert row.split("|")[2].strip() == f"{first:.0f}"


@pytest.mark.parametrize("detector", ["rms", "fault_lines"])
def test_the_pipeline_its_model_and_a_plain_monitor_agree(run, runs, store, tmp_path, detector):
    run(f"detector={detector}", "plot_format=svg")
    config = yaml.safe_load((tmp_path / detector / "config.yaml").read_text())
    recording = build(config["dataset"]).load().recording
    expected = build_monitor(detector).fit(recording[:40]).assess(recording, healthy=40)
    assert expected.first_warning
    scores = pd.read_csv(tmp_path / detector / "scores.csv")
    assert scores.state.tolist() == expected.states
    np.testing.assert_allclose(scores.score, expected.scores, rtol=1e-6)
    assert (tmp_path / detector / "plots/score.svg").exists()

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MLFLOW_TRACKING_URI", store.uri)
        model = mlflow().pyfunc.load_model(f"runs:/{runs()[detector].info.run_id}/model")
    samples = np.array([snapshot.read()[0] for snapshot in recording[40:]])
    for data in (samples, samples[:, None], {"samples": samples, "rpm": 1800}):
        predicted = model.predict(data)
        assert predicted.state.tolist() == expected.states[40:]
        np.testing.assert_allclose(predicted.score, expected.scores[40:], rtol=1e-6)


def test_a_failure_is_marked_and_spares_the_other_detectors(run, runs, monkeypatch, tmp_path):
    def train(job, cache, real=stages.train):
        return real(job, cache) if job.detector == "rms" else 1 / 0

    monkeypatch.setattr(stages, "train", train)
    with pytest.raises(IncipientError, match="1 of 2 jobs failed; kurtosis: ZeroDivisionError"):
        run("detector=[kurtosis,rms]")
    statuses = {name: each.info.status for name, each in runs().items()}
    assert statuses == {"kurtosis": "FAILED", "rms": "FINISHED"}
    assert "Traceback" in (tmp_path / "kurtosis/error.txt").read_text()


def test_own_files_in_a_folder_of_any_name(runs, tmp_path):
    folder = tmp_path / "насос $1 [a], $b"
    folder.mkdir()
    for number, samples in enumerate(np.random.default_rng(0).normal(size=(50, 1024)), 1):
        np.savetxt(folder / f"{number}.csv", samples * (3 if number > 40 else 1))
    main(["dataset=files", f"dataset.path={folder}", "dataset.rate=8000", "detector=rms"])
    metrics = runs()["rms"].data.metrics
    assert metrics["onset"] == 41
    assert "auc" not in metrics


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("detector=didda", "unknown detector 'didda': choose from .*didad"),
        ("dataset=imz", "unknown dataset 'imz': choose from .*ims"),
        ("-m experiment=deep", "unknown experiment 'deep': choose from .*depth"),
        ("balance_ratio=0.3", "did you mean detectors.didad.balance_ratio"),
        ("detector=rms alarm.persistenc=2", "did you mean alarm.persistence"),
        ("detector=rms detectors.didad.width=8", "detector that is not chosen"),
        ("-m experiment=depth detector=rms", "detector that is not chosen"),
        ("detectors.didad.balance_ratio=7", "balance_ratio"),
        ("detector=rms dataset.healthy=5", "the baseline has 5 snapshots"),
        ("-m detector=rms dataset.healthy=5,6", "the baseline has 5 snapshots"),
        ("detector=rms plot_format=doc", "plot_format must be"),
        ("detector=rms experiment.job=no.such", "no.such"),
        ("-m detector=rms seed=interval(0,1)", "list of values"),
        ("seed=0,1", "add -m"),
        ("seed=${nothing}", "'nothing' not found"),
        ("detector=[]", "no detector"),
        ("dataset=null", "cannot apply"),
        ("detector=rms alarm=3", "alarm must be a group"),
        ("rms", "key=value"),
        ("--config-dir nowhere", "not a folder"),
    ],
)
def test_a_mistake_gets_one_line_before_any_work(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(IncipientError, match=message) as caught:
        main(arguments.split())
    assert "\n" not in str(caught.value)
    assert not list(tmp_path.iterdir())
