import shutil
from pathlib import Path

import pytest
from omegaconf import OmegaConf

from incipient.errors import IncipientError
from incipient.pipeline import params
from incipient.pipeline.run import main

ROOT = Path(__file__).parents[2]


@pytest.fixture
def project(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "conf", tmp_path / "conf")
    monkeypatch.chdir(tmp_path)
    params.reconcile()


def edit_params(key, value):
    config = OmegaConf.load("params.yaml")
    OmegaConf.update(config, key, value, merge=False)
    OmegaConf.save(config, "params.yaml")


def edit_conf(name, old, new):
    file = Path("conf", name)
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_a_new_params_file_is_what_hydra_composes(project, capsys):
    main(["--cfg", "job", "--resolve"])
    assert capsys.readouterr().out == Path("params.yaml").read_text()


def test_the_committed_files_follow_conf(project):
    """After an edit of conf/, `make run` or `make params` brings them up to date."""
    assert params.read(ROOT / params.COMPOSED) == params.read()


def test_an_edit_of_either_is_kept(project, capsys):
    edit_params("detectors.didad.balance_ratio", 0.5)
    edit_conf("detector/didad.yaml", "loss: minmax", "loss: sum")
    for _ in range(2):
        assert params.reconcile()
        didad = params.read()["detectors"]["didad"]
        assert (didad["balance_ratio"], didad["loss"]) == (0.5, "sum")
    assert "is used: detectors.didad.balance_ratio=0.5\n" in capsys.readouterr().err


def test_an_edit_of_a_shared_key_reaches_those_that_follow_it(project):
    edit_params("detectors.deep_adkpca.random_state", 9)
    for seed in (1, 2):
        edit_params("seed", seed)
        params.reconcile()
        detectors = params.read()["detectors"]
        assert [detectors[name]["random_state"] for name in ("didad", "deep_adkpca")] == [seed, 9]


def test_other_detectors_need_a_new_start_of_dvc(project):
    edit_conf("config.yaml", "[didad, ", "[kurtosis, ")
    assert not params.reconcile()
    assert "kurtosis" in params.read()["detectors"]
    assert "didad" not in params.read()["detectors"]
    assert params.reconcile()


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("dataset.seed", 2, "both changed dataset.seed"),
        ("dataset", {"_target_": "incipient.datasets.ims.IMS"}, "both changed dataset:"),
        ("sead", 1, "unknown setting 'sead'"),
        ("trainer.max_epoch", 1, "did you mean trainer.max_epochs"),
    ],
)
def test_what_cannot_be_merged_is_refused_and_kept(project, key, value, message):
    edit_conf("dataset/simulated.yaml", "seed: 0", "seed: 1")
    edit_params(key, value)
    before = Path("params.yaml").read_text()
    with pytest.raises(IncipientError, match=message):
        params.reconcile()
    assert Path("params.yaml").read_text() == before
