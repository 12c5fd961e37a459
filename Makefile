# Each target sets up what it needs, Python included. ARGS goes to the command that it runs:
#   make serve ARGS="--port 8000"    make test ARGS="-k bundle"    make bench ARGS="peers --quick"
PYTHON_VERSION := $(shell cat .python-version)
BIN := .venv/bin
UV := $(or $(shell command -v uv),.venv-uv/bin/uv)
GPU := $(shell nvidia-smi --list-gpus >/dev/null 2>&1 && echo gpu)
INSTALL := $(UV) pip install --python .venv --constraints constraints.txt
NODE_PACKAGES := examples/javascript/node_modules/.package-lock.json

.PHONY: serve install test lint bench pins image

serve: .venv/.serving
	$(BIN)/nextmove serve $(ARGS)

install: .venv/.everything

test: install .venv-otree/.installed $(if $(shell command -v npm),$(NODE_PACKAGES))
	$(BIN)/pytest $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

bench: install
	$(BIN)/python -m benchmarks $(ARGS)

# Keeps each pin that still fits; ARGS=--upgrade moves them all.
RESOLVE := $(UV) pip compile --quiet --universal --python .venv --no-annotate --no-header
pins: .venv/.python-$(PYTHON_VERSION)
	$(RESOLVE) pyproject.toml --all-extras --output-file constraints.txt $(ARGS)
	sed -n 's/^onnxruntime-gpu\(==[^ ]*\).*/onnxruntime\1/p' constraints.txt | $(RESOLVE) pyproject.toml - \
		--excludes deploy/left-out.txt --constraints constraints.txt --output-file deploy/requirements.txt

# Builds the CPU image with buildah, and checks it from inside as its own user.
image:
	buildah build --format docker --target cpu --tag nextmove $(ARGS) .
	container=$$(buildah from --pull=never localhost/nextmove) \
		&& trap 'buildah rm $$container >/dev/null' EXIT \
		&& buildah inspect $$container \
		| buildah run $$container -- python -c "$$(cat deploy/check_image.py)"

.venv-uv/bin/uv:
	@{ python3 -m venv .venv-uv && .venv-uv/bin/pip install --quiet uv; } >/dev/null 2>&1 \
		|| { echo "Install uv (https://docs.astral.sh/uv/), then run make again." >&2; exit 1; }

# uv finds this version of Python, or else fetches it. An environment on another one is replaced.
%/.python-$(PYTHON_VERSION): | $(UV)
	@$(UV) venv --quiet --clear --no-project --python $(PYTHON_VERSION) $* >/dev/null 2>&1 \
		|| { echo "Install Python $(PYTHON_VERSION), then run make again." >&2; exit 1; }
	@touch $@

.venv/.serving: pyproject.toml constraints.txt .venv/.python-$(PYTHON_VERSION)
	$(INSTALL) --compile-bytecode --editable '.$(GPU:%=[%])'
	@touch $@

.venv/.everything: pyproject.toml constraints.txt .venv/.python-$(PYTHON_VERSION)
	$(INSTALL) --editable '.[$(GPU:%=%,)train,axelrod,dev]'
	@touch $@ .venv/.serving

# oTree pins libraries that BentoML can't use.
.venv-otree/.installed: examples/otree/requirements.txt .venv-otree/.python-$(PYTHON_VERSION)
	$(UV) pip install --python $(@D) --requirements $<
	@touch $@

$(NODE_PACKAGES): examples/javascript/package-lock.json
	npm ci --prefix $(<D) --ignore-scripts --no-audit --no-fund
