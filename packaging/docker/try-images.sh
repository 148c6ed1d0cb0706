#!/usr/bin/env bash
# Runs each compose file on the images sibila and pulso, before they are published. It needs a Docker engine.
set -euo pipefail
cd "$(dirname "$0")"

# A project of its own, so that the volumes that it removes are its own.
compose() { docker compose --project-name sibila-trial --file "$file" "$@"; }
trap 'compose logs; compose down --volumes' EXIT

for file in one-node.yaml three-nodes.yaml pulso.yaml; do
  compose up --no-build --wait --wait-timeout 120
  case $file in
    one-node.yaml)
      compose exec -T sibila cqlsh -u cassandra -p cassandra -e 'SELECT bootstrapped FROM system.local' | grep COMPLETED
      compose logs | grep 'Startup complete'
      ;;
    three-nodes.yaml)
      compose exec -T node1 cqlsh -e 'SELECT peer FROM system.peers' | grep '(2 rows)'
      ;;
    pulso.yaml) curl -fsS http://127.0.0.1:8080/api/info | grep Sibila ;;
  esac
  compose down --volumes
done
