import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from incipient.errors import IncipientError
from incipient.pipeline.run import main
from incipient.pipeline.tracking import mlflow

PAGE = (Path(__file__).parents[2] / "docs/extending.md").read_text()


def test_the_pages_files_and_commands_work(store, runs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", store.uri)
    for name, text in re.findall(r"^`(\S+)`\n\n```\w+\n(.*?)^```", PAGE, re.M | re.S):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    for command in re.findall(r"^PYTHONPATH=\. incipient run (.*)", PAGE, re.M):
        main([*shlex.split(command), "hydra/launcher=basic"])

    logged = {name: each.data.metrics for name, each in runs().items()}
    assert logged["largest_rise"]["auc"] > logged["rms"]["auc"]
    assert logged["top=1"]["onset"] == logged["top=4"]["onset"] == 61

    uri = f"runs:/{runs()['top=1'].info.run_id}/model"
    with pytest.raises(IncipientError, match=r"spectral\.LargestRise"):
        mlflow().pyfunc.load_model(uri)
    trusted = ["spectral.LargestRise", "spectral.BandLevels"]
    model = mlflow().pyfunc.load_model(uri, model_config={"trusted": trusted})
    noise = np.random.default_rng(1).normal(size=(5, 4096))
    assert model.predict(3 * noise).state.iloc[-1] == "warning"
