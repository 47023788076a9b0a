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
      - uses: actions/checkout@v4
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libsimde-dev
      - if: runner.os == 'macOS'
        run: brew install simde bash coreutils gnu-sed grep findutils diffutils
      - run: make -j3
      # The figures are kept first, so that a failed test does not lose them.
      - run: build/tetro bench --format jsonl -o ${{ matrix.name }}.jsonl
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: ${{ matrix.name }}.jsonl
      - run: make -j3 test

  compare:
    needs: measure
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install -y libsimde-dev
      - run: make -j3 build/tetro
      - uses: actions/download-artifact@v4
        with:
          pattern: "*-{linux,macos}"
          merge-multiple: true
      - run: |
          for run in arm-*.jsonl; do
            compare=(build/tetro bench --from "$run" --compare x86-linux.jsonl)
            printf '\n## %s beside x86-linux\n\n' "${run%.jsonl}"
            "${compare[@]}" --format markdown
            "${compare[@]}" --format svg -o "${run%.jsonl}.svg"
          done >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: charts
          path: arm-*.svg
          overwrite: true
