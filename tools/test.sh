#!/usr/bin/env bash
# Builds everything in build/, and runs the C++ and Python tests.
#
# usage: tools/test.sh [pytest argument ...]
set -euo pipefail
source "$(dirname "$0")/env.sh"
tools/setup.sh chromium chromium-driver fonts-dejavu-core # For the profile page's tests.

cmake -S . -B build -DPython_EXECUTABLE="$venv/bin/python"
cmake --build build
export XDG_CACHE_HOME=$PWD/build/cache # Keeps the tests' compiled code out of the user's cache.
ctest --test-dir build --output-on-failure --parallel "$CMAKE_BUILD_PARALLEL_LEVEL"
PYTHONPATH=$PWD/build/python pytest --quiet "$@"
