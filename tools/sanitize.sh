#!/usr/bin/env bash
# Builds the C++ tests with a sanitizer, in a folder of its own, and runs them.
#
# usage: tools/sanitize.sh address|thread [ctest argument ...]
set -euo pipefail
case ${1:-} in
  address) sanitizers=address,undefined ;;
  thread) sanitizers=thread ;;
  *)
    echo "usage: $0 address|thread [ctest argument ...]" >&2
    exit 2
    ;;
esac
source "$(dirname "$0")/env.sh"

folder=build-$1
configure_sanitized "$folder" "$sanitizers"
cmake --build "$folder"
XDG_CACHE_HOME=$PWD/$folder/cache \
  ctest --test-dir "$folder" --output-on-failure --parallel "$CMAKE_BUILD_PARALLEL_LEVEL" "${@:2}"
