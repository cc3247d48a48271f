#!/usr/bin/env bash
# Builds the wheel, installs it into .venv-demo/, and runs a model: a small digit classifier, or
# the one in the given folder.
#
# usage: tools/demo.sh [model folder]
set -euo pipefail
model=()
(($# == 0)) || model=("$(realpath --canonicalize-existing "$1")")
source "$(dirname "$0")/env.sh"

tools/wheel.sh
install_wheel .venv-demo
.venv-demo/bin/python examples/demo.py "${model[@]}"
echo "To inspect, profile or check a model: .venv-demo/bin/paddle-ir --help"
