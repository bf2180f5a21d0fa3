import pandas as pd
import pytest
from joblib.externals.loky import get_reusable_executor

from incipient.config import CONF
from incipient.errors import IncipientError
from incipient.pipeline import stages
from incipient.pipeline.jobs import Job, Outcome, parse, plan
from incipient.pipeline.settings import composed, hydra_on
from incipient.pipeline.summary import compare


def planned(experiment, *overrides):
    with hydra_on(CONF):
        given = [f"experiment={experiment}", *overrides]
        own = composed(given[:1], with_hydra=True).hydra.sweeper.params
        return plan(parse(given), own)


@pytest.mark.parametrize(
    ("experiment", "count", "last"),
    [
        ("balance_ratio", 9, "balance_ratio=0.9"),
        ("window_length", 15, "window_length=8 n_reference=512"),
        ("depth", 5, "depth=4"),
        ("didad_comparison", 11, "rms_d2"),
        ("kpca_comparison", 7, "deep_adkpca"),
        ("didad_ablation", 6, "max_epochs=0"),
    ],
)
def test_each_job_of_an_experiment_is_valid_and_differs(experiment, count, last):
    jobs = planned(experiment, "seed=0")
    assert len({job.name for job in jobs}) == count
    assert len({str(job.config["detectors"]) for job in jobs}) == count
    assert jobs[-1].name == last
    for job in jobs:
        stages.check(job)


def test_an_override_for_all_jobs_does_not_undo_a_variant():
    jobs = planned("didad_ablation", "seed=0", "detectors.didad.max_epochs=7")
    assert [job.config["detectors"]["didad"]["max_epochs"] for job in jobs] == [7] * 5 + [0]


def test_a_detectors_settings_reach_its_own_jobs_alone():
    jobs = planned("didad_comparison", "detector=rms,ocnn", "seed=0", "detectors.ocnn.max_epochs=1")
    assert [job.name for job in jobs] == ["rms", "ocnn band=1", "ocnn band=2"]
    assert jobs[2].config["detectors"]["ocnn"]["max_epochs"] == 1


@pytest.mark.parametrize(
    ("arguments", "children"),
    [
        (
            "balance_ratio detectors.didad.balance_ratio=0.1,0.9",
            ["balance_ratio=0.1", "balance_ratio=0.9"],
        ),
        ("didad_ablation detectors.didad={},{max_epochs:0}", ["default", "max_epochs=0"]),
        ("didad_comparison detector=rms,ocnn", ["rms", "ocnn band=1", "ocnn band=2"]),
        ("kpca_comparison detector=kpca,deep_pca", ["kpca", "deep_pca"]),
        ("depth detectors.deep_adkpca.depth=0,1", ["depth=0", "depth=1"]),
        (
            "window_length detectors.deep_adkpca.window_length=8"
            " detectors.deep_adkpca.n_reference=64",
            ["deep_adkpca"],
        ),
    ],
    ids=lambda value: value.split()[0] if isinstance(value, str) else "",
)
def test_an_experiment_is_a_parent_with_a_child_for_each_job(
    run, runs, store, tmp_path, arguments, children
):
    run("-m", "seed=0", *f"experiment={arguments}".split())
    logged = runs()
    parent = logged.pop(f"{arguments.split()[0]} on simulated")
    assert parent.info.status == "FINISHED"
    assert sorted(logged) == sorted(children)
    assert {each.data.tags["mlflow.parentRunId"] for each in logged.values()} == {
        parent.info.run_id
    }
    files = {each.path for each in store.client.list_artifacts(parent.info.run_id)}
    assert files == {"summary.csv", "summary.md", "summary.png"}
    table = pd.read_csv(tmp_path / "summary.csv")
    assert table.auc.tolist() == pytest.approx([logged[n].data.metrics["auc"] for n in children])


def test_failed_jobs_do_not_lose_the_others(run, runs, monkeypatch, tmp_path):
    def train(job, cache, real=stages.train):
        return real(job, cache) if job.config["alarm"]["persistence"] == 1 else 1 / 0

    monkeypatch.setattr(stages, "train", train)
    with pytest.raises(IncipientError, match="2 of 3 jobs failed"):
        run("-m", "detector=rms", "alarm.persistence=-1,2,1")
    assert {name: each.info.status for name, each in runs().items()} == {
        "alarm.persistence=-1": "FAILED",
        "alarm.persistence=2": "FAILED",
        "alarm.persistence=1": "FINISHED",
        "sweep on simulated": "FAILED",
    }
    assert pd.read_csv(tmp_path / "summary.csv")["alarm.persistence"].tolist() == [1]


def test_an_interrupted_sweep_leaves_no_run_open(run, runs, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(stages, "train", interrupt)
    with pytest.raises(KeyboardInterrupt):
        run("-m", "detector=rms,kurtosis")
    assert [each.info.status for each in runs().values()] == ["KILLED", "KILLED"]


def test_joblib_gives_the_serial_metrics(run, tmp_path):
    def sweep(*launcher):
        run("-m", "detector=rms_d1", "alarm.persistence=1,4", "dataset.seed=11", *launcher)
        return pd.read_csv(tmp_path / "summary.csv").drop(columns=["fit_time", "score_time"])

    parallel = sweep("hydra/launcher=joblib", "hydra.launcher.n_jobs=2")
    get_reusable_executor().shutdown()
    pd.testing.assert_frame_equal(parallel, sweep())
    assert parallel.first_warning.diff()[1] == 3


def test_the_summary_gives_the_median_and_range_over_seeds(tmp_path):
    experiment = {"name": "trial", "plot": ["auc", "absent"], "table": ["auc", "first_warning"]}
    config = {"experiment": experiment, "plot_format": "png"}
    results = {
        (0.1, 0): {"auc": 0.5, "first_warning": 1234},
        (0.1, 1): {"auc": 0.9},
        (0.1, 2): {"auc": 0.6},
        (0.2, 0): {"auc": 0.99999},
    }
    outcomes = [
        Outcome(Job(config, "didad", {"ratio": ratio, "seed": seed}, run="rig"), result)
        for (ratio, seed), result in results.items()
    ]
    compare(outcomes, tmp_path, None)
    rows = (tmp_path / "summary.md").read_text().splitlines()[-2:]
    assert [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows] == [
        ["0.1", "0.6 (0.5 to 0.9)", "1234 in 1 of 3"],
        ["0.2", "0.99999", "-"],
    ]
