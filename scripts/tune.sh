#!/usr/bin/env bash
# Leaves build/tuned/bin/sibila, which is optimised as a whole program and from a profile. The profile comes from
# a build that counts its branches while bench/train.cpp puts load on it.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/setup.sh
source scripts/setup.sh

install llvm-19 libclang-rt-19-dev
build release train
build counting sibila
sibila=build/counting/bin/sibila
profile=build/counting/sibila.profdata
work=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; rm -rf "$work"' EXIT
export LLVM_PROFILE_FILE=$work/%m.profraw

# start ARGUMENTS...: runs a node or a cluster, and sets `url`.
start() {
  local word=
  exec {output}< <(exec "$sibila" "$@" --port 0 2>"$work/log")
  server=$!
  until [[ $word == ready ]]; do
    read -r -u "$output" word url _ || { cat "$work/log" >&2 && false; }
  done
}

stop() {
  kill "$server"
  wait "$server"
  server=
}

train() {
  say "Training on $1"
  for _ in 1 2; do
    start "${@:4}"
    build/release/bin/train "$url" "$2" "$3"
    stop
  done
}

if [[ ! $profile -nt $sibila ]]; then
  train "one node" 1 300000 serve --data "$work/one" --sync periodic --memory 256M
  train "one that syncs" 1 20000 serve --data "$work/synced"
  train "three nodes" 3 30000 cluster --data "$work/three"
  say "Training the tools"
  "$sibila" export "$work/synced" shop.clicks "$work/clicks.csv" >/dev/null
  "$sibila" import "$work/synced" shop.clicks "$work/clicks.csv" >/dev/null
  "$sibila" backup "$work/synced" "$work/backup" >/dev/null
  "$sibila" restore "$work/restored" "$work/backup" >/dev/null
  llvm-profdata-19 merge --output "$profile" "$work"/*.profraw
  # Ninja does not know that the objects depend on the profile.
  rm -rf build/tuned
fi
build tuned sibila
