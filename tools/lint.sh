#!/usr/bin/env bash
# Checks format, types and common mistakes. clang-tidy needs the build of tools/test.sh.
set -euo pipefail
source "$(dirname "$0")/env.sh"

git ls-files -z '*.cc' '*.h' | xargs -0 clang-format-19 --dry-run --Werror
ruff check
ruff format --check
mypy

# clang-tidy is slow, so it reads the sources that differ from the main branch, each with the header
# of its name. On that branch itself, it reads all.
base=$(git merge-base HEAD origin/main 2>/dev/null || git merge-base HEAD main 2>/dev/null || true)
if [[ -n $base ]] && ! git diff --quiet "$base"; then
  sources=$(git diff --name-only "$base" -- '*.cc' '*.h' | sed 's/\.h$/.cc/' | sort -u)
else
  sources=$(git ls-files '*.cc')
fi
for source in $sources; do [[ ! -e $source ]] || echo "$source"; done |
  xargs --no-run-if-empty -n 1 -P "$CMAKE_BUILD_PARALLEL_LEVEL" \
    clang-tidy-19 -p build --quiet --extra-arg=-fno-caret-diagnostics \
    --extra-arg="-I$PWD/paddle/inference/include" # The examples include it as installed.
