PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
READY_LOCAL := .venv/.ready-local

.PHONY: demo test test-agents test-install test-ntfy test-team trial lint screenshots

demo: $(READY)
	$(BIN)/amygdala demo

test: $(READY_LOCAL)
	$(BIN)/pytest -n auto -m "not agents and not install and not ntfy and not team"

test-agents: $(READY)
	$(BIN)/pytest -m "agents or claude_code" tests/agents

test-install: $(READY)
	$(BIN)/pytest -m install tests/packaging

test-ntfy: $(READY)
	PATH="$(CURDIR)/.ntfy/bin:$$PATH" $(BIN)/pytest -m ntfy tests/away

test-team: $(READY)
	$(BIN)/pytest -m team

trial: $(READY)
	$(BIN)/python -m trial

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

screenshots: $(READY)
	$(BIN)/python -m tests.tui.screenshots

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	touch $@

$(READY_LOCAL): $(READY)
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev,local,examples]'
	touch $@
