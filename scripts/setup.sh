#!/usr/bin/env bash
# Installs what the build needs, builds into ./build, and picks kernels from the example library.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-deps.sh build
[ -f build/CMakeCache.txt ] || cmake -B build -G Ninja -DPREDJIT_TESTS=OFF
cmake --build build

set -x
build/bin/predjit select examples/library examples/problems.log --arch gfx942 --cu-count 304
