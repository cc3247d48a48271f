#!/usr/bin/env bash
# Builds the fuzzers in build-fuzz/, under ASan and UBSan, and runs each for the given time. The
# corpora grow from run to run. An input that fails is saved there too; give it to its fuzzer, in
# build-fuzz/test/fuzz/, to see the failure again.
#
# usage: tools/fuzz.sh [seconds [json_program | legacy_program | weights | ir_text | run ...]]
set -euo pipefail
seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(json_program legacy_program weights ir_text run)
source "$(dirname "$0")/env.sh"

cmake -S . -B build -DPython_EXECUTABLE="$venv/bin/python"
cmake --build build --target paddle-ir-opt
configure_sanitized build-fuzz address,undefined -DPADDLE_BUILD_FUZZERS=ON -DPADDLE_BUILD_TESTS=OFF
cmake --build build-fuzz --target "${targets[@]/#/fuzz_}"
python test/fuzz/seeds.py build/paddle-ir-opt build-fuzz/corpus

cd build-fuzz
export XDG_CACHE_HOME=$PWD/cache
for target in "${targets[@]}"; do
  # Leaks are still reported at the end. Looking after each input takes most of the time.
  "test/fuzz/fuzz_$target" "corpus/$target" -dict="corpus/$target.dict" -max_len=16384 \
    -max_total_time="$seconds" -timeout=25 -detect_leaks=0 -artifact_prefix="$target-"
done
