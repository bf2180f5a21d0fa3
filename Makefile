PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
READY := .venv/.installed

# DVC's stages take `python` from the PATH.
export PATH := $(BIN):$(PATH)

.PHONY: run params test bench results results-benchmark results-ims results-cwru results-femto results-xjtu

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

# The full-size experiments on public data, downloaded where INCIPIENT_DATA lacks it.
# Each leaves its tables and plots in outputs/results/NAME. Fewer seeds: make results SEEDS=0
SEEDS ?= 0,1,2
sweep = "$(BIN)/incipient" run -m hydra.sweep.dir=outputs/results/$(1)

results: results-benchmark results-ims results-cwru results-femto results-xjtu

results-benchmark: $(READY)
	$(call sweep,benchmark) experiment=benchmark

results-ims: $(READY)
	$(call sweep,ims-didad) detector=didad dataset=ims seed=0,1,2,3,4
	$(call sweep,ims-didad_comparison) experiment=didad_comparison dataset=ims seed=$(SEEDS)
	$(call sweep,ims-kpca_comparison) experiment=kpca_comparison dataset=ims
	$(call sweep,ims-didad_ablation) experiment=didad_ablation dataset=ims seed=$(SEEDS)
	$(call sweep,ims-balance_ratio) experiment=balance_ratio dataset=ims seed=$(SEEDS)

# Outer race and ball: 130 and 118 at 12 kHz, 135 and 122 at 48 kHz.
results-cwru: $(READY)
	$(call sweep,cwru-kpca_comparison) experiment=kpca_comparison dataset=cwru dataset.fault=130,118,135,122
	$(call sweep,cwru-depth) experiment=depth dataset=cwru dataset.fault=130,118
	$(call sweep,cwru-window_length) experiment=window_length dataset=cwru dataset.fault=118

results-femto: $(READY)
	$(call sweep,femto-didad_comparison) experiment=didad_comparison dataset=femto seed=$(SEEDS)
	$(call sweep,femto-kpca_comparison) experiment=kpca_comparison dataset=femto
	$(call sweep,femto-didad_ablation) experiment=didad_ablation dataset=femto seed=$(SEEDS)
	$(call sweep,femto-balance_ratio) experiment=balance_ratio dataset=femto seed=$(SEEDS)

results-xjtu: $(READY)
	$(call sweep,xjtu-didad_comparison) experiment=didad_comparison dataset=xjtu seed=$(SEEDS)
	$(call sweep,xjtu-kpca_comparison) experiment=kpca_comparison dataset=xjtu

$(READY): pyproject.toml constraints.txt
	test -x "$(BIN)/python" || $(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
