PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
READY := .venv/.installed

# DVC's stages take `python` from the PATH.
export PATH := $(BIN):$(PATH)

.PHONY: run params test bench results

# The default pipeline, on the simulated bearing.
run: $(READY)
	@test -e .git || "$(BIN)/dvc" config --local core.no_scm true
	@"$(BIN)/python" -m incipient.pipeline.params
	"$(BIN)/dvc" repro

# Drop what params.yaml has that conf/ has not.
params: $(READY)
	rm -f params.yaml
	"$(BIN)/python" -m incipient.pipeline.params

test: $(READY)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"
	"$(BIN)/pytest" -n 2

bench: $(READY)
	"$(BIN)/python" benchmarks/run.py

$(READY): pyproject.toml constraints.txt
	test -x "$(BIN)/python" || $(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
