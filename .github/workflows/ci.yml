name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      image: debian:12
      options: --privileged --init  # For the sandbox's namespaces, and the sanitizers.
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends git ca-certificates zstd
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0  # The history says what to check first.
      - uses: actions/cache@v4
        with:
          path: ~/.cache/forkjoin
          key: clang-tidy-${{ github.sha }}
          restore-keys: clang-tidy-
      - run: .ci/run
        env:
          CI_BASE: ${{ github.event.pull_request.base.sha || github.event.before }}

  ubuntu:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: sudo cmake/install_packages.sh
      - run: ./forkjoin selftest
