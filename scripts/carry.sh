# shellcheck shell=bash
# What every package carries beside its programs: their libraries, and the notices that those ask for.
# Source it after scripts/setup.sh.

# put MODE FILE PATH
put() { command install -D -m "$1" "$2" "$3"; }

# owners LIBRARIES...: their Debian packages.
owners() { dpkg --search "${@/#*\//*/}" | cut -d : -f 1 | sort -u; }

# add_notices FOLDER [PACKAGES...]: the licence, and the notices of what is compiled in and of those Debian packages.
add_notices() {
  local package compiled_in
  mapfile -t compiled_in < <(printf '%s\n' "${BUILD_PACKAGES[@]}" | grep -E '^z?lib')
  put 644 LICENSE "$1/LICENSE"
  put 644 packaging/debian/copyright "$1/copyright"
  for package in "${compiled_in[@]}" "${@:2}"; do
    put 644 "/usr/share/doc/$package/copyright" "$1/third-party/$package"
  done
}

# carry_libraries FOLDER LEFT_OUT: copies the shared libraries of the programs in FOLDER/bin to FOLDER/lib, with
# their notices, and makes the programs load them there. LEFT_OUT names those that the system gives, as in 'c|m'.
carry_libraries() {
  local libraries packages
  mapfile -t libraries < <(ldd "$1"/bin/* | awk '$2 == "=>" { print $3 }' | grep -Ev "/lib($2)\.so" | sort -u)
  command install -D -m 644 -t "$1/lib" "${libraries[@]}"
  # Unlike RUNPATH, RPATH also serves the libraries that those libraries load.
  # shellcheck disable=SC2016 # the loader expands it
  patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$1"/bin/*
  mapfile -t packages < <(owners "${libraries[@]}")
  add_notices "$1" "${packages[@]}"
}
