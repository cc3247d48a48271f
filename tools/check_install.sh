#!/usr/bin/env bash
# Installs the wheel that tools/wheel.sh left in dist/ in each way that users do, and beside other
# packages, which it downloads. `-m slow` runs the rest: torch, and a build from Git by pip.
#
# usage: tools/check_install.sh [pytest argument ...]
set -euo pipefail
source "$(dirname "$0")/env.sh"

pytest --quiet -m "not slow" test/install/checks.py "$@"
