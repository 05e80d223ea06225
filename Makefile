# Needs Python 3.11 or later. To choose one: make demo PYTHON=python3.12
PYTHON ?= python3
VENV ?= .venv
PYTEST_ARGS ?= --numprocesses auto --maxprocesses 4 --dist worksteal
BIN := $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --disable-pip-version-check $(PIP_ARGS) --editable
SCALE ?= 1

.PHONY: demo results networks test quick lint

demo: $(VENV)/installed
	$(BIN)/simkit run samba --deals 1M --seed 1 --report

# One study alone: make results STUDIES=sayings. A quick trial: make results SCALE=0.01
results: $(VENV)/installed
	$(BIN)/python -m results.scripts --scale $(SCALE) $(STUDIES)

# Trains the shipped networks and blitz's tables again, and makes the match equity tables. It takes
# over two hours on two cores. One alone: make networks TABLES=manzana-2
networks: $(VENV)/installed
	$(BIN)/python -m results.scripts.networks $(TABLES)

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest $(PYTEST_ARGS)

quick: $(VENV)/installed-dev
	$(BIN)/python -m pytest $(PYTEST_ARGS) -m "not slow"

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "This needs Python 3.11 or later, as in: make demo PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(INSTALL) .
	@touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/pip
	$(INSTALL) '.[dev]'
	@touch $@ $(VENV)/installed
