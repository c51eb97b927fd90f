#!/usr/bin/env bash
# Prints the licences of some crates, for a binary that holds their code. build-site.sh and wheel-licences.sh run it.
#
# Usage: scripts/licences.sh BINARY < DIRS      (the directory of each crate, one on a line)
set -euo pipefail
checkout=$(dirname "$0")/..
export LC_ALL=C

heading() {
    printf '\n%s\n%s\n\n' "================================================================================" "$1"
}

echo "Besides spicy-nim, $1 holds code of the libraries below."
echo "Where a library offers a choice of licences, each is given."
heading "spicy-nim (MIT OR Apache-2.0)"
cat "$checkout/LICENSE-MIT"

heading "The Rust standard library (MIT OR Apache-2.0)"
echo "Copyright (c) The Rust Project Contributors. The Apache License stands at the end of this file."

# Many crates have the very same text, which is printed once.
declare -A printed
while IFS= read -r crate; do
    [[ ! $crate -ef $checkout ]] || continue
    name=$(basename "$crate")
    heading "$name ($(sed -n 's/^license *= *"\(.*\)"/\1/p' "$crate/Cargo.toml"))"
    # The second level has the licences of bundled C code, such as zstd/LICENSE.
    files=$(find "$crate" -maxdepth 2 -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' -o -iname 'copyright*' \) | sort)
    if [[ -z $files ]] && grep -Eq '^license *= *"([^ ]+ OR )*MIT( OR [^ ]+)*"' "$crate/Cargo.toml"; then
        echo "Its package has no licence file. The MIT licence stands above, and the copyright is that of its authors:"
        sed -n 's/^repository *= *"\(.*\)"/\1/p' "$crate/Cargo.toml"
        continue
    elif [[ -z $files ]]; then
        echo "licences.sh: $name has no licence file" >&2
        exit 1
    fi
    while IFS= read -r file; do
        sum=$(cksum < "$file") label=$name${file#"$crate"}
        if [[ -n ${printed[$sum]-} ]]; then
            echo "--- $label: the same as ${printed[$sum]}"
        else
            printed[$sum]=$label
            printf -- '--- %s\n\n%s\n\n' "$label" "$(< "$file")"
        fi
    done <<< "$files"
done

heading "The Apache License 2.0"
cat "$checkout/LICENSE-APACHE"
