#!/usr/bin/env bash
# Fails if the stand-in has a function that none of NVIDIA's libraries has.
#
# usage: symbols.sh STAND_IN LIBRARY ...
set -euo pipefail

functions() { nm --dynamic --defined-only --just-symbols "$@" | sed 's/@.*//' | grep '^cu' | sort -u; }

ours=$(functions "$1")
unknown=$(comm -23 <(echo "$ours") <(functions "${@:2}"))
[[ -z $unknown ]] || { echo "NVIDIA's libraries lack: $unknown" && exit 1; }
echo "NVIDIA's libraries have all $(wc -l <<<"$ours") functions"
