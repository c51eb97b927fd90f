#!/usr/bin/env bash
# Writes into a static site the licences of all that is compiled into its module. build-site.sh runs it.
#
# Usage: scripts/site-licences.sh SITE < DIRS      (the directory of each crate, one on a line)
set -euo pipefail
site=$1 checkout=$(dirname "$0")/..
exec > "$site/licences.txt"

heading() {
    printf '\n%s\n%s\n\n' "================================================================================" "$1"
}

echo "This site is made of spicy-nim, and spicy-nim.wasm also holds code of the libraries below."
echo "Where a library offers a choice of licences, each is given."
heading "spicy-nim (MIT OR Apache-2.0)"
cat "$checkout/LICENSE-MIT"

heading "The Rust standard library (MIT OR Apache-2.0)"
echo "Copyright (c) The Rust Project Contributors. The Apache License stands at the end of this file."
notices=$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html
if [[ -f $notices ]]; then
    install -m 644 "$notices" "$site/licences-rust.html"
    echo "The notices of its parts are in licences-rust.html, beside this file."
else
    echo "site-licences.sh: this Rust has no $notices; add the standard library's notices by hand" >&2
fi

# Many crates have the very same text, which is printed once.
declare -A printed
while IFS= read -r crate; do
    [[ ! $crate -ef $checkout ]] || continue
    name=$(basename "$crate")
    heading "$name ($(sed -n 's/^license *= *"\(.*\)"/\1/p' "$crate/Cargo.toml"))"
    # The second level has the licences of bundled C code, such as zstd/LICENSE.
    files=$(find "$crate" -maxdepth 2 -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' -o -iname 'copyright*' \) | sort)
    if [[ -z $files ]]; then
        echo "site-licences.sh: $name has no licence file" >&2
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
