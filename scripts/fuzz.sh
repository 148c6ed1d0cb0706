#!/usr/bin/env bash
# fuzz.sh [TARGET] [SECONDS]. An input that finds a fault is left in tests/fuzz/found, where the tests replay it.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/setup.sh
source scripts/setup.sh

targets=(frames values paging messages uploads cql batch log page segment manifest)
known="^($(tr ' ' '|' <<<"${targets[*]}"))$"
if [[ ${1:-} =~ $known ]]; then
  targets=("$1")
  shift
fi
seconds=${1:-600}
if (($# > 1)) || [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  say "Usage: ./dev fuzz [TARGET] [SECONDS]. The targets are: ${targets[*]}"
  exit 2
fi

install libclang-rt-19-dev llvm-19
build_with_tests fuzz fuzz
export UBSAN_OPTIONS=print_stacktrace=1 ASAN_OPTIONS=malloc_context_size=4
for target in "${targets[@]}"; do
  corpus=build/fuzz/corpus/$target
  mkdir -p "$corpus"
  build/fuzz/bin/fuzz --target="$target" --seconds="$seconds" --seeds="$corpus" "$corpus" \
    -dict=tests/fuzz/words.dict -max_len=4096 -timeout=20 -malloc_limit_mb=512 -entropic_scale_per_exec_time=1 \
    -artifact_prefix="tests/fuzz/found/$target-" -print_final_stats=1 -print_funcs=0
done
