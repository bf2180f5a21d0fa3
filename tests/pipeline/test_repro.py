"""Real DVC on a copy of the project. Its stages run in this process, which saves their imports."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import dvc.stage.run
import grimp
import numpy as np
import pytest
import yaml
from dvc.repo import Repo

from incipient.pipeline import repro, stages

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:dvc")
COPIED = ("conf", "src", "dvc.yaml", ".dvcignore", ".gitignore", ".dvc/config", ".dvc/.gitignore")


def replace_in(file, old, new):
    assert old in Path(file).read_text()
    Path(file).write_text(Path(file).read_text().replace(old, new))


def metrics(detector):
    return json.loads((repro.DETECTORS / detector / "results/metrics.json").read_text())


@pytest.fixture
def project(store, tmp_path, monkeypatch):
    """A git repository with two quick detectors. Gives the list of the stages that have run."""
    root = tmp_path / "project"
    (root / ".dvc").mkdir(parents=True)
    for name in (*COPIED, ".dvc/plugins"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, root / name)
    monkeypatch.chdir(root)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", store.uri)
    monkeypatch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path / "site"))
    replace_in("conf/config.yaml", "[didad, deep_adkpca, rms, fault_lines]", "[rms, rms_d1]")
    replace_in("conf/dataset/simulated.yaml", "length: 8192", "length: 1024")
    repro.params.reconcile()
    for command in ("init", "config user.name A", "config user.email a@example.com", "add ."):
        subprocess.run(["git", *command.split()], check=True, capture_output=True)
    subprocess.run(["git", "commit", "-qm", "Start"], check=True)

    ran = []

    def in_process(executable, command, **options):
        words = command.removeprefix("python -m incipient.pipeline.repro").split()
        ran.append(" ".join(words))
        with mock.patch.dict(os.environ, options["env"]):
            repro.main(*words)

    monkeypatch.setattr(dvc.stage.run, "_run", in_process)
    return ran


def reproduce(ran):
    ran.clear()
    with Repo() as repo:
        repo.reproduce()
    return list(ran)


def test_only_what_changed_runs_again(project, runs, capsys):
    assert len(reproduce(project)) == 9
    assert f"| rms_d1     | {metrics('rms_d1')['first_warning']:.0f}" in capsys.readouterr().out
    assert {name: run.data.metrics for name, run in runs().items()} == {
        name: metrics(name) for name in ("rms", "rms_d1")
    }
    assert reproduce(project) == []

    before = metrics("rms_d1")
    replace_in("conf/detector/rms_d1.yaml", "band: 1", "band: 3")
    own = ["transform rms_d1", "train rms_d1", "evaluate rms_d1"]
    assert reproduce(project) == ["check", *own, "summary"]
    assert metrics("rms_d1")["auc"] != before["auc"]
    with Repo() as repo:
        assert len(repo.metrics.show()[""]["data"]) == 2
        sources = repo.plots.show()["workspace"]["sources"]["data"]
    assert {Path(name).name for name in sources} == {"score.png", "scores.csv"}


def test_an_experiment_on_own_files_runs_again_when_they_change(project, tmp_path):
    folder = tmp_path / "pump [1]"
    folder.mkdir()
    noise = np.random.default_rng(0).normal(size=(45, 512))
    for number in range(1, 41):
        np.savetxt(folder / f"{number}.csv", noise[number - 1])
    settings = ["dataset=files", f"dataset.path='{folder}'", "dataset.rate=8000"]
    with Repo() as repo:
        repo.experiments.run(params=[*settings, "dataset.healthy=30", "detector=kurtosis"])
    assert "first_warning" not in metrics("kurtosis")
    assert reproduce(project) == []

    noise[:, 0] = 30
    for number in range(41, 46):
        np.savetxt(folder / f"{number}.csv", noise[number - 1])
    assert "evaluate kurtosis" in reproduce(project)
    assert metrics("kurtosis")["onset"] == 41


def test_a_failed_training_is_a_failed_run(project, runs, monkeypatch):
    monkeypatch.setattr(stages, "train", lambda *_: 1 / 0)
    repro.main("download")
    with pytest.raises(ZeroDivisionError):
        repro.main("train", "rms")
    assert runs()["rms"].info.status == "FAILED"


def test_a_monitor_that_cannot_be_saved_is_still_evaluated(project, runs, store, monkeypatch):
    def refuse(*_):
        raise repro.IncipientError("it holds a lambda")

    monkeypatch.setattr(stages.Monitor, "save", refuse)
    for stage in (["download"], ["train", "rms"], ["evaluate", "rms"]):
        repro.main(*stage)
    logged = runs()["rms"]
    assert logged.data.metrics["auc"] == metrics("rms")["auc"]
    assert not store.client.list_artifacts(logged.info.run_id, "model")


def test_the_real_command_keeps_a_hand_edit_and_refuses_a_bad_value(project, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    replace_in("params.yaml", "persistence: 3", "persistence: 5")
    command = [sys.executable, "-m", "dvc", "exp", "run", "-S", "alarm.false_alarm_rate=7"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode != 0
    assert "without what params.yaml had: alarm.persistence=5" in done.stderr
    assert "persistence: 5" in repro.params.SET_ASIDE.read_text()
    assert "\nincipient: alarm.false_alarm_rate must" in done.stderr
    assert "Traceback" not in done.stderr
    assert not (repro.FOLDER / "dataset.json").exists()


def test_the_stages_list_all_code_that_shapes_a_result():
    stages = yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"].values()
    listed = [ROOT / dep for stage in stages for dep in stage.get("do", stage)["deps"]]
    assert all(path.exists() for path in listed if "src" in path.relative_to(ROOT).parts)
    graph = grimp.build_graph("incipient", cache_dir=None)
    used = graph.find_upstream_modules("incipient.pipeline.findings")
    for name in used:
        path = ROOT / "src" / name.replace(".", "/")
        if name.split(".")[1] not in ("pipeline", "errors"):
            assert any(path.is_relative_to(each.with_suffix("")) for each in listed), name
