#!/usr/bin/env bash
# Installs the last commit as users would, into a temporary directory. Each install then generates a table and
# looks up (2,9;6,4) in it and serves the explorer, away from the checkout.
#
# Usage: scripts/check-installs.sh [package] [git] [pip]      (default: all three)
# The builds share $CARGO_TARGET_DIR, a temporary one if it is unset.
set -euo pipefail

checkout=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
commit=$(git -C "$checkout" rev-parse HEAD)
work=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; rm -rf "$work"' EXIT
mkdir -p "${CARGO_TARGET_DIR:=$work/target}"
CARGO_TARGET_DIR=$(cd "$CARGO_TARGET_DIR" && pwd)
export CARGO_TARGET_DIR
unset SPICY_NIM_TABLE PYTHONPATH

# A repository of its own, so that neither uncommitted files nor the checkout's branches play a part.
git init --quiet "$work/source"
git -C "$work/source" fetch --quiet --update-shallow "$checkout" "$commit"
git -C "$work/source" reset --quiet --hard FETCH_HEAD
url=file://$work/source

# Fails unless the text $1 matches the pattern $2.
expect() {
    # shellcheck disable=SC2053
    if [[ $1 != $2 ]]; then
        echo "expected '$2', but got '$1'" >&2
        exit 1
    fi
}

# A theorem settles (2,9;6,4), so a second position makes sure that the table is read.
check_program() {
    "$1" generate --max-total 24
    "$1" verify --deep
    expect "$("$1" lookup '(2,9;6,4)' --format csv | tail -n 1)" '"(2,9;6,4)",P,*'
    expect "$("$1" lookup '(3,4,6;5,2)' --format csv | tail -n 1)" '"(3,4,6;5,2)",[PN],table*'
    check_server "$1"
}

check_server() {
    mkfifo announcement
    "$1" serve --port 0 > announcement &
    server=$!
    read -r line < announcement
    get() { curl --silent --show-error --fail --noproxy '*' "${line##* }$1"; }
    expect "$(get '')" '*<title>Spicy nim</title>*'
    expect "$(get views/play.js)" '*export function play()*'
    expect "$(get 'api/position?position=3,4,6;5,2')" '{"position":"(3,4,6;5,2)","outcome":"[PN]","source":"table",*'
    kill "$server"
    server=
}

install_package() {
    cargo package --locked --no-verify --manifest-path "$work/source/Cargo.toml" --target-dir "$work/packed"
    tar xf "$work"/packed/package/spicy-nim-*.crate
    cargo install --locked --path spicy-nim-*/ --root .
    check_program bin/spicy-nim
}

install_git() {
    cargo install --locked --git "$url" --root . spicy-nim
    check_program bin/spicy-nim
}

install_pip() {
    "${PYTHON:-python3}" -m venv venv
    venv/bin/pip install --quiet "git+$url"
    check_program venv/bin/spicy-nim
    expect "$(venv/bin/python -c '
import spicy_nim
table = spicy_nim.generate("table", max_total=24)
print(table.is_null("(2,9;6,4)"), table.is_null("(2,8;6,4)"))
')" "True False"
}

ways=("$@")
[[ $# -gt 0 ]] || ways=(package git pip)
for way in "${ways[@]}"; do
    if ! declare -F "install_$way" > /dev/null; then
        echo "usage: $0 [package] [git] [pip]" >&2
        exit 2
    fi
    mkdir "$work/$way"
    cd "$work/$way"
    "install_$way"
    echo "The install by $way works."
done
