#!/usr/bin/env bash
# Every linter and type checker. With --fix it rewrites the formatting instead; --no-tidy leaves out clang-tidy.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/setup.sh
source scripts/setup.sh

install clang-format-19 clang-tidy-19 shellcheck git
install_python
install_node
mapfile -t cpp < <(git ls-files --cached --others --exclude-standard '*.cpp' '*.h')
mapfile -t java < <(git ls-files --cached --others --exclude-standard {packaging,examples,tests/install}/'*.java')
scripts=(apps/pulso/web packaging/node examples/test-suites/node tests/install/languages/node)

if [[ ${1:-} == --fix ]]; then
  clang-format-19 -i "${cpp[@]}" "${java[@]}"
  "$VENV/bin/ruff" check --fix --quiet
  "$VENV/bin/ruff" format --quiet
  npx prettier --write --log-level warn "${scripts[@]}"
  exit
fi

clang-format-19 --dry-run --Werror "${cpp[@]}" "${java[@]}"
"$VENV/bin/ruff" check --quiet
"$VENV/bin/ruff" format --check --quiet
"$VENV/bin/mypy"
npx prettier --check --log-level warn "${scripts[@]}"
npx eslint .
npx tsc
npx tsc --project packaging/node --noEmit
shellcheck --external-sources dev .ci/run scripts/*.sh tests/install/*.sh packaging/*/*.sh packaging/debian/p*
scripts/lint-deployment.sh

if [[ ${1:-} != --no-tidy ]]; then
  build_with_tests release
  scripts/tidy.sh
fi
