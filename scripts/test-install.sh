#!/usr/bin/env bash
# Tries every way to install in a bare Debian 12, as a user with sudo. The systems stay in build/bare.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/setup.sh
source scripts/setup.sh

ALL_PARTS=(tarball deb wheel npm jar run fetch test)
systems=$PWD/build/bare

usage() {
  cat >&2 <<'END'
./dev test-install [--ccache FOLDER] [PARTS]

  tarball   the tarball's programs serve
  deb       the .deb installs, serves and keeps its data, and a program builds against its library
  wheel     the wheel installs with pip, and examples/test-suites/pytest passes; there is no C or C++ compiler
  npm       likewise the npm package, with examples/test-suites/node
  jar       likewise the jar, with examples/test-suites/junit
  run       ./dev run works in a clone of HEAD; ports 9042 and 8080 must be free
  fetch     a program builds with FetchContent from that clone
  test      ./dev test passes in it

With --ccache, the clone starts with a copy of that cache. It hits if the cache was made with base_dir=/ and
hash_dir=false, in a checkout two folders deep.
END
  exit 2
}

# The lines of a sources.list for the Debian 12 archives that this machine uses.
host_sources() {
  # shellcheck disable=SC2016 # apt expands these
  apt-get indextargets --format 'deb $(REPO_URI) $(CODENAME) main' 'Origin: Debian' |
    grep -E ' bookworm(-updates|-security)? ' | sort -u
}

make_base() {
  [[ -d $systems/base ]] && return
  local root=$systems/unfinished mirror
  mirror=$(host_sources | awk '$3 == "bookworm" { print $2; exit }') || true
  say "Making a bare Debian 12 in build/bare"
  rm -rf "$root"
  unshare --mount debootstrap --variant=minbase --include=sudo bookworm "$root" ${mirror:+"$mirror"} >/dev/null
  if [[ $mirror ]]; then host_sources >"$root/etc/apt/sources.list"; fi
  apt-config dump Acquire::http::Proxy >"$root/etc/apt/apt.conf.d/proxy"
  cp /etc/hosts "$root/etc/hosts"
  cp -r /usr/local/share/ca-certificates "$root/usr/local/share/"
  chroot "$root" useradd --create-home tester
  echo 'tester ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/tester"
  mv "$root" "$systems/base"
}

# inside SYSTEM CHECK [OPTIONS OF UNSHARE]: runs a function of checks.sh. Its mounts and processes end with it.
inside() {
  local root=$systems/$1
  [[ -d $root ]] || cp -a "$systems/base" "$root"
  rm -rf "$root/given"
  mkdir "$root/given"
  cp -r tests/install/checks.sh tests/install/consumer examples/embedded.cpp "${given[@]}" "$root/given"
  chmod -R a+rX "$root/given"
  # shellcheck disable=SC2016 # the inner shell expands these
  unshare --mount --pid --fork --kill-child "${@:3}" bash -ec '
    mount -t proc proc "$1/proc"
    mount -t tmpfs tmpfs "$1/dev/shm"
    mount -t devpts -o ptmxmode=666 devpts "$1/dev/pts"
    [[ $3 != --net ]] || ip link set lo up
    chroot --userspec=tester:tester "$1" env -i HOME=/home/tester USER=tester LANG=C.UTF-8 PATH=/usr/bin \
      PIP_CERT=/etc/ssl/certs/ca-certificates.crt ${PIP_INDEX_URL:+"PIP_INDEX_URL=$PIP_INDEX_URL"} \
      NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt \
      bash /given/checks.sh "$2"' - "$root" "$2" "${3:-}"
}

in_clone() {
  git bundle create --quiet "$systems/sibila.bundle" HEAD
  given=("$systems/sibila.bundle")
  inside clone make_clone
  if [[ $cache ]]; then
    local home=$systems/clone/home/tester
    mkdir -p "$home/.cache/ccache"
    # A cache in use has files that vanish while they are copied.
    cp -ruT "$cache" "$home/.cache/ccache" || true
    printf 'base_dir = /\nhash_dir = false\n' >"$home/.cache/ccache/ccache.conf"
    chown -R --reference="$home" "$home/.cache"
  fi
  inside clone "$1"
}

try() {
  case $1 in
    tarball)
      given=(build/packages/*.tar.gz)
      inside scratch tarball_serves --net
      ;;
    deb)
      given=(build/packages/*.deb packaging/docker/sibila-entrypoint.sh)
      inside scratch deb_installs
      inside scratch deb_serves --net
      inside scratch entry_script_leaves_root --net
      inside scratch library_links
      inside scratch deb_keeps_data --net
      ;;
    wheel | npm | jar)
      given=(build/packages/sibila[-_]db-* examples/test-suites)
      inside scratch "$1_passes_its_example"
      ;;
    *) in_clone "clone_$1" ;;
  esac
}

((EUID == 0)) || exec sudo --preserve-env=PIP_INDEX_URL scripts/test-install.sh "$@"
cache=
if [[ ${1:-} == --ccache ]]; then
  [[ -d ${2:-} ]] || usage
  cache=$2
  shift 2
fi
(($#)) || set -- "${ALL_PARTS[@]}"
for part; do [[ " ${ALL_PARTS[*]} " == *" $part "* ]] || usage; done

install debootstrap iproute2 git
mkdir -p "$systems"
make_base
for part; do
  say "== $part"
  rm -rf "$systems/scratch"
  try "$part"
done
say "Passed: $*"
