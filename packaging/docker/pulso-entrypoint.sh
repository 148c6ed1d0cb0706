#!/usr/bin/env bash
# Starts Pulso with secrets as hosts such as Render give them: as text, in variables or in files.
set -euo pipefail

fail() {
  echo "pulso: $*" >&2
  exit 2
}

for name in PULSO_ADMIN_KEY PULSO_DB_PASSWORD PULSO_ASTRA_TOKEN PULSO_ASTRA_BUNDLE; do
  file=${name}_FILE
  [[ -n ${!file:-} ]] || continue
  [[ -z ${!name:-} ]] || fail "Set $name or $file, not both"
  [[ -f ${!file} && -r ${!file} ]] || fail "$file: cannot read ${!file}"
  if [[ $name == PULSO_ASTRA_BUNDLE && $(head -c 2 "${!file}") == PK ]]; then
    PULSO_ASTRA_BUNDLE=$(base64 "${!file}")
    continue
  fi
  value=$(sed '1s/^\xEF\xBB\xBF//; s/\r$//' "${!file}")
  [[ -n $value ]] || fail "$file: ${!file} is empty"
  export "$name=$value"
done

if [[ -n ${PULSO_ASTRA_BUNDLE:-} ]]; then
  [[ -z ${PULSO_DB:-} ]] || fail "Set PULSO_DB or PULSO_ASTRA_BUNDLE, not both"
  PULSO_DB=$(mktemp -t bundle-XXXXXX.zip)
  export PULSO_DB
  tr -d '[:space:]' <<<"$PULSO_ASTRA_BUNDLE" | base64 --decode >"$PULSO_DB" 2>/dev/null ||
    fail "PULSO_ASTRA_BUNDLE must be the bundle in base64, as from: base64 secure-connect-NAME.zip"
fi
if [[ -n ${PULSO_ASTRA_TOKEN:-} ]]; then
  # Otherwise the readings would go to a folder that the host throws away.
  [[ -n ${PULSO_DB:-} ]] || fail "PULSO_ASTRA_TOKEN needs PULSO_ASTRA_BUNDLE too"
  export PULSO_DB_USERNAME=token PULSO_DB_PASSWORD=$PULSO_ASTRA_TOKEN
fi

case ${1:-} in
  "" | -*) exec pulso serve "$@" ;;
  *) exec "$@" ;;
esac
