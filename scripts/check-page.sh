#!/usr/bin/env bash
# Checks the explorer's page: its types, its lints, and its tests in browsers, both served and as a static site.
# On Debian, as root, it installs Chromium, Firefox, nginx and clang if they are missing.
#
# Usage: scripts/check-page.sh [OPTION of node --test]...      ($SPICY_NIM names a program that is built already)
set -euo pipefail
cd "$(dirname "$0")/.."

# Debian's packages have the names of their programs.
missing=()
for program in chromium clang nginx; do
    PATH=$PATH:/usr/sbin type -P "$program" > /dev/null || missing+=("$program")
done
type -P firefox-esr > /dev/null || type -P firefox > /dev/null || missing+=(firefox-esr)
if ((${#missing[@]} > 0)); then
    if [[ $EUID != 0 ]]; then
        echo "check-page.sh: this needs ${missing[*]} on the PATH" >&2
        exit 1
    fi
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" > /dev/null
fi
npm ci --prefix web --no-audit --no-fund
npm run --prefix web --silent lint

if [[ -z ${SPICY_NIM-} ]]; then
    cargo build --locked --quiet
    SPICY_NIM=$(realpath "${CARGO_TARGET_DIR:-target}/debug/spicy-nim")
fi
FIXTURES=$(mktemp -d)
trap 'rm -rf "$FIXTURES"' EXIT
export SPICY_NIM FIXTURES
unset SPICY_NIM_TABLE
"$SPICY_NIM" generate --max-total 40 --compact --table "$FIXTURES/table" > /dev/null
scripts/build-site.sh "$FIXTURES/bare"
scripts/build-site.sh "$FIXTURES/site" "$FIXTURES/table"
# A lint runs no C, so zstd need not be optimised for it.
CFLAGS_wasm32_unknown_unknown=-O0 \
    cargo clippy --locked --lib --no-default-features --target wasm32-unknown-unknown -- -D warnings
node --test --test-concurrency=2 --test-reporter=spec "$@" web/tests/*.test.js
