PYTHON ?= python3
EXTRAS ?= dev,semantic
NEWEST ?= python3.15
VENV ?= .venv
BIN := $(VENV)/bin
AGENTS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/ustht-agents
WINDOWS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/ustht-windows

.PHONY: demo test test-newest test-windows lint bench agents docs wheel-check

demo: $(VENV)/.app
	$(BIN)/ustht demo

test: $(VENV)/.dev
	$(BIN)/pytest -n auto

# onnxruntime, which `semantic` needs, has no build for the newest Python yet.
test-newest:
	$(MAKE) test PYTHON=$(NEWEST) VENV=$(VENV)-newest EXTRAS=dev

test-windows: $(VENV)/.dev
	WINDOWS=$(abspath $(WINDOWS)) BIN=$(BIN) tests/windows/wine.sh $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.dev
	$(BIN)/python -m tests.benchmarks $(ARGS)

agents: $(VENV)/.dev $(AGENTS)/node_modules/opencode-ai
	USTHT_AGENTS_BIN=$(AGENTS)/node_modules/.bin $(BIN)/pytest tests/agents $(ARGS)

$(AGENTS)/node_modules/opencode-ai:
	npm install --prefix $(AGENTS) @anthropic-ai/claude-code @openai/codex @google/gemini-cli @github/copilot opencode-ai

docs: $(VENV)/.dev
	$(BIN)/python -m tests.reference

wheel-check: $(VENV)/.dev
	$(BIN)/pytest -m install -n auto

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.app: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[$(EXTRAS)]'
	touch $@
