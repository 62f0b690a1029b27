# Tests on all three systems. A tag that starts with "v" also makes a draft release.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"
  CARGO_INCREMENTAL: "0"

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked

  player:
    if: startsWith(github.ref, 'refs/tags/') || github.event_name == 'workflow_dispatch'
    strategy:
      matrix:
        include:
          - { target: web, system: ubuntu-latest }
          - { target: linux, system: ubuntu-latest }
          - { target: windows, system: windows-latest }
          - { target: macos, system: macos-latest }
    runs-on: ${{ matrix.system }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal && mkdir players
      - if: matrix.target == 'web'
        run: |
          rustup target add wasm32-unknown-emscripten
          git clone --depth 1 https://github.com/emscripten-core/emsdk ~/emsdk
          ~/emsdk/emsdk install 4.0.9
          ~/emsdk/emsdk activate 4.0.9
          # shellcheck source=/dev/null
          source ~/emsdk/emsdk_env.sh
          cargo build --locked --profile web --target wasm32-unknown-emscripten --no-default-features --features web
          cp target/wasm32-unknown-emscripten/web/sconce_{web.wasm,web.js,unpack.wasm} players
      - if: matrix.target == 'linux'
        run: |
          python3 -m venv ~/zig
          ~/zig/bin/pip install cargo-zigbuild==0.24.1 ziglang==0.17.1
          PATH=~/zig/bin:$PATH cargo zigbuild --locked --release --target x86_64-unknown-linux-gnu.2.28
          cp target/x86_64-unknown-linux-gnu/release/sconce players/sconce_linux
      - if: matrix.target == 'windows'
        run: |
          cargo build --locked --release
          cp target/release/sconce.exe players/sconce_windows.exe
      - if: matrix.target == 'macos'
        run: |
          rustup target add aarch64-apple-darwin x86_64-apple-darwin
          cargo build --locked --release --target aarch64-apple-darwin --target x86_64-apple-darwin
          lipo -create -output players/sconce_macos target/{aarch64,x86_64}-apple-darwin/release/sconce
          codesign --force --sign - players/sconce_macos
      - uses: actions/upload-artifact@v4
        with:
          name: player-${{ matrix.target }}
          path: players

  release:
    needs: [test, player]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: player-*
          merge-multiple: true
          path: players
      # A system's own player is the `sconce` command.
      - name: Make an archive for each system, with sconce and every player
        run: |
          chmod +x players/sconce_{linux,macos}
          for own in linux macos windows.exe; do
            folder=sconce-${own%.exe}
            cp -r players "$folder"
            mv "$folder/sconce_$own" "$folder/sconce${own#"${own%.exe}"}"
            cp README.md CHANGELOG.md LICENSE "$folder"
            cp src/tools/ship/notices/linked.txt "$folder/LICENSES.txt"
            zip -qr "$folder.zip" "$folder"
          done
      - name: Ship a new game for every target from the archive
        run: |
          sconce-linux/sconce new "$RUNNER_TEMP/game"
          for target in web windows linux macos; do
            sconce-linux/sconce ship "$RUNNER_TEMP/game" --out "$RUNNER_TEMP/$target" --target "$target"
          done
      - uses: actions/upload-artifact@v4
        with:
          name: archives
          path: sconce-*.zip
      - if: startsWith(github.ref, 'refs/tags/')
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --notes-file CHANGELOG.md sconce-*.zip
