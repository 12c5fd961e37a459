# Each target sets up what it needs with venv and pip. ARGS goes to the command that it runs:
#   make serve ARGS="--port 8000"    make test ARGS="-k bundle"    make bench ARGS="peers --quick"
PYTHON ?= python3
BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --constraint constraints.txt
GPU := $(shell nvidia-smi --list-gpus >/dev/null 2>&1 && echo gpu)
MLSERVER := benchmarks/peers/mlserver

.PHONY: serve install test lint bench pins

serve: .venv/.serving
	$(BIN)/nextmove serve $(ARGS)

install: .venv/.everything

test: install .venv-otree/.installed
	$(BIN)/pytest $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: install .venv-mlserver/.installed
	$(BIN)/python -m benchmarks $(ARGS)

# After `make install`. Keeps each pin that still fits; ARGS=--upgrade moves them all.
RESOLVE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate --no-header
pins:
	$(RESOLVE) pyproject.toml --all-extras --output-file constraints.txt $(ARGS)
	$(RESOLVE) pyproject.toml --constraint constraints.txt --output-file deploy/requirements.txt
	grep -E '^(httptools|numba|numpy|onnxruntime|orjson|pydantic|uvicorn|uvloop)==' constraints.txt \
		| $(RESOLVE) $(MLSERVER).in --constraint - --output-file $(MLSERVER).txt $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("nextmove needs Python 3.11 or newer: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.serving: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP_INSTALL) --editable '.$(GPU:%=[%])'
	@touch $@

.venv/.everything: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP_INSTALL) --editable '.[$(GPU:%=%,)train,axelrod,dev]'
	@touch $@ .venv/.serving

# oTree and MLServer each pin libraries that BentoML can't use.
.venv-otree/.installed: examples/otree/requirements.txt
.venv-mlserver/.installed: $(MLSERVER).txt
.venv-otree/.installed .venv-mlserver/.installed:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --disable-pip-version-check --requirement $^
	@touch $@
