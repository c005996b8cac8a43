#!/usr/bin/env bash
# unpack-corpus.sh CORPUS TARGET: unpacks the libraries, cases and truth tables of each dialect, unless that is done.
set -euo pipefail
corpus=$1 target=$2
mkdir -p "$target"
exec 9>"$target/.lock"
flock 9

contents=$(cd "$corpus" && find . -type f -printf '%p %s\n' | sort)
[ "$contents" != "$(cat "$target/.unpacked" 2>/dev/null)" ] || exit 0
for source in "$corpus"/*/; do
  dialect=$target/$(basename "$source")
  rm -rf "$dialect"
  mkdir -p "$dialect"
  for archive in "$source"libraries/*.tar.xz; do tar -C "$dialect" --no-same-owner -xf "$archive"; done
  find "$source" -mindepth 1 -maxdepth 1 ! -name libraries -exec cp -r --no-preserve=mode -t "$dialect" {} +
  find "$dialect" -name '*.xz' -exec xz -d {} +
done
echo "$contents" >"$target/.unpacked"
