#!/usr/bin/env bash
# Checks that a Rust program written against release 1 still builds. Needs cargo-semver-checks, and the git history.
set -euo pipefail
cd "$(dirname "$0")/.."

# Only additions are allowed, whatever the version numbers say. Release 1 had no default features to turn off.
cargo semver-checks --baseline-rev 2963e8c --release-type minor --only-explicit-features
