name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  TURBO_TELEMETRY_DISABLED: 1

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      # The npm of Node 20 runs `prepare` in spite of --ignore-scripts, which would rebuild amid the tests.
      - run: npm install --global npm@11
      - run: npm ci --ignore-scripts
      - run: npm run lint
      - run: npm run typecheck
      # LibreOffice is installed only in the job below.
      - run: npm run test:all -- --project '!oracle'
      - run: npm run platforms shells

  # Adds conformance, the hosts, other platforms and installing.
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      # As root, since a test that needs that may not be skipped.
      - run: sudo --preserve-env env "PATH=$PATH" "HOME=$HOME" .ci/run
