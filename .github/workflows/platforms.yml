# Runs the port tests with the real MSVC, and on macOS. This workflow has not been run yet: it has
# only been checked with actionlint.
name: platforms

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # Linux writes the bytecode, the save and the replay that the others must read.
  files:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - run: cmake -S . -B build -DTICKLET_PORT_TESTS=ON -DTICKLET_TESTS=OFF -DTICKLET_DEMOS=OFF
      - run: cmake --build build -j 4 --target port_files
      - uses: actions/upload-artifact@v4
        with:
          name: files
          path: build/bin/ports/files.c

  test:
    needs: files
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: MSVC x64 /MD, os: windows-2022, config: Release, options: -A x64 }
          - name: MSVC x64 /MTd
            os: windows-2022
            config: Debug
            options: -A x64 -DCMAKE_MSVC_RUNTIME_LIBRARY=MultiThreadedDebug
          - name: MSVC x64 DLL /MT
            os: windows-2022
            config: Release
            options: -A x64 -DTICKLET_SHARED=ON -DCMAKE_MSVC_RUNTIME_LIBRARY=MultiThreaded
          - { name: MSVC x86 /MD, os: windows-2022, config: Release, options: -A Win32 }
          - { name: clang-cl x64, os: windows-2022, config: Release, options: -A x64 -T ClangCL }
          - { name: macOS arm64, os: macos-latest, config: Release, options: '' }
          - name: macOS x86-64 under Rosetta
            os: macos-latest
            config: Release
            options: -DCMAKE_OSX_ARCHITECTURES=x86_64
    env:
      CONFIG: ${{ matrix.config }}
      OPTIONS: ${{ matrix.options }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: files
      - name: Configure
        run: |
          read -ra options <<<"$OPTIONS"
          cmake -S . -B build "${options[@]}" -DCMAKE_BUILD_TYPE="$CONFIG" \
            -DTICKLET_PORT_TESTS=ON -DTICKLET_TESTS=OFF -DTICKLET_DEMOS=OFF \
            -DTICKLET_EDITOR_TOOLS=OFF -DTICKLET_PORT_FILES="$PWD/files.c"
      - run: cmake --build build --config "$CONFIG" -j 4
      - run: tests/ports/run-built build
