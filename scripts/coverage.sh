#!/usr/bin/env bash
# Line coverage of the CQL engine by tests/cql. Fails if a layer is under 90%.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/setup.sh
source scripts/setup.sh

install llvm-19 libclang-rt-19-dev
install_python
build_with_tests coverage sibila script_host

folder=$PWD/build/coverage
rm -rf "$folder/counts"
BUILD_PRESET=coverage LLVM_PROFILE_FILE=$folder/counts/%m.profraw \
  "$VENV/bin/pytest" -q tests/cql -m "not (cassandra or shared)" -k "not flushed and not restarted"
llvm-profdata-19 merge -o "$folder/counts/all" "$folder"/counts/*.profraw

counted=("$folder/bin/sibila" -object "$folder/bin/script_host" -instr-profile "$folder/counts/all")
llvm-cov-19 show "${counted[@]}" -format html -output-dir "$folder/html" -sources src/{cql,types,query}
say "Each line's count: $folder/html/index.html"
for layer in cql types query; do
  llvm-cov-19 report "${counted[@]}" -sources "src/$layer" |
    awk -v layer="$layer" '/^TOTAL/ { print layer ": " $10 " of " $8 " lines"; ok = $10 + 0 > 90 } END { exit !ok }' ||
    status=1
done
exit "${status:-0}"
