PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
DEVELOPING := .venv/.developing
C_SOURCES := $(wildcard daemon/pdfmill/converter/pdf/c/*)
PEERS := .venv/peers/bin/markitdown
TESTED_EXTRAS := heic mcp parquet pdfplumber pymupdf pymupdf4llm s3 workers
PIP_INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check

# The tests start many interpreters, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run install test test-real golden lint bench quality lock

run: $(INSTALLED)
	@exec $(BIN)/pdfmill run $(ARGS)

install: $(INSTALLED)

test: $(DEVELOPING)
	$(BIN)/pytest --quiet --numprocesses auto --dist worksteal $(ARGS)

# Needs root, and the services that .ci/services installs.
test-real: $(DEVELOPING)
	$(BIN)/pytest tests/real $(ARGS)

# Writes the stored Markdown of tests/golden anew. Read the diff.
golden: $(DEVELOPING)
	WRITE_GOLDEN=1 $(BIN)/pytest --quiet tests/golden

lint: $(DEVELOPING)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

# make bench CORPUS=folder ARGS="backlog scans": see docs/benchmarks.md.
bench: $(DEVELOPING) $(PEERS)
	$(BIN)/python -m benchmarks $(if $(CORPUS),--corpus "$(CORPUS)") $(ARGS)

# make quality CORPUS=folder ARGS="tables printed --save": see docs/quality.md.
quality: $(DEVELOPING)
	$(if $(CORPUS),,$(error Give the documents to score, as in: make quality CORPUS=folder))
	@$(BIN)/python -m benchmarks.quality "$(CORPUS)" $(ARGS)

# Needs uv.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		$(TESTED_EXTRAS:%=--extra %) --group dev --output-file requirements-dev.txt pyproject.toml

$(BIN)/pip:
	$(PYTHON) -m venv .venv

# Installing compiles the C library, so a change to its sources installs again.
$(INSTALLED): pyproject.toml requirements-dev.txt hatch_build.py $(C_SOURCES) | $(BIN)/pip
	@echo "Installing pdfmill into .venv, which takes a minute the first time."
	@$(PIP_INSTALL) --constraint requirements-dev.txt --editable .
	@touch $@

$(DEVELOPING): $(INSTALLED)
	@echo "Installing the development tools into .venv."
	@$(PIP_INSTALL) --requirement requirements-dev.txt
	@touch $@

$(PEERS):
	$(PYTHON) -m venv .venv/peers
	.venv/peers/bin/pip install --quiet 'markitdown[pdf]==0.1.10'

include systemd/install.mk
