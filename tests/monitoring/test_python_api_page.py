import re
from pathlib import Path

from incipient.datasets.simulated import Simulated
from incipient.monitoring import example

PAGE = Path(__file__).parents[2] / "docs" / "python-api.md"


def test_the_pages_examples_run_and_their_assertions_hold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(example, "MODEL", Simulated(120, 100, 108, length=4096, onset_db=-6))
    example.write_example("demo")
    blocks = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    exec("\n".join(blocks), names)
    assert names["states"][-1] == "warning"
