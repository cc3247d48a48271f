#!/usr/bin/env bash
# Installs the Debian 12 packages that are missing, as root or through sudo.
#
# usage: tools/setup.sh [further package ...]
set -euo pipefail

packages=(
  ca-certificates ccache cmake g++ git ninja-build python3-dev python3-venv
  clang-19 clang-format-19 clang-tidy-19 lld-19
  llvm-19-dev libzstd-dev zlib1g-dev
  libeigen3-dev libgflags-dev libgoogle-glog-dev libprotozero-dev libxxhash-dev rapidjson-dev
  libdlpack-dev libgmock-dev libgtest-dev
  libgl1 libglib2.0-0 # For OpenCV, which the OCR clients import.
  "$@"
)

if ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian. Install the equivalents of: ${packages[*]}" >&2
  exit 1
fi

missing=()
for package in "${packages[@]}"; do
  status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
  [[ $status == installed* ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

as_root=()
((EUID == 0)) || as_root=(sudo)
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -qq --yes --no-install-recommends "${missing[@]}"
