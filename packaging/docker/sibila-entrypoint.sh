#!/usr/bin/env bash
# Starts `sibila serve` from the variables of the cassandra image. SIBILA_* variables and flags outrank them.
set -euo pipefail

note() { printf '%s\n' "$*" >&2; }

fail() {
  note "sibila: $*"
  exit 2
}

# default NAME VALUE: gives the variable NAME that value, unless it has one.
default() { [[ -n ${!1:-} || -z $2 ]] || export "$1=$2"; }

unless_auto() { [[ $1 == auto ]] || printf '%s' "$1"; }

addresses_of() { getent ahosts "$1" | cut -d ' ' -f 1 | sort -u; }

# given FLAG: whether that setting of the server is among the flags, or has its variable.
given() {
  local variable=SIBILA_${1^^}
  variable=${variable//-/_}
  local value=${!variable:-no}
  [[ " ${flags[*]} " == *" --$1"[\ =]* || ! ${value,,} =~ ^(false|no|off|0)$ ]]
}

# value_of FLAG: for a setting whose name is one word.
value_of() {
  local variable=SIBILA_${1^^} flag previous=
  local value=${!variable:-}
  for flag in "${flags[@]}"; do
    [[ $previous != "--$1" ]] || value=$flag
    [[ $flag != "--$1="* ]] || value=${flag#*=}
    previous=$flag
  done
  printf '%s' "$value"
}

# is_set FLAG: as `given`, or in the file of settings.
is_set() {
  given "$1" || grep -Eis "^[ -]*${1//-/[-_]} *[=:]" "$(value_of config)" | grep -Eiqv '[=:]\W*(false|no|off|0)\b'
}

take_site() {
  # As in Cassandra, whose default snitch knows only datacenter1 and rack1. Clients name the one that they saw.
  if [[ ${CASSANDRA_ENDPOINT_SNITCH:-} == *GossipingPropertyFileSnitch ]]; then
    default SIBILA_DC "${CASSANDRA_DC:-dc1}"
    default SIBILA_RACK "${CASSANDRA_RACK:-}"
  elif [[ -n ${CASSANDRA_DC:-}${CASSANDRA_RACK:-} ]]; then
    note "CASSANDRA_DC and CASSANDRA_RACK count only with CASSANDRA_ENDPOINT_SNITCH=GossipingPropertyFileSnitch"
  fi
}

# Nodes and drivers share one port and one address. Other nodes matter first, if there are any.
take_addresses() {
  local for_nodes for_drivers=${CASSANDRA_BROADCAST_RPC_ADDRESS:-}
  for_nodes=$(unless_auto "${CASSANDRA_BROADCAST_ADDRESS:-${CASSANDRA_LISTEN_ADDRESS:-}}")
  default SIBILA_LISTEN "${CASSANDRA_RPC_ADDRESS:-0.0.0.0}"
  if [[ -z ${CASSANDRA_SEEDS:-}${SIBILA_SEEDS:-} ]]; then
    default SIBILA_ADVERTISE "$for_drivers"
  elif [[ -n $for_drivers && $for_drivers != "$for_nodes" ]]; then
    note "CASSANDRA_BROADCAST_RPC_ADDRESS is not used: in a cluster, drivers get the address that nodes use"
  fi
  default SIBILA_ADVERTISE "$for_nodes"
}

# Testcontainers for Node.js always sets this pair, and then connects without it. Nobody chose it.
has_stock_login() {
  [[ ${CASSANDRA_USERNAME:-} == cassandra && ${CASSANDRA_PASSWORD:-} == cassandra && ! -v CASSANDRA_USER ]]
}

take_password() {
  ! is_set no-auth || return 0
  [[ ${CASSANDRA_PASSWORD-unset} ]] || fail "CASSANDRA_PASSWORD is empty. Give it a value, or unset it"
  [[ ${CASSANDRA_PASSWORD_FILE-unset} ]] || fail "CASSANDRA_PASSWORD_FILE is empty. Name a file, or unset it"
  default SIBILA_SUPERUSER "${CASSANDRA_USER:-${CASSANDRA_USERNAME:-cassandra}}"
  default SIBILA_SUPERUSER_PASSWORD_FILE "${CASSANDRA_PASSWORD_FILE:-}"
  if ! has_stock_login || is_set auth || wants_passwords_in_cassandra; then
    default SIBILA_SUPERUSER_PASSWORD "${CASSANDRA_PASSWORD:-}"
  fi
  if [[ -v SIBILA_SUPERUSER_PASSWORD ]] || is_set superuser-password-file || is_set auth; then
    export SIBILA_AUTH=true
  else
    # Data that has roles stays shut, wherever it came from and even if the variable is forgotten.
    export SIBILA_AUTH_IF_ROLES=true
    ! has_stock_login || note "The login cassandra/cassandra sets no password. For one, choose another"
  fi
}

# yaml_value KEY: of Cassandra's own file, where KEY may be SECTION.NAME. In lower case, and without quotes.
yaml_value() {
  [[ -e $cassandra_yaml ]] || return 0
  # The three bytes are those of a byte order mark.
  tr -d "\r\"'\357\273\277" <"$cassandra_yaml" | awk -v wanted="$1" '
    { sub(/(^|[ \t])#.*/, ""); $0 = tolower($0) }
    /^(---)?[ \t]*$/ { next }
    # The whole file may be indented, as when it is cut out of another.
    !margin { margin = match($0, /[^ ]/) }
    { $0 = substr($0, margin) }
    # A value may be on the line after its key.
    /^ [^:]*$/ && section == wanted { printf "%s", $1 }
    /^[^ \t]/ { section = $0; sub(/[ \t]*:.*/, "", section) }
    {
      # A section may be written on one line, in braces.
      count = split($0, entries, /[{},]/)
      for (i = 1; i <= count; i++) {
        if (split(entries[i], parts, ":") < 2) continue
        gsub(/[ \t-]/, "", parts[1])
        gsub(/[ \t]/, "", parts[2])
        key = (i == 1 && /^[^ \t]/) ? section : section "." parts[1]
        if (key == wanted) printf "%s", parts[2]
      }
    }'
}

wants_passwords_in_cassandra() {
  local class
  for class in "$(yaml_value authenticator)" "$(yaml_value authenticator.class_name)" "${CASSANDRA_AUTHENTICATOR:-}"; do
    [[ -z $class || ${class,,} == *allowallauthenticator ]] || return 0
  done
  return 1
}

# Sibila does not follow cassandra.yaml, and must not serve with less protection than that file asks for.
check_cassandra_yaml() {
  [[ ! -e $cassandra_yaml || (-f $cassandra_yaml && -r $cassandra_yaml) ]] || fail "Cannot read $cassandra_yaml"
  if wants_passwords_in_cassandra && ! given auth && ! is_set no-auth; then
    fail "${CASSANDRA_AUTHENTICATOR:+CASSANDRA_AUTHENTICATOR or }$cassandra_yaml asks for passwords." \
      "Set CASSANDRA_PASSWORD, or give --no-auth"
  fi
  if [[ $(yaml_value client_encryption_options.enabled) =~ ^(true|yes|on)$ ]]; then
    is_set tls-cert || fail "$cassandra_yaml asks for TLS. Set SIBILA_TLS_CERT to a PEM file"
    if [[ $(yaml_value client_encryption_options.require_client_auth) =~ ^(true|yes|on|required)$ ]]; then
      is_set tls-client-ca || fail "$cassandra_yaml asks for clients' certificates. Set SIBILA_TLS_CLIENT_CA"
    fi
  fi
  if [[ ! $(yaml_value server_encryption_options.internode_encryption) =~ ^(none)?$ ]]; then
    is_set node-cert || fail "$cassandra_yaml asks for TLS between nodes. Set SIBILA_NODE_CERT to a PEM file"
  fi
}

is_this_node() {
  local own=${SIBILA_ADVERTISE:-$SIBILA_LISTEN}
  [[ $own != 0.0.0.0 && $own != :: ]] || own=$HOSTNAME
  [[ -n $(comm -12 <(addresses_of "$1") <(addresses_of "$own")) ]]
}

# Sibila founds a cluster once all its seeds run, but compose files start Cassandra's one after another. So the
# first seed starts alone and lets the others in, unless one of them serves already.
starts_alone() {
  is_this_node "$1" && ! given auth && ! given node-cert && ! given replace || return 1
  local other
  for other in "${@:2}"; do
    if sibila shell "cql://$other:${SIBILA_PORT:-9042}" -e 'SELECT key FROM system.local' &>/dev/null; then
      return 1
    fi
  done
}

take_seeds() {
  local seeds
  IFS=$', \t' read -ra seeds <<<"${CASSANDRA_SEEDS:-}"
  ((${#seeds[@]})) || return 0
  seeds=("${seeds[@]%:7000}")
  if starts_alone "${seeds[@]}"; then
    default SIBILA_IS_SEED true
  else
    default SIBILA_SEEDS "$(IFS=, && echo "${seeds[*]}")"
  fi
}

# Passes the server's output on, and follows its ready line with those that Testcontainers and scripts wait for.
announce() {
  local line
  while IFS= read -r line; do
    printf '%s\n' "$line"
    [[ $line == "ready "* ]] || continue
    printf 'Starting listening for CQL clients on /%s\nStartup complete\n' "${line#*://}"
  done
}

case ${1:-} in
  "" | --*) flags=("$@") ;;
  cassandra | -*) flags=() ;; # The JVM's options mean nothing here.
  *) exec "$@" ;;
esac

# Docker makes a missing folder of the host's for root alone.
if ((EUID == 0)); then
  chown -R sibila: /var/lib/cassandra || true
  exec setpriv --reuid=sibila --regid=sibila --init-groups "$0" "$@"
fi

given ephemeral || default SIBILA_DATA /var/lib/cassandra
cassandra_yaml=${CASSANDRA_CONF:-/etc/cassandra}/cassandra.yaml
if [[ "$* ${JVM_OPTS:-} ${JVM_EXTRA_OPTS:-}" =~ -Dcassandra\.config=(file:(//)?)?([^ ]+) ]]; then
  cassandra_yaml=${BASH_REMATCH[3]}
fi
default SIBILA_CLUSTER_NAME "${CASSANDRA_CLUSTER_NAME:-}"
default SIBILA_MEMORY "${MAX_HEAP_SIZE:-}"
[[ ${CASSANDRA_NUM_TOKENS:-16} == 16 ]] || note "CASSANDRA_NUM_TOKENS is not used: a node has 16 tokens"
take_site
take_addresses
take_password
check_cassandra_yaml
take_seeds

# The server takes this process's place, so that it gets the container's signals and gives its exit status.
exec sibila serve "${flags[@]}" > >(announce)
