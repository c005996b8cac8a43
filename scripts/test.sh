#!/usr/bin/env bash
# test.sh [CTEST ARGUMENT...]: installs what the tests need, builds into ./build, and runs them.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-deps.sh build test
[ -f build/CMakeCache.txt ] || cmake -B build -G Ninja
cmake -B build -DPREDJIT_TESTS=ON ${CI:+-DPREDJIT_WERROR=ON}
cmake --build build
ctest --test-dir build --parallel "$(nproc)" --output-on-failure "$@"

if [ ! -d ../shared/corpus ]; then
  cat >&2 <<'END'

********************************************************************************
*  ../shared/corpus IS MISSING. The comparisons with upstream's answers were   *
*  SKIPPED, so this run does not show that predjit agrees with upstream.       *
********************************************************************************
END
fi
