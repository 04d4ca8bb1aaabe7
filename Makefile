PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
export PATH := $(BIN):$(PATH)

.PHONY: demo test lint export bench

demo: $(VENV)/.plain  ## Learn a graph from the bundled table, print it and draw it
	$(BIN)/fasdag learn examples/demo.csv -o - -o demo.png

test: lint  ## Run every check
	$(BIN)/nbdev_test --n_workers 2
	$(BIN)/pytest -q

lint: $(VENV)/.dev  ## Check that fasdag/ matches the notebooks, then style and types
	sh .ci/check-export
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

export: $(VENV)/.dev  ## Rewrite fasdag/ from the notebooks
	$(BIN)/ruff format --quiet
	$(BIN)/nbdev_clean
	$(BIN)/nbdev_export

bench: $(VENV)/.dev  ## Compare with the peers; BENCH=--quick for a short run
	$(BIN)/python -m benchmarks $(BENCH)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.plain: settings.ini setup.py | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.dev: settings.ini setup.py | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
