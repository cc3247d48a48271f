#!/usr/bin/env bash
# Checks that each model's IR parses back to the same text: as loaded, and after each pass up to
# grouping.
#
# usage: round_trip.sh PADDLE_IR_OPT MODEL ...
set -euo pipefail
opt=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
passes=$("$opt" --list_passes | sed '/^build_cinn_pass$/q' | paste -sd,)

for model in "$@"; do
  rm -f "$work"/*
  "$opt" "$model" >"$work/loaded.pir"
  "$opt" --passes="$passes" --print_after_all "$model" 2>"$work/log" >"$work/grouped.pir"
  awk -v work="$work" '/^{/ { ++n } /^{/, /^}/ { print > (work "/" n ".pir") }' "$work/log"
  for text in "$work"/*.pir; do
    "$opt" "$text" | cmp - "$text" || {
      echo "$model does not round-trip" >&2
      exit 1
    }
  done
done
echo "$# models round-trip"
