#!/usr/bin/env bash
# checks.sh FUNCTION: what scripts/test-install.sh runs inside a bare system, with its files in /given.
set -euo pipefail
cd
# Two folders deep, for the sake of a shared ccache.
CLONE=/home/sibila

apt_get() { sudo DEBIAN_FRONTEND=noninteractive apt-get -y -qq --no-install-recommends "$@" >/dev/null; }

# expect TEXT COMMAND...
expect() {
  local output
  output=$("${@:2}")
  [[ $output == *"$1"* ]] || {
    echo "Expected '$1' from ${*:2}, and got: $output" >&2
    return 1
  }
}

# start TEXT COMMAND...: leaves it running, once it has printed TEXT.
start() {
  local output line
  exec {output}< <(exec "${@:2}")
  while read -r -u "$output" line; do [[ $line == *"$1"* ]] && return; done
  echo "${*:2} ended before it printed '$1'" >&2
  return 1
}

ask_pulso() {
  local socket
  exec {socket}<>/dev/tcp/127.0.0.1/8080
  printf 'GET %s HTTP/1.0\r\n\r\n' "$1" >&"$socket"
  cat <&"$socket"
}

# pulso_is_on_sibila PATH_OF_SIBILA
pulso_is_on_sibila() {
  expect '"engine":"Sibila ' ask_pulso /api/info
  expect TAC-CERCADO "$1" shell -e 'SELECT estacion_id FROM clima.estaciones'
}

# build_consumer FOLDER CMAKE_OPTIONS...
build_consumer() {
  cmake -S /given/consumer -B "$1" -G Ninja --log-level=WARNING -DSOURCE=/given/embedded.cpp "${@:2}" >/dev/null
  ninja -C "$1" -j "$(nproc)" --quiet
  expect '23:00 21.5' "$1/consumer"
}

# Runs a unit's command as its user and with its variables, but without systemd and so without its sandbox.
start_unit() {
  local unit=/lib/systemd/system/$1.service command variables
  setting() { sed -n "s/^$1=//p" "$unit"; }
  read -ra command <<<"$(setting ExecStart)"
  mapfile -t variables < <(setting EnvironmentFile | xargs -r sudo grep '^[A-Z]')
  start ready sudo -u "$(setting User)" env -C "$(setting WorkingDirectory)" "${variables[@]}" "${command[@]}"
}

tarball_serves() {
  tar xf /given/*.tar.gz
  mv sibila-* 'moved elsewhere'
  local bin="$PWD/moved elsewhere/bin"
  start ready "$bin/sibila" serve
  start ready "$bin/pulso" serve --db cql://127.0.0.1 --demo
  pulso_is_on_sibila "$bin/sibila"
}

deb_installs() {
  apt_get update
  apt_get install /given/*.deb
}

deb_serves() {
  start_unit sibila
  start_unit pulso
  pulso_is_on_sibila sibila
  expect 'sibila 700' stat -c '%U %a' /var/lib/sibila
}

# The image's entry script, on a folder that Docker has made for root.
entry_script_leaves_root() {
  sudo mkdir /var/lib/cassandra
  start 'Startup complete' sudo /given/sibila-entrypoint.sh
  expect sibila stat -c %U /var/lib/cassandra/FORMAT
}

library_links() {
  apt_get install g++ cmake ninja-build
  build_consumer installed
}

deb_keeps_data() {
  echo 'memory = 128M' | sudo tee -a /etc/sibila/sibila.conf >/dev/null
  sudo dpkg --install /given/*.deb >/dev/null
  expect 'memory = 128M' cat /etc/sibila/sibila.conf
  sudo dpkg --purge sibila >/dev/null
  [[ ! -e /usr/bin/sibila && ! -e /etc/sibila ]]
  sudo dpkg --install /given/*.deb >/dev/null
  start_unit sibila
  expect TAC-CERCADO sibila shell -e 'SELECT estacion_id FROM clima.estaciones'
}

# enter_example NAME PACKAGES...: installs those Debian packages, and goes to a copy of that test suite.
enter_example() {
  apt_get update
  apt_get install ca-certificates "${@:2}"
  if compgen -c | grep -Ex 'cc|c\+\+|gcc|clang'; then
    echo "This system was to have no compiler" >&2
    return 1
  fi
  cp -r /given/test-suites .
  cd "test-suites/$1"
}

wheel_passes_its_example() {
  enter_example pytest python3-venv
  python3 -m venv ~/venv
  ~/venv/bin/pip install --quiet /given/*.whl cassandra-driver pytest
  ~/venv/bin/pytest -q
}

npm_passes_its_example() {
  enter_example node nodejs npm
  npm install --save-dev /given/*.tgz
  npm test
}

jar_passes_its_example() {
  enter_example junit openjdk-17-jdk-headless maven
  mvn --batch-mode --quiet org.apache.maven.plugins:maven-install-plugin:3.1.3:install-file -Dfile="$(ls /given/*.jar)"
  expect 'Tests run: 3, Failures: 0, Errors: 0' mvn --batch-mode test
}

make_clone() {
  if [[ ! -d $CLONE/.git ]]; then
    apt_get update
    apt_get install git ca-certificates
    sudo install -d -o "$USER" "$CLONE"
    git clone --quiet -c advice.detachedHead=false /given/sibila.bundle "$CLONE"
  fi
  git -C "$CLONE" fetch --quiet /given/sibila.bundle HEAD
  git -C "$CLONE" checkout --quiet FETCH_HEAD
}

clone_run() {
  cd "$CLONE"
  start 'Ctrl-C stops both' ./dev run
  pulso_is_on_sibila build/release/bin/sibila
  expect 'Aceite de oliva' build/release/bin/sibila shell -e \
    "SELECT nombre, precio FROM tienda.productos_por_categoria WHERE categoria = 'despensa'"
}

clone_fetch() {
  (cd "$CLONE" && bash -ec 'source scripts/setup.sh && install "${BUILD_PACKAGES[@]}"')
  build_consumer fetched -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
    -DGIT_URL="file://$CLONE" -DGIT_TAG="$(git -C "$CLONE" rev-parse HEAD)"
}

clone_test() { "$CLONE/dev" test; }

"$1"
