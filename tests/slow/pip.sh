# shellcheck shell=bash
# Installs the Python package as a user would. Debian's wheels stand in for the package index.

export PIP_NO_INDEX=1 PIP_FIND_LINKS=/usr/share/python-wheels PIP_NO_CACHE_DIR=1
unset PYTHONPATH

# One test builds with the default flags. The others test only packaging, so they build with these.
QUICK_FLAGS="-Og -g0"

# Sets `python`, and copies what the package is built from into "source".
prepare() {
    needs_python_with "numpy, build, ensurepip, wheel"
    compgen -G "$PIP_FIND_LINKS/wheel-*.whl" >/dev/null || lacks "python3-wheel-whl"
    mkdir source
    cp -R "$ROOT"/{pyproject.toml,setup.py,MANIFEST.in,include,src,docs} source
    rm -rf source/src/python/*.egg-info
}

# new_environment NAME [--system-site-packages]: the system's packages include NumPy
new_environment() {
    "${python:?}" -m venv "${@:2}" "$1"
}

# works NAME TYPE: that environment has its own working copy of the package, whose solve_stack
# returns that type
works() {
    exits 0 "$1/bin/python" -c '
import pathlib, sys, tetro
folder = pathlib.Path(tetro.__file__).parent
assert folder.is_relative_to(sys.prefix) and (folder / "py.typed").exists()
print(*(record.sum for record in tetro.solve_file(sys.argv[1])))
sums = tetro.solve_stack([[[1, 2, 3, 4]]])
print(type(sums).__name__, sums[0])' "$SAMPLES"
    is out "19 20 7" "$2 10"
}

test_from_a_git_url_with_simde_found_or_downloaded() {
    [ -e "$ROOT/.git" ] || skip "needs a git checkout"
    prepare
    new_environment bare
    env -u SIMDE_DIR bare/bin/pip install -q "git+file://$ROOT@$(git -C "$ROOT" rev-parse HEAD)"
    works bare array
}

test_from_an_sdist_with_no_build_isolation() {
    prepare
    "$python" -m build --sdist --no-isolation --outdir . source
    rm -rf source
    new_environment full --system-site-packages
    CFLAGS=$QUICK_FLAGS full/bin/pip install -q --no-build-isolation tetro-*.tar.gz
    works full ndarray
}

test_from_a_wheel_that_was_built_from_the_sdist() {
    prepare
    CFLAGS=$QUICK_FLAGS "$python" -m build --outdir . source
    rm -rf source
    new_environment bare
    new_environment full --system-site-packages
    for name in bare full; do $name/bin/pip install -q tetro-*-cp311-abi3-*.whl; done
    works bare array
    works full ndarray
}

# FREE_THREADED_PYTHON is the path of such a Python, with pip, setuptools, NumPy and pytest.
test_on_a_free_threaded_python() {
    [ -x "${FREE_THREADED_PYTHON:-}" ] || lacks FREE_THREADED_PYTHON
    prepare
    python=$FREE_THREADED_PYTHON
    CFLAGS=$QUICK_FLAGS "$python" -m pip wheel -q --no-build-isolation --no-deps ./source
    "$python" -m pip install -q --target installed tetro-*-cp3*-cp3*t-*.whl
    export PYTHONPATH=$PWD/installed
    exits 0 "$python" -c 'import sys, tetro; print(sys._is_gil_enabled())'
    is out False
    "$python" -B -m pytest -q -p no:cacheprovider "$ROOT/tests/python" \
        --ignore "$ROOT/tests/python/test_dask.py"
}

test_a_wrong_simde_dir_is_named() {
    prepare
    SIMDE_DIR=$PWD/nowhere exits 1 "$python" -m pip wheel --no-build-isolation ./source
    has err "the folder that holds simde/: $PWD/nowhere"
}

test_make_needs_no_python() {
    mkdir traps
    for name in python python3; do
        printf '#!/bin/sh\ntouch "%s/called"\nexit 1\n' "$PWD" >traps/$name
        chmod +x traps/$name
    done
    PATH=$PWD/traps:$PATH make -n -C "$ROOT" BUILD="$PWD/build" all test >commands
    has_no commands "-m pip"
    [ ! -e called ]
}
