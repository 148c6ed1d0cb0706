#!/usr/bin/env bash
# Checks the files that only a Docker engine, Kubernetes, GitHub or a cloud can run.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/setup.sh
source scripts/setup.sh

# go_tool PACKAGE VERSION ARGUMENTS...
go_tool() {
  local name=${1##*/}
  local folder=$PWD/build/$name-$2
  if [[ ! -x $folder/$name ]]; then
    command -v go >/dev/null || install golang-go
    say "Installing with go, into build: $name $2"
    CGO_ENABLED=0 GOBIN=$folder go install "$1@$2"
  fi
  "$folder/$name" "${@:3}"
}

install shellcheck
install_python
install_node

# Debian 12's Go can build these two releases.
go_tool github.com/rhysd/actionlint/cmd/actionlint v1.7.7 .github/workflows/*.yml
go_tool github.com/hashicorp/hcl/v2/cmd/hclfmt v2.19.1 -check -require-no-change packaging/terraform/main.tf >/dev/null
npx dockerfile-utils lint Dockerfile
"$VENV/bin/check-jsonschema" --quiet --builtin-schema vendor.compose-spec packaging/docker/*.yaml
"$VENV/bin/kubernetes-validate" --strict --quiet packaging/kubernetes/*.yaml
