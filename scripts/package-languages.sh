#!/usr/bin/env bash
# package-languages.sh FOLDER SIBILA: makes a wheel, an npm package and a jar there, each with that program.
set -euo pipefail
shopt -s inherit_errexit
output=$(realpath -m "$1")
sibila=$(realpath "$2")
cd "$(dirname "$0")/.."
# shellcheck source=scripts/setup.sh
source scripts/setup.sh
# shellcheck source=scripts/carry.sh
source scripts/carry.sh
is_debian_12 || {
  say "Packages are made on Debian 12."
  exit 1
}

umask 022
version=$("$sibila" --version | cut -d ' ' -f 2)
name=sibila-db-$version-linux-$(dpkg --print-architecture)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The folder that each package holds: the program, and every library that it loads but for glibc's.
make_native() {
  command install -D --strip "$sibila" "$work/native/bin/sibila"
  carry_libraries "$work/native" 'c|m|resolv'
}

# stage LANGUAGE MANIFEST PLACE: copies the sources, writes the version in their manifest, and adds `native` there.
stage() {
  cp -r "packaging/$1" "$work"
  sed -i "s/0\.0\.0/$version/" "$work/$1/$2"
  mkdir -p "$work/$1/$3"
  cp -rl "$work/native" "$work/$1/$3"
}

make_wheel() {
  local glibc
  glibc=$(getconf GNU_LIBC_VERSION | cut -d ' ' -f 2)
  stage python pyproject.toml sibiladb
  printf '[bdist_wheel]\nplat_name = manylinux_%s_%s\n' "${glibc/./_}" "$(uname -m)" >"$work/python/setup.cfg"
  python3 -m venv "$work/venv"
  "$work/venv/bin/pip" wheel --quiet --no-deps --wheel-dir "$output" "$work/python"
}

make_npm_package() {
  stage node package.json .
  npx tsc --project packaging/node --outDir "$work/node/dist"
  (cd "$work/node" && npm pkg set "cpu[0]=$(node --print process.arch)" && npm pack --silent >/dev/null)
  mv "$work"/node/*.tgz "$output/$name.tgz"
}

make_jar() {
  stage java pom.xml src/main/resources/sibiladb
  # A class loader cannot list a folder. The digests give each build its own place in the user's cache.
  (cd "$work/java/src/main/resources/sibiladb" && find native -type f | sort | xargs sha256sum >SHA256SUMS)
  mvn --batch-mode --quiet --file "$work/java/pom.xml" package >&2
  mv "$work"/java/target/*.jar "$output/$name.jar"
}

install python3-venv "${PACKAGING_PACKAGES[@]}"
install_node
install_java
mkdir -p "$output"
rm -f "$output"/sibila[-_]db-*
make_native
make_wheel
make_npm_package
make_jar
ls "$output"/sibila[-_]db-*
