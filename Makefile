PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: report test lint test-versions

report: $(VENV)/.installed
	$(BIN)/lemmata report

test: $(VENV)/.installed-test
	$(BIN)/python -m pytest -n auto

lint: $(VENV)/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-versions: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet uv
	for versions in lowest-direct highest; do \
	    $(BIN)/uv venv --quiet --clear --python $(PYTHON) $(VENV)/$$versions && \
	    $(BIN)/uv pip install --quiet --python $(VENV)/$$versions --resolution $$versions \
	        --only-binary :all: -e '.[test]' && \
	    $(VENV)/$$versions/bin/python -m pytest -n auto || exit 1; \
	done

$(VENV)/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -c constraints.txt -e .
	touch $@

$(VENV)/.installed-%: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[$*]'
	touch $@
