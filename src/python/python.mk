# make python        the Python package, in build/python; put that in PYTHONPATH
# make test-python   its tests, and the Dask recipe's. PYTEST='-k WORD' picks some.
# make lint-python   clang-tidy on the extension; ruff and mypy on the package
# make bench-python  its benchmarks, which `make bench` also runs
# Nothing here runs Python until one of these is asked for.

.PHONY: python test-python lint-python bench-python

# A distribution installs NumPy only for its own Python, which may not be first on the PATH.
PACKAGE_PYTHON ?= $(shell for python in $(PYTHON) /usr/bin/python3; do \
    $$python -c 'import numpy, pytest' 2>/dev/null && echo $$python && exit; done; echo $(PYTHON))
PYTHON_HEADERS = $(shell $(PACKAGE_PYTHON) -c 'import sysconfig; print(sysconfig.get_path("include"))')
PACKAGE := $(BUILD)/python
WITH_PACKAGE = PYTHONPATH='$(abspath $(PACKAGE))' $(PACKAGE_PYTHON)

# pip builds the package as it would for a user, so tests and benchmarks run what users get. pip does
# not use the library's objects, but depending on them rebuilds it when a source or a flag changes.
python: $(PACKAGE)/tetro/py.typed
$(PACKAGE)/tetro/py.typed: $(LIBRARY_OBJECTS) pyproject.toml setup.py \
    $(wildcard src/python/*.[ch] src/python/tetro/*.py*)
	$(call step,PIP) rm -rf $(PACKAGE) build/wheel && \
	    CC='$(CC)' CFLAGS='$(CFLAGS) $(WARNINGS) -isystem $(PYTHON_HEADERS)' \
	    SIMDE_DIR='$(abspath $(SIMDE:%/simde/simde-common.h=%))' PIP_ROOT_USER_ACTION=ignore \
	    $(PACKAGE_PYTHON) -m pip install --quiet --no-index --no-build-isolation --target $(PACKAGE) .

test-python: python $(BUILD)/tetro
	PATH='$(abspath $(BUILD))':"$$PATH" $(WITH_PACKAGE) -m pytest -q -p no:cacheprovider $(PYTEST) \
	    tests/python

tidy/src/python/%: LANGUAGE += -isystem $(PYTHON_HEADERS)

lint: lint-python
lint-python: $(addprefix tidy/,$(wildcard src/python/*.c))
	ruff check --quiet --no-cache setup.py src/python tests/python
	ruff format --quiet --no-cache --check setup.py src/python tests/python
	mypy --strict --cache-dir=$(BUILD)/mypy setup.py src/python/tetro

bench-python: python all
	$(WITH_PACKAGE) bench/python_package.py --build $(BUILD) --data $(BENCH_DATA)
