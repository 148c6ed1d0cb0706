#!/usr/bin/env bash
# Starts `sibila serve` from the variables of the cassandra image. SIBILA_* variables and flags outrank them.
set -euo pipefail

note() { printf '%s\n' "$*" >&2; }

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

asks_for_passwords() {
  given auth || grep -Eiqs '^[ -]*(auth\W+(true|yes|on|1)|superuser.password.file)\b' "$(value_of config)"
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

take_password() {
  default SIBILA_SUPERUSER "${CASSANDRA_USER:-cassandra}"
  default SIBILA_SUPERUSER_PASSWORD "${CASSANDRA_PASSWORD:-}"
  # Data that has had a password stays shut if its variable is forgotten.
  if given no-auth; then
    return
  elif [[ -v SIBILA_SUPERUSER_PASSWORD || -e $password_mark ]] || given superuser-password-file || given auth; then
    export SIBILA_AUTH=true
  elif ! given config; then
    export SIBILA_NO_AUTH=true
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
  is_this_node "$1" && ! given auth && ! given node-cert || return 1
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
  starts_alone "${seeds[@]}" || default SIBILA_SEEDS "$(IFS=, && echo "${seeds[*]}")"
}

# Passes the server's output on, and follows its ready line with those that Testcontainers and scripts wait for.
announce() {
  local line
  while IFS= read -r line; do
    printf '%s\n' "$line"
    [[ $line == "ready "* ]] || continue
    if asks_for_passwords && ! given ephemeral; then touch "$password_mark"; fi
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
password_mark=$(value_of data)/PASSWORDS
default SIBILA_CLUSTER_NAME "${CASSANDRA_CLUSTER_NAME:-}"
default SIBILA_MEMORY "${MAX_HEAP_SIZE:-}"
[[ ${CASSANDRA_NUM_TOKENS:-16} == 16 ]] || note "CASSANDRA_NUM_TOKENS is not used: a node has 16 tokens"
take_site
take_addresses
take_password
take_seeds

# The server takes this process's place, so that it gets the container's signals and gives its exit status.
exec sibila serve "${flags[@]}" > >(announce)
