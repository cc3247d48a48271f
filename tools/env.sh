# shellcheck shell=bash
# Sourced by the other scripts. It installs what is missing, moves to the project's root, and puts
# the tools of a virtual environment on the path. Set PYTHON to choose the interpreter.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
tools/setup.sh

PYTHON=${PYTHON:-python3}
venv=$PWD/.venv-$("$PYTHON" -c 'import sys; print(sys.implementation.cache_tag)')
if ! cmp --silent tools/requirements.txt "$venv/requirements.txt"; then
  "$PYTHON" -m venv "$venv"
  "$venv/bin/pip" install --quiet --requirement tools/requirements.txt
  cp tools/requirements.txt "$venv"
fi
export PATH=$venv/bin:$PATH

# Clang and lld build faster than GCC. With paths made relative, the wheel's build folder finds the
# objects of the tests' in ccache.
export CC=${CC:-clang-19} CXX=${CXX:-clang++-19} CCACHE_BASEDIR=$PWD
[[ $CXX != *clang* ]] || export LDFLAGS=${LDFLAGS:--fuse-ld=lld-19}
export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# install_wheel FOLDER: a new virtual environment that holds only the wheel in dist/.
install_wheel() {
  "$PYTHON" -m venv --clear "$1"
  "$1/bin/pip" install --quiet dist/*.whl
}

# configure_sanitized FOLDER SANITIZERS [cmake argument ...]: unoptimised, which builds far sooner.
configure_sanitized() {
  tools/setup.sh libclang-rt-19-dev
  cmake -S . -B "$1" -DPADDLE_SANITIZE="$2" -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-O0 \
    -DPADDLE_BUILD_PYTHON=OFF -DPython_EXECUTABLE="$venv/bin/python" "${@:3}"
}
