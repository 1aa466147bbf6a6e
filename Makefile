PYTHON ?= python3
BIN := .venv/bin

.PHONY: report test lint benchmark setup

report: setup
	$(BIN)/python -m reporter build

test: setup .venv/dev
	$(BIN)/python -m pytest -n auto --dist worksteal

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

benchmark: setup .venv/dev
	$(BIN)/python -m tests.benchmarks $(ARGS)

setup: .venv/installed
	@$(BIN)/python -c "import weasyprint" >/dev/null 2>&1 || sh .ci/install-pango

$(BIN)/python:
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('Python 3.11 or later is needed: make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/dev: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@
