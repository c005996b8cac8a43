#!/usr/bin/env bash
# fuzz.sh TARGET [LIBFUZZER ARGUMENT...]: runs one fuzzer of ./build-address, which `sanitize.sh fuzz` builds.
# What it learns stays in $CORPUS, by default build-address/fuzz/TARGET/corpus, and findings are written beside that.
set -euo pipefail
cd "$(dirname "$0")/.."
target=${1:?give library, ir, workload, bundle or engines}
shift

case $target in
  library) length=40000 sources=(frontend/tensile/*.cpp frontend/gemm/enums.cpp) ;;
  ir) length=16000 sources=(ir/text/*.cpp ir/expr.cpp ir/module.cpp frontend/gemm/schemas.cpp) ;;
  workload) length=1000 sources=(frontend/workload/*.cpp frontend/gemm/{enums,schemas}.cpp analysis/check/baseline.cpp) ;;
  bundle) length=40000 sources=(runtime/bundle/contents.cpp frontend/tensile/profile.cpp ir/module.cpp) ;;
  *) length=400000 sources=(frontend/tensile/*.cpp) ;;
esac

work=build-address/fuzz/$target
corpus=${CORPUS:-$work/corpus}
fuzzer=(build-address/bin/predjit_fuzz --target="$target")
rm -rf "$work/seeds"
mkdir -p "$work/seeds" "$corpus"
"${fuzzer[@]}" --seeds="$work/seeds"

# The dictionary is the short strings in the reader's own source. The seeds are listed, as a folder has no fixed order.
export LC_ALL=C
grep -hv '^#include' "${sources[@]}" | grep -oP '"(\\.|[^"\\])*"' | grep -xP '"[ -!#-\[\]-~]{1,40}"' | sort -u >"$work/dictionary"
shopt -s nullglob
seeds=("$work"/seeds/* tests/fuzz/findings/"$target"/*)
exec "${fuzzer[@]}" -dict="$work/dictionary" -seed_inputs="$(IFS=,; echo "${seeds[*]}")" -max_len=$length \
  -artifact_prefix="$work/" -malloc_limit_mb=1024 -rss_limit_mb=4096 -print_funcs=0 -print_final_stats=1 "$@" "$corpus"
