#!/usr/bin/env bash
# await-commit.sh URL COMMIT [SECONDS]: waits until the Pulso at URL says that it was built from COMMIT.
set -euo pipefail
if (($# < 2)) || [[ -z $1 || -z $2 ]]; then
  echo "Usage: await-commit.sh URL COMMIT [SECONDS]" >&2
  exit 2
fi
url=${1%/} wanted=$2 patience=${3:-900}

while true; do
  found=$(curl --fail --silent --show-error --max-time 60 --url "$url/api/info" |
    sed -nE 's/.*"commit":"([a-z0-9-]+)".*/\1/p') || true
  if [[ $found == "$wanted" ]]; then
    echo "$url runs $found"
    exit
  fi
  ((SECONDS < patience)) || break
  sleep 2
done
echo "After $patience s, $url runs ${found:-no Pulso that answers}, and not $wanted" >&2
exit 1
