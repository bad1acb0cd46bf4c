PYTHON ?= python3
# The tests mostly wait, for sockets, databases and browsers.
TEST_PROCESSES ?= 4
# Which tests run, by their marks. With none given it is all of them.
MARKS ?= not slow
VENV ?= .venv
BIN := $(VENV)/bin
PARALLEL := .venv-parallel
# What checks the pages. Nothing else needs Node.js.
NODE_PACKAGES := @biomejs/biome@2.6.11 typescript@7.1.2 @mdn/browser-compat-data@8.1.9
NODE_MODULES := .venv/node/node_modules

.PHONY: run run-parallel parallel translate test test-windows lint bench wheel windows

run: $(VENV)/.run
	@exec $(BIN)/adjourn serve $(ARGS)

# On free-threaded Python, from conda-forge, in an environment of its own.
run-parallel: parallel
	@exec $(PARALLEL)/venv/bin/adjourn serve $(ARGS)

parallel: $(PARALLEL)/python
	@$(MAKE) --silent $(PARALLEL)/venv/.run PYTHON=$</bin/python VENV=$(PARALLEL)/venv

# Gives each catalogue today's sentences, and compiles them. `make translate CODE=fr` starts a language.
translate: $(VENV)/.dev
	@$(BIN)/python -m tools.catalogue update $(CODE)
	@$(BIN)/python -m tools.catalogue compile

# Hundreds of tests start a process, and where Python is told to write no bytecode each would compile the source.
test: $(VENV)/.dev
	@$(BIN)/python -m tests.programs
	@$(BIN)/python -m tools.catalogue compile
	@$(BIN)/python -m compileall -q server client infra harness bench
	$(BIN)/pytest -n $(TEST_PROCESSES) -m "$(MARKS)" --ignore=tests/windows $(ARGS)

# Builds the installer, and tries it under Wine. One process, since the tests share an installation.
test-windows: $(VENV)/.dev
	@$(BIN)/python -m tests.programs windows
	$(BIN)/pytest tests/windows $(ARGS)

lint: $(VENV)/.dev .venv/node/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 -p server -p client -p infra
	$(BIN)/lint-imports
	$(BIN)/python -m tools.catalogue check
	cd server/web && ../../$(NODE_MODULES)/.bin/biome ci --error-on-warnings static
	mkdir -p build && $(BIN)/python -m tools.page_types > build/wire.d.ts
	$(NODE_MODULES)/.bin/tsc --project server/web
	$(BIN)/python -m tools.check_safari $(NODE_MODULES)/@mdn/browser-compat-data/data.json

bench: $(VENV)/.dev $(if $(shell command -v micromamba),parallel)
	@$(BIN)/python -m tests.programs
	$(BIN)/python -m bench $(ARGS)

wheel: $(VENV)/.dev
	$(BIN)/hatchling build --target wheel --directory dist

windows: $(VENV)/.dev
	$(BIN)/python -m tools.windows dist

$(PARALLEL)/python:
	micromamba create --yes --quiet --prefix "$(CURDIR)/$@" --override-channels --channel conda-forge \
		'python-freethreading=3.14.*' pip

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Adjourn needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

# Installing compiles the catalogues.
$(VENV)/.run: pyproject.toml $(wildcard server/locale/*.po) | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ $(VENV)/.run

.venv/node/.installed: Makefile | $(BIN)/pip
	@command -v npm >/dev/null || { test "$$(id -u)" = 0 && apt-get update -qq && \
		DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends nodejs npm; } || \
		{ echo "Linting the pages needs Node.js: sudo apt-get install nodejs npm" >&2; exit 1; }
	npm install --prefix .venv/node --no-save --no-package-lock --no-audit --no-fund \
		--ignore-scripts --loglevel=error $(NODE_PACKAGES)
	@touch $@
