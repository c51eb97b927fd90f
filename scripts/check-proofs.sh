#!/usr/bin/env bash
# Compiles proofs/ with Coq, in a temporary directory, and fails unless everything in it is proved from no assumption.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! type -P coqc > /dev/null; then
    echo "check-proofs.sh: this needs Coq on the PATH; on Debian, install the package coq" >&2
    exit 1
fi

build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
cp proofs/*.v "$build"
cd "$build"

files=$(coqdep -Q . "" -sort ./*.v)
modules=$(basename -s .v ./*.v | xargs)
for file in $files; do
    coqc -q "$file"
done

# Prints what Coq answers to some commands, with every file loaded.
ask() {
    echo "Require $modules. $1" > Question.v
    coqc -q Question.v
}

# Coq lists the names itself, so that none escapes by the way in which it is declared.
names=$(ask 'Remove Search Blacklist "_subproof" "_subterm" "Private_". Set Search Output Name Only. Search _ inside '"$modules.")
if ! grep -q '^Theorems\.' <<< "$names"; then
    echo "check-proofs.sh: Coq listed no theorem" >&2
    exit 1
fi

# One term that mentions them all is closed only if each is, and what they share is then walked once.
# shellcheck disable=SC2086
assumptions=$(ask "Definition everything := $(printf 'let _ := @%s in ' $names) tt. Print Assumptions everything.")
if [[ $assumptions != "Closed under the global context" ]]; then
    printf 'check-proofs.sh: the proofs assume something\n%s\n' "$assumptions" >&2
    exit 1
fi
echo "All $(grep -c '^Theorems\.' <<< "$names") theorems of proofs/Theorems.v are proved, with nothing assumed."
