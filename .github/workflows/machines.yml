# Tests and measures tetro on x86 and on ARM, and sets the machines side by side in the summary.
# .ci/run has the full checks.
name: machines

on: [push, workflow_dispatch]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  measure:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: x86-linux, runner: ubuntu-24.04 }
          - { name: arm-linux, runner: ubuntu-24.04-arm }
          - { name: arm-macos, runner: macos-15 }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      # The build needs only SIMDe. The rest is for tests that would otherwise be skipped.
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends libsimde-dev acl busybox-static bzip2 \
            cmark-gfm parallel python3-numpy qemu-user strace xz-utils zstd
      # The tests need a recent bash and GNU's tools. tests/run.sh finds gsed, ggrep and the rest.
      - if: runner.os == 'macOS'
        run: |
          brew install simde bash make coreutils gnu-sed gnu-tar grep findutils diffutils \
            cmark-gfm xz zstd
          printf '%s\n' "$(brew --prefix)"/{bin,opt/make/libexec/gnubin} >>"$GITHUB_PATH"
      - run: make -j3
      # The figures are kept first, so that a failed test does not lose them.
      - run: build/tetro bench --label ${{ matrix.name }} -o ${{ matrix.name }}.jsonl
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: ${{ matrix.name }}.jsonl
          overwrite: true
      - run: make -j3 test

  compare:
    needs: measure
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
      - run: sudo apt-get update && sudo apt-get install -y libsimde-dev
      - run: make -j3 build/tetro
      - uses: actions/download-artifact@v8
        with:
          pattern: "*-{linux,macos}"
          merge-multiple: true
      # It compares whichever machines finished measuring.
      - run: |
          runs=()
          flag=--from
          for run in x86-linux arm-linux arm-macos; do
            if [ -f "$run.jsonl" ]; then
              runs+=("$flag" "$run.jsonl")
              flag=--compare
            else
              printf '**%s has no figures.**\n\n' "$run" >>"$GITHUB_STEP_SUMMARY"
            fi
          done
          [ ${#runs[@]} -gt 0 ]
          build/tetro bench "${runs[@]}" --format markdown >>"$GITHUB_STEP_SUMMARY"
          build/tetro bench "${runs[@]}" -o machines.svg
      - uses: actions/upload-artifact@v7
        with:
          name: chart
          path: machines.svg
          overwrite: true
