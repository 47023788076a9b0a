#!/bin/sh
# Usage: download-simde.sh DIR
# Unpacks Debian's or Ubuntu's SIMDe headers as DIR/simde. It needs no root and installs nothing.
set -u
mkdir -p "$1" && target=$(cd "$1" && pwd) || exit 1
work=$target/download

download() {
    mkdir -p "$work/lists/partial" "$work/cache" && cd "$work" || return
    # The system's package lists may be missing or stale, and only root could renew them.
    set -- -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" \
        -o "APT::Sandbox::User=$(id -un)"
    apt-get -qq download libsimde-dev || { apt-get "$@" update; apt-get "$@" download libsimde-dev; }
    dpkg -x libsimde-dev_*.deb unpacked && mv unpacked/usr/include/simde "$target/simde"
}

echo "SIMDe is not installed; downloading its headers into $1"
rm -rf "$work" "$target/simde"
log=$(download 2>&1)
rm -rf "$work"
[ -f "$target/simde/x86/avx2.h" ] && exit 0

rm -rf "$target"
cat >&2 <<MESSAGE
$log
Could not download SIMDe with apt-get. Run this, and then make again:

    git clone --depth 1 --branch v0.8.2 https://github.com/simd-everywhere/simde '$1'

Or install your system's SIMDe package, or pass SIMDE_DIR=the folder that holds simde/.
MESSAGE
exit 1
