#!/usr/bin/env bash
# demo.sh FOLDER CQL_PORT HTTP_PORT: the database and Pulso on it, until either ends or this is interrupted.
set -euo pipefail
cd "$(dirname "$0")/.."
bin=build/${BUILD_PRESET:-release}/bin
started=()

# Pulso goes first, so that it never sees its database leave.
stop() {
  for pid in "${started[@]}"; do
    if kill "$pid" 2>/dev/null; then wait "$pid" || true; fi
  done
}
trap stop EXIT
trap 'exit 0' INT TERM

# Starts a server apart from the terminal's Ctrl-C, and leaves the address in its ready line in $url.
start() {
  local output
  exec {output}< <(exec setsid "$@")
  started=("$!" "${started[@]}")
  read -r -u "$output" _ url || return
  echo "ready $url"
}

start "$bin/sibila" serve --data "$1" --port "$2" --init examples/tienda.cql
database=$url
start "$bin/pulso" serve --db "$database" --port "$3" --demo || {
  echo "PORT=8081 ./dev run puts the dashboard on another port." >&2
  exit 1
}
cat <<END

  Dashboard   $url
  Database    $database   (any Cassandra driver, or cqlsh)

  Try, in another terminal:
    $bin/sibila shell $database -e "SELECT * FROM tienda.productos_por_categoria WHERE categoria = 'despensa'"
    $bin/sibila shell $database -e "SELECT * FROM clima.estaciones"
    curl $url/api/lecturas -d '{"estacionId": "TAC-CERCADO", "temperatura": 24.5, "humedad": 58}'

  Ctrl-C stops both.
END
while kill -0 "${started[0]}" && kill -0 "${started[1]}"; do
  sleep 1 &
  wait $!
done 2>/dev/null
echo "One of the two servers has ended." >&2
false
