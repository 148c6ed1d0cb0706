#!/usr/bin/env bash
# clang-tidy on all C++ or, given a commit, on the folders that have changed since. It needs the release build
# with its tests, for the generated headers.
set -euo pipefail
cd "$(dirname "$0")/.."

# A folder's files are one translation unit there, so the libraries' headers are read once for each folder.
units=(/Unity/)
if (($#)); then
  changed=$(git diff --name-only "$1" -- '*.cpp' '*.h')
  [[ -n $changed ]] || exit 0
  includes=$(sed "s|/[^/]*$||; s|.*|\"$PWD/&/[^/]*\"|" <<<"$changed" | sort -u)
  mapfile -t units < <(grep -rl --include='unity_*.cxx' -e "$includes" "$PWD/build/release")
  ((${#units[@]})) || exit 0
fi
exec run-clang-tidy-19 -quiet -j "$(nproc)" -p build/release -config-file .clang-tidy "${units[@]}"
