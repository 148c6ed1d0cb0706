#!/usr/bin/env bash
# clang-tidy on all C++. It needs the release build with its tests, for the generated headers.
set -euo pipefail
cd "$(dirname "$0")/.."
# A folder's files are one translation unit there, so the libraries' headers are read once for each folder.
exec run-clang-tidy-19 -quiet -j "$(nproc)" -p build/release -config-file .clang-tidy '/Unity/'
