# Every target installs what it needs into .venv; only Python 3.11+, make and a C compiler are assumed.

PYTHON ?= python3
BIN := .venv/bin
CORE := setup.py pyproject.toml $(wildcard src/gridbreach/core/*.py src/gridbreach/core/*/*.py src/gridbreach/core/*.pyx)

# One peer needs Python 3.12, so the benchmarks take the first interpreter that is new enough, if any is.
NEWER := $(PYTHON) python3.14 python3.13 python3.12 $(wildcard $(HOME)/.pyenv/versions/3.1[2-9]*/bin/python)
BENCH_PYTHON ?= $(firstword $(foreach python,$(NEWER),$(shell \
	$(python) -c 'import sys; sys.exit(sys.version_info < (3, 12))' 2>/dev/null && echo $(python))) $(PYTHON))

.PHONY: demo test lint test-checked bench clean

demo: .venv/installed
	$(BIN)/gridbreach route examples/crypt.txt --breaks 1

test: .venv/installed-test
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The core again, with every access checked (GCC on Linux). It goes into a folder of its own, ahead of src.
test-checked: .venv/installed-test
	GRIDBREACH_CHECKED=1 $(BIN)/pip install --quiet --no-deps --upgrade --target build/checked/site .
	GRIDBREACH_CHECKED=1 PYTHONPATH=$(CURDIR)/build/checked/site ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 \
		LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
		$(BIN)/python -m pytest --capture=sys $(ARGS)

bench: export GRIDBREACH_CORPUS ?= $(wildcard ../shared/data)
bench: .venv-bench/installed
	.venv-bench/bin/pip install --quiet .
	.venv-bench/bin/python -m benchmarks $(ARGS)

clean:
	rm -rf .venv .venv-bench build dist src/*.egg-info src/gridbreach/core/*.so

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: $(CORE) | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-%: $(CORE) | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@ .venv/installed

.venv-bench/installed: benchmarks/requirements.txt
	$(BENCH_PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install --quiet --requirement $<
	touch $@
