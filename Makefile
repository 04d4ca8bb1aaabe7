PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
# Quarto comes from conda-forge, unless it is installed already.
QUARTO_ENV := $(if $(shell command -v quarto),,$(abspath .docs-env))
# The chapter on the GPU needs Triton, which exists only for Linux.
NO_TRITON = $(shell $(BIN)/python -c "import triton" 2>/dev/null || echo yes)
TORCH := $(shell grep -o 'torch==[0-9.]*' settings.ini)
PIP := $(BIN)/python -m pip install --quiet
export PATH := $(BIN):$(PATH)

.PHONY: demo test lint export lab docs bench gpu

demo: $(VENV)/.plain  ## Learn a graph from the bundled table, print it and draw it
	$(BIN)/fasdag learn examples/demo.csv -o - -o demo.png

test: lint  ## Run every check
	$(BIN)/nbdev_test --n_workers 2 $(if $(NO_TRITON),--skip_file_re '^[_.]|_gpu\.ipynb$$')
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

lab: $(VENV)/.dev  ## Open the tutorials in JupyterLab; LAB= takes its options
	$(BIN)/jupyter lab --ServerApp.root_dir=nbs $(LAB) nbs/tutorials/00_table.ipynb

docs: $(VENV)/.dev $(QUARTO_ENV)  ## Build the book in _docs/
	$(if $(QUARTO_ENV),micromamba run --prefix $(QUARTO_ENV)) $(BIN)/nbdev_docs --n_workers 0

gpu: $(VENV)/.dev  ## Test and time the CUDA path
	$(BIN)/python -c "import fasdag; fasdag.ProxiMAS(device='cuda')"
	$(BIN)/pytest -q tests/test_gpu.py tests/test_descent.py
	$(BIN)/python -m benchmarks gpu

bench: $(VENV)/.dev  ## Compare with the peers; BENCH=--quick for a short run
	$(PIP) --editable '.[peers]'
	$(BIN)/python -m benchmarks $(BENCH)

$(abspath .docs-env):
	micromamba create --yes --quiet --prefix $@ --channel conda-forge quarto

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.plain: settings.ini setup.py | $(BIN)/python
	$(PIP) --editable .
	touch $@

# On Linux, the usual build of torch brings gigabytes of CUDA. Unless a build is there
# already, take the one for CPUs, from pip's own sources or else from PyTorch's.
$(VENV)/.torch: settings.ini | $(BIN)/python
ifeq ($(shell uname),Linux)
	-$(BIN)/python -c "import torch" 2>/dev/null \
	|| $(PIP) '$(TORCH)+cpu' 2>/dev/null \
	|| $(PIP) '$(TORCH)+cpu' --index-url https://download.pytorch.org/whl/cpu
endif
	touch $@

$(VENV)/.dev: settings.ini setup.py $(VENV)/.torch | $(BIN)/python
	$(PIP) --editable '.[dev]'
	touch $@
