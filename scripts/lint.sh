#!/usr/bin/env bash
# lint.sh [FILE...]: checks the given C and C++ files, or all code, with the settings of the build in ./build.
set -euo pipefail
cd "$(dirname "$0")/.."
tracked() { git ls-files --cached --others --exclude-standard -- "$@"; }

files=("$@")
if [ $# -eq 0 ]; then
  mapfile -t files < <(tracked '*.c' '*.h' '*.cpp' '*.hpp')
  tracked '*.py' '*.pyi' | xargs /usr/bin/python3 -m flake8
  tracked 'bench/*.py' | xargs /usr/bin/python3 -m mypy
fi
clang-format-19 --dry-run --Werror "${files[@]}"

# Headers are checked through the sources that include them.
printf '%s\n' "${files[@]}" | { grep -E '\.(c|cpp)$' || true; } |
  xargs -r -n1 -P"$(nproc)" clang-tidy-19 -p build --quiet --extra-arg=-Wno-unknown-warning-option 2>&1 |
  { grep -vE '^[0-9]+ warnings? generated' || true; }
