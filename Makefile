PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: setup demo test test-neural lint reference bench

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: $(READY)
	$(BIN)/textmine demo

test: $(READY)
	$(BIN)/textmine models fetch > /dev/null
	$(BIN)/pytest

test-neural: $(READY)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[neural]'
	$(BIN)/pytest -m neural

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rewrites the files that are generated from the commands.
reference: $(READY)
	$(BIN)/python scripts/reference.py

# DATA names the folder of public data sets that docs/benchmarks.md describes.
bench: $(READY)
	$(BIN)/python -m benchmarks.speed $(DATA)
