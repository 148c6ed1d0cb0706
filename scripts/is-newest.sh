#!/usr/bin/env bash
# is-newest.sh COMMIT: prints whether COMMIT is at the tip of the origin's main, as true or false.
# A workflow that is run again keeps its old commit, and must then not replace what a newer one has put out.
set -euo pipefail
tip=$(git ls-remote --exit-code origin refs/heads/main | cut -f 1)
if [[ $tip == "${1:?Usage: is-newest.sh COMMIT}" ]]; then echo true; else echo false; fi
