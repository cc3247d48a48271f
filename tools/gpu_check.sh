#!/usr/bin/env bash
# Checks the GPU path on a machine that has a GPU, and needs no network there.
#
# usage: tools/gpu_check.sh pack [SUITES [MODEL ...]]   on the machine that builds
#        gpu_check.sh [STEP ...]                        in the unpacked folder, on the other one
#
# `pack` writes dist/gpu_check.tar.gz. PYTHON names an interpreter of the other machine's version, and
# WHEEL a wheel that has been built for it. SUITES is the folder of the conformance suites; with no
# MODEL, every zoo model is taken whose weights are seeded or are in that folder.
#
# The other machine needs the driver, cuBLAS, cuDNN, NumPy, pytest and, for the last two steps,
# compute-sanitizer and PyTorch. The steps are: tests cases zoo sanitizer benchmark.
set -euo pipefail

pack() {
  cd "$(dirname "$0")/.."
  local suites=${1:+$(realpath "$1")} kit=dist/gpu_check limit=60000000
  [[ -n ${WHEEL:-} ]] || tools/wheel.sh
  rm -rf $kit && mkdir -p $kit/logs
  python3 -m zipfile --extract "${WHEEL:-$(ls dist/*.whl)}" $kit/site
  cp tools/gpu_check.sh $kit
  cp --parents -r tools/gpu_{benchmark,networks}.py examples/digits test/gpu/{conftest,gpu_*}.py \
    test/python/small_models.py test/ops/{stored.py,data} $kit
  [[ -z $suites ]] || pack_suites "$suites" "$PWD/$kit/suites" "${@:2}"
  tar --create --gzip --file $kit.tar.gz --directory dist gpu_check
  rm -r $kit
  du --si $kit.tar.gz
  (($(stat --format=%s $kit.tar.gz) < limit)) || { echo "That is too large; name fewer models." >&2 && exit 1; }
}

pack_suites() (
  cd "$1" && mkdir "$2"
  python3 - "${@:3}" <<'PYTHON' | xargs cp --parents -r --no-preserve=mode --target-directory "$2"
import json, os, pathlib, sys
print("tools/run_cases.py tools/zoo.py cases/ops.tar.xz models/zoo/images.npz")
for path in pathlib.Path("models/zoo").glob("*/entry.json"):
    entry = json.loads(path.read_text())
    if "wheel" not in entry["weights"] and path.parent.name in (sys.argv[1:] or [path.parent.name]):
        files = (path.parent / name for name in (entry["program"], entry["weights"].get("file", "")))
        print(path.parent, *(name for name in map(os.path.normpath, files) if "/zoo/" not in name))
PYTHON
)

step_tests() { python3 -m pytest --quiet -p no:cacheprovider test/gpu/gpu_*.py; }

# In shares, by the first letter of their names: most of the time is the driver compiling.
step_cases() {
  printf '%s\n' a '[b-c]' '[d-f]' '[g-n]' '[o-r]' '[^a-r]' |
    xargs -P "$jobs" -I {} python3 suites/tools/run_cases.py suites/cases/ops.tar.xz --gpu --tier core --name '^{}'
}

step_zoo() {
  find suites/models/zoo -mindepth 1 -type d -printf '%f\n' |
    xargs -P "$jobs" -n 4 python3 suites/tools/zoo.py --gpu --cache "$work/zoo" check
}

# Only our own kernels are watched. Probing for a library's algorithms may return errors.
step_sanitizer() {
  for tool in memcheck racecheck synccheck; do
    compute-sanitizer --tool $tool --error-exitcode 1 --report-api-errors no \
      --kernel-name 'regex=^(stage|sort_|merge_runs|take_best|scan_)' \
      python3 -m pytest --quiet -p no:cacheprovider test/gpu/gpu_*.py \
      -k 'precision or graphs or normalization or ordering or cumulative' || return
  done
}

# The log then says what cuDNN refused, and why a graph could not be recorded.
step_benchmark() {
  GLOG_v=1 python3 tools/gpu_benchmark.py
  ! grep --quiet 'no CUDA graph' logs/benchmark.log
}

# launch SECONDS STEP: in the background, with its output in logs/ and its verdict beside that.
launch() {
  (
    status=0
    timeout "$1" "$BASH" "$script" --step "$2" >"logs/$2.log" 2>&1 || status=$?
    case $status in
      0) echo passed ;;
      124) echo "FAILED: out of time" ;;
      *) echo "FAILED: status $status" ;;
    esac >"logs/$2.verdict"
  ) &
}

check() {
  local steps=("$@")
  ((${#steps[@]} > 0)) || steps=(tests cases zoo sanitizer benchmark)
  [[ -d suites ]] || mapfile -t steps < <(printf '%s\n' "${steps[@]}" | grep -vx -e cases -e zoo)
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  export work PYTHONPATH=$PWD/site:$PWD/site/paddle_ir/dropin XDG_CACHE_HOME=$work/cache
  export PYTHONUNBUFFERED=1 TORCHINDUCTOR_CACHE_DIR=$work/inductor
  rm -f logs/*
  # NVIDIA's wheels are looked for beside the package, where pip would have put both.
  wheels=$(python3 -c 'import nvidia; print(nvidia.__path__[0])' 2>/dev/null) &&
    [[ ! -e site/nvidia ]] && ln -s "$wheels" site/nvidia

  # The checks run together, while PyTorch compiles. Then the benchmark has the GPU to itself.
  for step in "${steps[@]}"; do
    if [[ $step == benchmark ]]; then
      timeout 390 python3 tools/gpu_benchmark.py --runs 1 &>logs/warm-up.log &
    else
      launch 390 "$step"
    fi
  done
  wait
  if [[ " ${steps[*]} " == *" benchmark "* ]]; then launch 180 benchmark && wait; fi

  for step in "${steps[@]}"; do
    echo "== $step: $(<"logs/$step.verdict")"
    { grep -E 'FAIL|^passed|ERROR SUMMARY| met$|MISSED|no CUDA graph|cuDNN refuses' "logs/$step.log" || true; } | head -n 30
    tail -n 5 "logs/$step.log"
  done
  echo "== $SECONDS s; the logs are in $PWD/logs"
  ! grep --quiet FAILED logs/*.verdict
}

if [[ ${1:-} == pack ]]; then
  pack "${@:2}"
  exit
fi
script=$(realpath "$0")
cd "$(dirname "$script")"
[[ -d site ]] || { echo "Run 'tools/gpu_check.sh pack' first, and then the script in the pack." >&2 && exit 2; }
jobs=$(($(nproc) / 3 + 1))
if [[ ${1:-} == --step ]]; then "step_$2"; else check "$@"; fi
