PYTHON ?= python3
# The tests mostly wait, for sockets, databases and browsers.
TEST_PROCESSES ?= 4
BIN := .venv/bin
BIOME_VERSION := 2.6.11
BIOME := .venv/biome-$(BIOME_VERSION)/node_modules/.bin/biome

.PHONY: run test lint bench

run: .venv/.run
	@exec $(BIN)/adjourn serve $(ARGS)

test: .venv/.dev
	@$(BIN)/python -m tests.programs
	$(BIN)/pytest -n $(TEST_PROCESSES) $(ARGS)

lint: .venv/.dev $(BIOME)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd server/web && ../../$(BIOME) ci --error-on-warnings static

bench: .venv/.dev
	@$(BIN)/python -m tests.programs
	$(BIN)/python -m bench $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Adjourn needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/.run

# The linter and formatter for the pages. Nothing else needs Node.js.
$(BIOME): | $(BIN)/pip
	@command -v npm >/dev/null || { test "$$(id -u)" = 0 && apt-get update -qq && \
		DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends nodejs npm; } || \
		{ echo "Linting the pages needs Node.js: sudo apt-get install nodejs npm" >&2; exit 1; }
	npm install --prefix .venv/biome-$(BIOME_VERSION) --no-save --no-package-lock --no-audit --no-fund \
		--ignore-scripts --loglevel=error @biomejs/biome@$(BIOME_VERSION)
