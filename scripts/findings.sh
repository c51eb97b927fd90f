#!/usr/bin/env bash
# Reruns every command of docs/findings.md, and fails if an output differs.
# With --update, writes the new outputs into the page instead, and redraws docs/pictures.
set -euo pipefail
cd "$(dirname "$0")/.."

case "${1-}" in
  "" | --update) ;;
  *) echo "usage: scripts/findings.sh [--update]" >&2; exit 2 ;;
esac

page=docs/findings.md
# The profile of the tests, whose build this shares.
cargo build --bins --examples
built=$(cd "${CARGO_TARGET_DIR:-target}/debug" && pwd)
export PATH="$built:$built/examples:$PATH"
unset SPICY_NIM_TABLE

# The commands run in an empty directory, so that they use no table but the one they generate.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/docs"
if [[ ${1-} == --update ]]; then
  ln -s "$PWD/docs/pictures" "$work/docs/pictures"
else
  mkdir "$work/docs/pictures"
fi

run() {
  local status=0
  printf '%s\n' "$1" >&2
  (cd "$work" && bash -o pipefail -c "$1" </dev/null 2>"$work/stderr") || status=$?
  # Status 4 is a refuted claim, which the output shows.
  if [[ $status != 0 && $status != 4 ]]; then
    cat "$work/stderr" >&2
    echo "findings.sh: that command ended with status $status" >&2
    exit 1
  fi
}

# Copies the page, with fresh output after each command. A backslash or an open quote continues a command.
in_console=false
command=
while IFS= read -r line; do
  if [[ $line == '```'* ]]; then
    [[ $line == '```console' ]] && in_console=true || in_console=false
    printf '%s\n' "$line"
  elif ! $in_console; then
    printf '%s\n' "$line"
  elif [[ -n $command || $line == '$ '* ]]; then
    printf '%s\n' "$line"
    command+=${line#'$ '}
    quotes=${command//[^\']/}
    if [[ $command == *\\ ]] || ((${#quotes} % 2)); then
      command+=$'\n'
    else
      run "$command"
      command=
    fi
  fi
done <"$page" >"$work/page"

if [[ ${1-} == --update ]]; then
  cp "$work/page" "$page"
else
  diff -u "$page" "$work/page"
  echo "Every result in $page was reproduced."
fi
