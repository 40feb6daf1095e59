PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
DEMO := build/demo

.PHONY: setup demo example docs test lint

setup: $(READY)

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade "pip>=25.1"
	$(BIN)/python -m pip install --quiet --editable . --group dev
	$(BIN)/python -m compileall -q src
	touch $@

# An environment of its own, so that a first look needn't wait for the development tools.
$(DEMO)/.ready: pyproject.toml
	$(PYTHON) -m venv $(DEMO)
	$(DEMO)/bin/python -m pip install --quiet --editable '.[bisect]'
	$(DEMO)/bin/python -m compileall -q src
	touch $@

demo example: $(DEMO)/.ready
	PATH="$(CURDIR)/$(DEMO)/bin:$$PATH" sh examples/generator/walkthrough.sh

docs: $(READY)
	$(BIN)/mkdocs build --strict

test: $(READY)
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist loadfile $(if $(SLOW),--slow)

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
