#!/usr/bin/env bash
# Prints the licences of the crates in a wheel for Linux, macOS or Windows. After a change of Cargo.lock:
#
#     scripts/wheel-licences.sh > python/LICENCES.txt
set -euo pipefail
cd "$(dirname "$0")/.."

crates=$(mktemp -d)
trap 'rm -rf "$crates"' EXIT
cargo vendor --locked --quiet --versioned-dirs "$crates" > /dev/null
cargo tree --locked --features python --edges normal,no-proc-macro --prefix none \
    --target={x86_64-unknown-linux-gnu,aarch64-apple-darwin,x86_64-pc-windows-msvc} |
    awk -v crates="$crates" 'NF && $1 != "spicy-nim" { print crates "/" $1 "-" substr($2, 2) }' | LC_ALL=C sort -u |
    scripts/licences.sh "the module spicy_nim._native"
