name: Quick tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  quick:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: .ci/constraints.txt
      - run: python -m pip install --constraint .ci/constraints.txt --editable ".[dev]"
      - run: python -m pytest -m "not slow" --numprocesses auto --dist worksteal
