#!/usr/bin/env bash
# Writes one self-contained wheel into dist/. Set PYTHON to build for another interpreter.
set -euo pipefail
source "$(dirname "$0")/env.sh"

rm -rf dist build-wheel/plain
python -m build --wheel --no-isolation --outdir build-wheel/plain -Cbuild-dir=build-wheel
# This adds glog and gflags to the wheel, and fails if anything needs a newer glibc.
auditwheel repair --plat "manylinux_2_35_$(uname -m)" --wheel-dir dist build-wheel/plain/*.whl
ls dist/*.whl
