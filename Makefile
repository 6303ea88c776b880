# Each target sets up what it needs, in .venv.
# The Python is 3.14 until opencc and orjson have wheels for 3.15.
VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
BIN := .venv/bin
DOCS ?= samples
CORPORA ?= build/corpora

.PHONY: demo test lint gate fuzz fit bench hosts lock

demo: .venv/ready
	$(BIN)/docmap -C samples build
	$(BIN)/docmap -C samples lookup "改了配置咋没生效" --terms "热加载 重启"

test: .venv/ready tests/js/node_modules
	$(BIN)/pytest -n auto

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

gate: .venv/ready
	$(BIN)/docmap -C samples check
	$(BIN)/docmap -C samples gate gates

fuzz: .venv/ready
	$(BIN)/pytest -n auto tests/test_properties.py --hypothesis-profile fuzz

# Clones into CORPORA the sets' docs that are not there yet. OPTIONS=--left-out only scores.
fit: .venv/ready
	PYTHONPATH=benchmarks OPENBLAS_NUM_THREADS=1 $(BIN)/python -m fitting --corpora $(CORPORA) $(OPTIONS)

# make bench DOCS=path/to/docs OPTIONS="--copies 10"
bench: .venv/ready
	$(BIN)/pip install --quiet --constraint requirements.lock jieba whoosh
	$(BIN)/python benchmarks/speed.py $(DOCS) $(OPTIONS)

# Drives the real agents, which are large downloads, with a scripted model. Linux only: they run
# with an empty environment and no network but loopback. make hosts OPTIONS="-k codex"
hosts: HOSTS_FOLDER ?= $(CURDIR)/.venv/hosts
hosts: .venv/ready
	$(BIN)/python tests/real_hosts/agents.py "$(HOSTS_FOLDER)"
	env -i PATH="$(CURDIR)/$(BIN):$$PATH:/usr/sbin" LANG=C.UTF-8 HOSTS_FOLDER="$(HOSTS_FOLDER)" \
		unshare -rn sh -c 'ip link set lo up && exec pytest "$$@"' sh \
		tests/real_hosts/scenarios.py $(OPTIONS)

lock:
	uv pip compile pyproject.toml --group test --group lint --universal --python-version $(VERSION) \
		--upgrade --no-header --no-annotate --quiet --output-file requirements.lock

.venv/ready: .python-version pyproject.toml requirements.lock
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --requirement requirements.lock --editable .
	touch $@

# Without Node, the tests that need it are skipped.
tests/js/node_modules: tests/js/package-lock.json
	if command -v npm >/dev/null; then npm ci --silent --prefix tests/js; fi
