name: Release

# A version tag drafts a release. A manual run only builds the files.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.100"

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.kind }} on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu sets the oldest C library that the package accepts.
          - kind: linux
            os: ubuntu-22.04
            targets: x86_64-unknown-linux-gnu
            program: target/release/twintrace
          - kind: server
            os: ubuntu-24.04
            targets: x86_64-unknown-linux-musl
            program: target/x86_64-unknown-linux-musl/release/twintrace
          - kind: server
            os: ubuntu-24.04-arm
            targets: aarch64-unknown-linux-musl
            program: target/aarch64-unknown-linux-musl/release/twintrace
          - kind: macos
            os: macos-latest
            targets: aarch64-apple-darwin,x86_64-apple-darwin
            program: target/packaging/Twintrace.app/Contents/MacOS/twintrace
          - kind: windows
            os: windows-latest
            targets: x86_64-pc-windows-msvc
            program: target/packaging/twintrace.com
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target ${{ matrix.targets }}
      - if: matrix.kind == 'server'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - if: matrix.kind == 'linux' || matrix.kind == 'macos'
        run: cargo install cargo-packager --version 0.11.8 --locked
      - run: cargo install cargo-bundle-licenses --version 5.0.0 --locked
      - run: .ci/package ${{ matrix.kind }}
      - name: Start the program
        run: ${{ matrix.program }} --version
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.kind }}-${{ runner.arch }}
          path: target/dist/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum twintrace* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes twintrace* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
