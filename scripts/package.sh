#!/usr/bin/env bash
# package.sh FOLDER [SIBILA]: makes a .deb and a tarball there, from what is in build/release, or with that program.
set -euo pipefail
shopt -s inherit_errexit
output=$(realpath -m "$1")
sibila=$(realpath "${2:-$(dirname "$0")/../build/release/bin/sibila}")
cd "$(dirname "$0")/.."
# shellcheck source=scripts/setup.sh
source scripts/setup.sh
# shellcheck source=scripts/carry.sh
source scripts/carry.sh
is_debian_12 || {
  say "Packages are made on Debian 12. Elsewhere, use cmake --install build/release, or the Dockerfile."
  exit 1
}

umask 022
version=$(build/release/bin/sibila --version | cut -d ' ' -f 2)
architecture=$(dpkg --print-architecture)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

add_manual() { cp -r --no-preserve=mode README.md CHANGELOG.md docs "$1"; }

make_deb() {
  local root=$work/debian/sibila script libraries linked package
  cmake --install build/release --prefix "$root/usr" --strip >/dev/null
  command install --strip "$sibila" "$root/usr/bin/sibila"
  add_notices "$root/usr/share/doc/sibila"
  add_manual "$root/usr/share/doc/sibila"
  for unit in sibila pulso; do put 644 "packaging/systemd/$unit.service" "$root/lib/systemd/system/$unit.service"; done
  put 644 packaging/etc/sibila.conf "$root/etc/sibila/sibila.conf"
  put 600 packaging/etc/pulso.env "$root/etc/sibila/pulso.env"
  for script in postinst prerm postrm; do put 755 "packaging/debian/$script" "$root/DEBIAN/$script"; done
  (cd "$root" && find etc -type f -printf '/%p\n' | sort >DEBIAN/conffiles)
  (cd "$root" && find lib usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)

  touch "$work/debian/control"
  libraries=$(cd "$work" && dpkg-shlibdeps -O --warnings=0 "$root"/usr/bin/*)
  # A user of the library links with some that the programs do not load.
  mapfile -t linked < <(grep -o '/[^ ]*\.so[.0-9]*' build/release/sibila.pc)
  for package in $(owners "${linked[@]}"); do
    [[ $libraries == *[=\ ]"$package"* ]] || libraries+=", $package"
  done
  {
    echo "Package: sibila"
    echo "Version: $version"
    echo "Architecture: $architecture"
    echo "Maintainer: ${DEBFULLNAME:-The Sibila project} <${DEBEMAIL:-root@localhost}>"
    echo "Installed-Size: $(du -sk "$root" | cut -f 1)"
    echo "Depends: adduser, tzdata, ${libraries#*=}"
    cat packaging/debian/control
  } >"$root/DEBIAN/control"
  dpkg-deb --root-owner-group -Zzstd -z9 --build "$root" "$output/sibila_${version}_$architecture.deb" >/dev/null
}

make_tarball() {
  local name=sibila-$version-linux-$architecture
  local root=$work/$name
  cmake --install build/release --prefix "$root" --component programs --strip >/dev/null
  command install --strip "$sibila" "$root/bin/sibila"
  carry_libraries "$root" 'c|m|resolv|gcc_s|stdc\+\+'
  add_manual "$root"
  tar -C "$work" --owner=0 --group=0 --sort=name -czf "$output/$name.tar.gz" "$name"
}

mkdir -p "$output"
rm -f "$output"/sibila_*.deb "$output"/sibila-*.tar.gz
make_deb
make_tarball
ls "$output"/sibila_*.deb "$output"/sibila-*.tar.gz
