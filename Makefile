PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
KEPT := build/bench

.PHONY: setup demo test test-example test-neural lint reference bench

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: $(READY)
	$(BIN)/textmine demo

test: $(READY)
	$(BIN)/textmine models fetch > /dev/null
	OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

test-neural: $(READY)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[neural]'
	$(BIN)/pytest -m neural

# Installs the example package beside textmine, runs its tests, and takes it out again.
test-example: $(READY)
	$(BIN)/python -m pip install --quiet ./examples/readability
	$(BIN)/pytest examples/readability; status=$$?; \
	$(BIN)/python -m pip uninstall --quiet --yes textmine-readability; exit $$status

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
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[bench]'
	$(BIN)/python -m benchmarks.speed $(DATA)
	rm -rf $(KEPT)
	$(BIN)/python -m benchmarks.scale $(DATA) --keep $(KEPT)
	$(BIN)/python -m benchmarks.search $(DATA) $(KEPT)/large
	$(BIN)/python -m benchmarks.width $(DATA) $(KEPT)/large
	$(BIN)/textmine build corpora/en corpora/ru --workspace $(KEPT)/small > /dev/null
	$(BIN)/python -m benchmarks.width $(DATA) $(KEPT)/small
	$(BIN)/python -m benchmarks.size
