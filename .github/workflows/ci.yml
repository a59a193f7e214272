name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.15"]
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0 # A test upgrades from the last release.
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: ${{ matrix.python }}
      # .ci/run installs an ntfy server from conda-forge with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # The tests keep Claude Code off the network with `unshare`, which Ubuntu 24.04 restricts.
      - name: Allow unprivileged user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # The tests that need a network namespace or an X display skip here.
  macos:
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0 # A test upgrades from the last release.
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.13"
      - run: brew install bash tmux
      - run: uv sync --locked
      - run: uv run pytest -n auto
