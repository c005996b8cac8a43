#!/usr/bin/env bash
# install-deps.sh [build|test|sanitize|lint]...: installs the Debian 12 packages for those jobs, if any is missing.
set -euo pipefail

build=(g++ cmake ninja-build ccache pkg-config lld-19 llvm-19-dev libboost-dev libcli11-dev libmsgpack-cxx-dev
  libsimdjson-dev libxxhash-dev libyaml-dev libz3-dev libzstd-dev nlohmann-json3-dev zlib1g-dev
  pybind11-dev python3-dev)
test=(chromium libgtest-dev libgmock-dev libbenchmark-dev libllvm15 dpkg-dev file gdb git xz-utils
  fish graphviz groff-base jq man-db zsh python3-markdown-it python3-pexpect
  python3-numpy python3-pandas python3-pip python3-pytest python3-setuptools python3-wheel)
sanitize=(clang-19 libclang-rt-19-dev llvm-19 libgtest-dev libgmock-dev libllvm15 xz-utils)
lint=(clang-format-19 clang-tidy-19 flake8 mypy python3-numpy)

missing=()
for job in "${@:-build}"; do
  declare -n packages=$job
  for package in "${packages[@]}"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
done
[ ${#missing[@]} -gt 0 ] || exit 0

asRoot=(env DEBIAN_FRONTEND=noninteractive)
[ "$(id -u)" = 0 ] || asRoot=(sudo "${asRoot[@]}")
"${asRoot[@]}" apt-get update
"${asRoot[@]}" apt-get install -y --no-install-recommends "${missing[@]}"
