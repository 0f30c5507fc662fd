name: Bundles

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Linux, because a bundle needs at least the glibc that it was built on.
          - os: ubuntu-22.04
            python: .venv/bin/python
            bundle: desktop-cir
            program: desktop-cir
          - os: windows-latest
            python: .venv/Scripts/python.exe
            bundle: desktop-cir
            program: desktop-cir.exe
          - os: macos-latest
            python: .venv/bin/python
            bundle: Desktop CIR.app
            program: Contents/MacOS/desktop-cir
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: python run.py setup
      - run: ${{ matrix.python }} packaging/build.py
      - run: ${{ matrix.python }} packaging/check.py "dist/${{ matrix.bundle }}/${{ matrix.program }}"
        env:
          QT_QPA_PLATFORM: offscreen
      # An archive keeps the links and permissions that the upload would lose.
      - run: tar -czf "desktop-cir-$RUNNER_OS.tar.gz" -C dist "${{ matrix.bundle }}"
      - uses: actions/upload-artifact@v4
        with:
          name: desktop-cir-${{ runner.os }}
          path: desktop-cir-*.tar.gz
