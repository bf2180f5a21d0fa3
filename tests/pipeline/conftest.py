import pytest

from incipient.pipeline.run import main
from incipient.pipeline.tracking import Store


@pytest.fixture(scope="session")
def small():
    """Overrides for a short simulated run with a plain defect."""
    sizes = "snapshots=70 healthy=40 onset=51 length=2048 onset_db=0"
    return [*(f"dataset.{each}" for each in sizes.split()), "trainer.max_epochs=2"]


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """One folder for most tests, since a new MLflow database takes seconds."""
    return tmp_path_factory.mktemp("my 100% [runs]")


@pytest.fixture
def store(shared_folder, monkeypatch, request):
    """Work in the shared folder, in an MLflow experiment of this test's own."""
    monkeypatch.chdir(shared_folder)
    monkeypatch.setenv("MLFLOW_EXPERIMENT_NAME", request.node.name)
    return Store.open()


@pytest.fixture
def runs(store):
    """Gives this test's MLflow runs by name."""
    return lambda: {
        each.info.run_name: each for each in store.client.search_runs([store.experiment_id])
    }


@pytest.fixture
def run(store, small, tmp_path):
    """`incipient run` at small size, with its results in `tmp_path`."""
    places = [f"hydra.{kind}.dir='{tmp_path}'" for kind in ("run", "sweep")]
    return lambda *arguments: main([*small, *places, "hydra/launcher=basic", *arguments])
