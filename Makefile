PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint benchmark

demo: $(VENV)/.package
	head -n 2 data/sample.txt | $(BIN)/tagger tag
	echo "The wolves were hungrier." | $(BIN)/tagger tag --fields lemma,upos,feats
	$(BIN)/tagger evaluate data/sample.tsv | sed -n 1,7p

test: $(VENV)/.group-test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: $(VENV)/.group-test $(VENV)/.group-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: $(VENV)/.group-benchmark
	$(BIN)/python -m scripts.benchmark $(ARGS)

# Dependency groups need pip 25.1.
$(VENV)/.package: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet 'pip>=25.1'
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.group-%: $(VENV)/.package
	$(BIN)/python -m pip install --quiet --group $*
	touch $@
