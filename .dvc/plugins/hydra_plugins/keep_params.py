"""DVC imports this just before `dvc exp run` rewrites params.yaml: the last chance to keep it."""

from pathlib import Path

from incipient.pipeline.params import set_aside

set_aside(Path(__file__).resolve().parents[3])
