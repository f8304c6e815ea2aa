# Every target installs what it needs into .venv; only Python 3.11+, make and a C compiler are assumed.

PYTHON ?= python3
BIN := .venv/bin
CORE := setup.py pyproject.toml $(wildcard $(addprefix src/gridbreach/core/,*.pyx *.py */*.py */*/*.py))

# One peer needs Python 3.12, so the benchmarks take the first interpreter that is new enough, if any is.
NEWER := $(PYTHON) python3.14 python3.13 python3.12 $(wildcard $(HOME)/.pyenv/versions/3.1[2-9]*/bin/python)
BENCH_PYTHON ?= $(firstword $(foreach python,$(NEWER),$(shell \
	$(python) -c 'import sys; sys.exit(sys.version_info < (3, 12))' 2>/dev/null && echo $(python))) $(PYTHON))

# The commit of the release that this build is timed against. The first release is 2ef8b87.
RELEASE ?= 2a62725
# Tests of one file stay in one process, so that they share its browser or cluster.
PARALLEL := --numprocesses auto --dist loadfile

# Tests start many processes, and each would otherwise compile the package's Python again.
unexport PYTHONDONTWRITEBYTECODE

# The other builds are made from a copy of the sources, so that all can run at once and none reuses another's C.
SOURCES := pyproject.toml setup.py MANIFEST.in README.md LICENSE \
	$(shell find src/gridbreach -type f ! -name '*.so' ! -name '*.pyc*')
copy_sources = rm -rf $(1)/src && mkdir -p $(1) && tar -cf - $(SOURCES) | tar -xf - -C $(1)

.PHONY: demo test lint test-checked test-oldest builds bench bench-released clean

demo: .venv/installed
	$(BIN)/gridbreach route examples/crypt.txt --breaks 1

test: .venv/installed .venv/extra-test
	$(BIN)/python -m pytest $(PARALLEL) $(ARGS)

lint: .venv/extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=src $(BIN)/lint-imports

# The core again, with every access checked (GCC on Linux). It goes into a folder of its own, ahead of src.
# The tests left out spend their time in other programs: a browser, compilers, mypy and judges' solutions.
CHECKED := build/checked
CHECKED_SKIPS := tests/pictures/page tests/test_typing.py $(patsubst %,tests/judge/test_%.py,processes sources stress)
test-checked: $(CHECKED)/installed .venv/extra-test
	GRIDBREACH_CHECKED=1 PYTHONPATH=$(CURDIR)/$(CHECKED)/site ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 \
		LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
		$(BIN)/python -m pytest --capture=sys $(PARALLEL) $(addprefix --ignore=,$(CHECKED_SKIPS)) $(ARGS)

# The lower bounds in pyproject.toml, on the tests that lean on other libraries. Two cases test what only the libraries
# can do: Pillow before 13 cannot read an uncompressed YCbCr TIFF, and NumPy 1 cannot open an array that NumPy 2 pickled
# with protocol 5.
OLDEST := build/oldest
OLDEST_SKIPS := page or damage or corpus or YCbCr or (pickles_open and 5-v1 and others)
test-oldest: $(OLDEST)/installed
	$(OLDEST)/bin/python -m pytest $(PARALLEL) -k 'not ($(OLDEST_SKIPS))' \
		tests/cli tests/formats tests/model tests/pictures tests/released tests/test_batch.py tests/test_docs.py $(ARGS)

# Each build uses one core, so `make --jobs 2 builds` saves time. The longest comes first.
builds: $(CHECKED)/installed .venv/installed $(OLDEST)/installed

bench bench-released: export GRIDBREACH_CORPUS ?= $(wildcard ../shared/data)
bench: .venv-bench/installed $(if $(RELEASED),.venv-bench/$(RELEASE))
	.venv-bench/bin/pip install --quiet .
	.venv-bench/bin/python -m benchmarks $(if $(RELEASED),--released .venv-bench/$(RELEASE)) $(ARGS)

bench-released: .venv/installed .venv/extra-test .venv/$(RELEASE)
	$(BIN)/python -m benchmarks.released .venv/$(RELEASE) $(ARGS)

clean:
	rm -rf .venv .venv-bench build dist src/*.egg-info src/gridbreach/core/*.so

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: $(CORE) | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

# Only what the package and one of its extras require, since installing the package itself would compile the core.
.venv/extra-%: pyproject.toml | $(BIN)/python
	$(BIN)/python .ci/requirements.py $* > $@.txt
	$(BIN)/pip install --quiet --requirement $@.txt
	touch $@

$(CHECKED)/installed: $(SOURCES) | $(BIN)/python
	@$(call copy_sources,$(CHECKED)/source)
	GRIDBREACH_CHECKED=1 $(BIN)/pip install --quiet --no-deps --upgrade --target $(CHECKED)/site ./$(CHECKED)/source
	touch $@

# These tests ask little of the core, so it is not worth optimising.
$(OLDEST)/installed: $(SOURCES)
	rm -rf $(OLDEST)
	$(PYTHON) -m venv $(OLDEST)
	$(PYTHON) .ci/oldest.py > $(OLDEST)/pins.txt
	@$(call copy_sources,$(OLDEST)/source)
	$(OLDEST)/bin/pip install --quiet --constraint $(OLDEST)/pins.txt setuptools Cython
	CFLAGS=-O0 $(OLDEST)/bin/pip install --quiet --constraint $(OLDEST)/pins.txt --no-build-isolation \
		'./$(OLDEST)/source[test]'
	touch $@

.venv-bench/installed: benchmarks/requirements.txt
	$(BENCH_PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install --quiet --requirement $<
	touch $@

# The released build goes into a folder of its own, so that both builds use the same Python and libraries.
.venv/$(RELEASE): | $(BIN)/python
.venv-bench/$(RELEASE): | .venv-bench/installed
.venv/$(RELEASE) .venv-bench/$(RELEASE):
	git archive --prefix=gridbreach/ --output $@.tar.gz $(RELEASE)
	$(@D)/bin/pip install --quiet --no-deps --target $@ $@.tar.gz
