# shellcheck shell=bash
# Installing and building, for ./dev and .ci/run. Both work from the repository's root.

BUILD_PACKAGES=(
  clang-19 lld-19 cmake ninja-build ccache pkg-config tzdata protobuf-compiler
  librocksdb-dev libboost1.81-dev libboost-json1.81-dev libssl-dev libcli11-dev libspdlog-dev libfmt-dev
  libprotobuf-dev liblz4-dev libzstd-dev libsnappy-dev libbz2-dev zlib1g-dev libjemalloc-dev libedit-dev
  libicu-dev libcctz-dev libzip-dev libcurl4-openssl-dev libcrypt-dev libjs-chart.js libpg-query-dev libxxhash-dev
  libdeflate-dev libhnswlib-dev libflatbuffers-dev
)
TEST_PACKAGES=(libgtest-dev libgmock-dev librapidcheck-dev python3-venv openssl git curl xz-utils)
# shellcheck disable=SC2034 # for the scripts that source this one
PACKAGING_PACKAGES=(dpkg-dev patchelf)
VENV=$PWD/build/venv

say() { printf '%s\n' "$*" >&2; }

is_debian_12() { grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; }

# Installs those of the named Debian packages that are missing. Elsewhere it lists them, and goes on.
install() {
  if ! is_debian_12; then
    say "This is not Debian 12, so nothing is installed. This step needs your system's equivalents of:"
    say "  $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing with apt: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

install_java() {
  if ! command -v java >/dev/null || ! command -v mvn >/dev/null; then install openjdk-17-jdk-headless maven; fi
}

install_node() {
  command -v npm >/dev/null || install nodejs npm
  if ! cmp -s package-lock.json node_modules/installed.json; then
    say "Installing with npm, into node_modules: the packages in package.json"
    npm ci --silent --no-audit --no-fund >&2
    cp package-lock.json node_modules/installed.json
  fi
}

install_python() {
  install python3-venv
  cmp -s tests/requirements.txt "$VENV/installed.txt" && return
  say "Installing with pip, into build/venv: $(xargs <tests/requirements.txt)"
  python3 -m venv "$VENV"
  "$VENV/bin/pip" install --quiet --requirement tests/requirements.txt >&2
  cp tests/requirements.txt "$VENV/installed.txt"
}

# configure PRESET [CMAKE OPTIONS]
configure() {
  local preset=$1
  shift
  install "${BUILD_PACKAGES[@]}"
  if [[ -z ${CXX:-} ]] && command -v clang++-19 >/dev/null; then export CXX=clang++-19; fi
  if (($#)) || [[ ! -f build/$preset/build.ninja ]]; then
    cmake --preset "$preset" --log-level=WARNING "$@" >/dev/null
  fi
}

# build PRESET [TARGETS]
build() {
  local preset=$1
  shift
  configure "$preset"
  ninja -C "build/$preset" -j "$(nproc)" "$@" >&2
}

build_with_tests() {
  install "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
  configure "$1" -DSIBILA_TESTS=ON
  build "$@"
}

# run_python MODULE [ARGUMENTS]
run_python() {
  install_python
  PYTHONPATH=tests:packaging/python "$VENV/bin/python" -m "$@"
}

harness() { run_python "harness.$1" "${@:2}"; }
