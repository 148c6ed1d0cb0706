name: Test

on:
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    container:
      image: debian:12
      # Tests make network namespaces, and mount small disks.
      options: --privileged --init
    env:
      LANG: C.UTF-8
    steps:
      - name: Install what the actions need
        run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git zstd
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          fetch-depth: 11 # For clang-tidy, which checks what ten commits have changed.
      - name: Trust the checkout, which the runner's user owns
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/ccache
            /root/.m2
            build/maven
          key: test-${{ github.sha }}
          restore-keys: test-
      - name: Test, on the real Cassandra too, then under the sanitizers, and lint
        run: .ci/run
