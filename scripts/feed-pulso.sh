#!/usr/bin/env bash
# feed-pulso.sh URL [SECONDS]: gives the demo stations of the Pulso at URL a simulated hour of readings.
set -euo pipefail
if [[ -z ${1:-} || -z ${PULSO_ADMIN_KEY:-} ]]; then
  echo "Usage: PULSO_ADMIN_KEY=KEY feed-pulso.sh URL [SECONDS]" >&2
  exit 2
fi
url=${1%/} patience=${2:-300}

# A free service sleeps when idle, and takes a while to wake. Only this is retried: a second simulation would
# add readings of its own.
until curl --fail --silent --show-error --max-time 60 --output /dev/null --url "$url/health"; do
  if ((SECONDS >= patience)); then
    echo "After $patience s, $url is not healthy" >&2
    exit 1
  fi
  sleep 2
done

# The key goes by standard input, since other users can read a command line.
curl --fail-with-body --silent --show-error --max-time 120 --request POST --data '' --header @- \
  --url "$url/api/simular?rondas=2&intervalo=30" <<<"Authorization: Bearer $PULSO_ADMIN_KEY" || exit 1
echo
