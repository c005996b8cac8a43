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
  /usr/bin/python3 -m mypy python/predjit
fi
clang-format-19 --dry-run --Werror "${files[@]}"

# Headers are checked through the sources that include them, and a source through the unit that holds it, if any does.
mapfile -t units < <(grep -oP '"file": "\K[^"]*/Unity/[^"]*' build/compile_commands.json)
for file in "${files[@]}"; do
  case $file in *.c | *.cpp) grep -lF "\"$(realpath -s "$file")\"" /dev/null "${units[@]}" || echo "$file" ;; esac
done | sort -u |
  xargs -r -n1 -P"$(nproc)" clang-tidy-19 -p build --quiet --extra-arg=-Wno-unknown-warning-option 2>&1 |
  { grep -vE '^[0-9]+ warnings? generated' || true; }
