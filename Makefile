PYTHON ?= python3
BIN := .venv/bin

.PHONY: run quick test lint bench

run: .venv/run.stamp
	$(BIN)/streamlit run app.py

quick: .venv/test.stamp
	$(BIN)/pytest -m "not browser" --numprocesses auto

# The browser's tests run one at a time: beside other work, a page is too starved to take every click.
test: quick
	$(BIN)/pytest -m browser --reruns 1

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
