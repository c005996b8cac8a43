#!/usr/bin/env bash
# sanitize.sh [address|fuzz|thread]...: the suites under ASan and UBSan, short seeded runs of the fuzzers, and the
# concurrency tests under TSan. By default all three. docs/testing.md says what they leave out, and why.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/install-deps.sh build sanitize

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export CMAKE_BUILD_PARALLEL_LEVEL=$jobs

# build KIND TARGET...
build() {
  local options=(-DPREDJIT_SANITIZE="$1" -DPREDJIT_{PYTHON,INSTALL}=OFF)
  [ "$1" = address ] || options+=(-DPREDJIT_{TOOLS,EXAMPLES}=OFF)
  CC=clang-19 CXX=clang++-19 cmake -B "build-$1" -G Ninja "${options[@]}"
  cmake --build "build-$1" --target "${@:2}"
}

joined() { IFS=: && echo "$*"; }

address() {
  # The first two measure memory and use ptrace. The rest spend minutes on the largest libraries, or in LLVM and Z3.
  local skipped=(Tiers.AThousandSelectorsDoNotGrowMemory 'Tiers.Gdb*' '*InAnyKindOfTable/jit' 'CheckCorpus.*'
    Extremes.InRealLibraries 'BundledCases.*' 'Layouts.*' 'Corpus/*'{rocBLAS_Full,rocblas_,shipped_,gfx942,gfx90a}'*')
  build address all
  # One unpacked corpus serves every build.
  mkdir -p build/corpus
  [ -e build-address/corpus ] || ln -s ../build/corpus build-address/corpus
  GTEST_FILTER=-$(joined "${skipped[@]}") ctest --test-dir build-address --parallel "$jobs" --output-on-failure
}

# The flags turn off all that depends on the clock or on addresses, so that a commit always tries the same inputs.
fuzzBriefly() {
  local log=build-address/fuzz-$1.log corpus=build-address/fuzz/$1/brief
  rm -rf "$corpus"
  if CORPUS=$corpus scripts/fuzz.sh "$1" -runs="$2" -seed=1 -reload=0 -use_cmp=0 -use_memmem=0 \
    -purge_allocator_interval=-1 >"$log" 2>&1; then
    echo "$1: $(grep -a DONE "$log")"
  else
    grep -av '^#[0-9]' "$log"
    return 1
  fi
}

fuzz() {
  build address predjit_fuzz
  export -f fuzzBriefly
  xargs -n2 -P"$jobs" bash -c 'fuzzBriefly "$@"' - <<<'engines 100 library 4000 ir 10000 workload 4000 bundle 4000'
}

thread() {
  local suites=(api bundle runtime tiers) suite
  # TSan cannot follow a child that was forked from several threads.
  local chosen=('*Thread*' 'TieredSelector.*' 'Replaced.*' Tiers.TheInterpreterAnswers'*' Tiers.ASelectorIsClosed'*'
    Tiers.TheProcessExitsInMidCompile Tiers.TheJitModuleIsAbsent'*')
  build thread "${suites[@]/%/_tests}"
  for suite in "${suites[@]}"; do
    build-thread/bin/"$suite"_tests --gtest_brief=1 --gtest_filter="$(joined "${chosen[@]}")"
  done
}

export UBSAN_OPTIONS=print_stacktrace=1 TSAN_OPTIONS=halt_on_error=1
export LSAN_OPTIONS=print_suppressions=0:suppressions=$PWD/tests/support/leaks.txt
[ $# -gt 0 ] || set -- address fuzz thread
for job in "$@"; do
  case $job in
    address | fuzz | thread) "$job" ;;
    *) echo "$job is none of address, fuzz and thread" >&2 && exit 2 ;;
  esac
done
