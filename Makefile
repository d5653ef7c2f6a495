PYTHON ?= python3
BIN := .venv/bin

.PHONY: run quick test lint bench

run: .venv/run.stamp
	$(BIN)/streamlit run app.py

quick: .venv/test.stamp
	$(BIN)/pytest -m "not browser" --numprocesses auto

test: .venv/test.stamp
	$(BIN)/pytest --numprocesses 2

lint: .venv/test.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/bench.stamp
	$(BIN)/python -m benchmarks

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/run.stamp: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/%.stamp: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
