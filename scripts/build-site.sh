#!/usr/bin/env bash
# Writes the explorer as static files, which work under any path of any web host.
#
# Usage: scripts/build-site.sh DIR [TABLE]
# DIR is new, empty, or a site to bring up to date. Its table stays, unless TABLE holds all that it does.
# It needs clang, for zstd, and Rust's WebAssembly target.
set -euo pipefail

refuse() {
    echo "build-site.sh: $2" >&2
    exit "$1"
}

# The files that readers need. Those of a folder within are another table's.
table_files() {
    find "$1/" -maxdepth 1 \( -name 'spicy-nim-*.part' -o -name 'spicy-nim-*.json' \) ! -name '*checkpoint*' "${@:2}"
}

# Each match of a pattern in a table's manifest.
listed() {
    [[ -f $1/$manifest ]] && tr -d '[:space:]' < "$1/$manifest" | grep -Eo "$2"
}

# Whether the first table holds every position that the second does. A manifest that does not say so is a no.
covers() {
    local space='"(bland|spicy)":\{"rows"[^}]*\}|"misere":[a-z]+' total='"max_total":[0-9]+' new old
    new=$(listed "$1" "$space") && old=$(listed "$2" "$space") && [[ $new == "$old" ]] &&
        new=$(listed "$1" "$total") && old=$(listed "$2" "$total") && ((${new#*:} >= ${old#*:}))
}

# Whether a table's files are as large as its manifest says. The site tests their checksums as it reads them.
is_whole() {
    local sum='{ sum += $NF } END { printf "%.0f", sum }' present wanted
    present=$(table_files "$1" ! -name "$manifest" -exec wc -c {} \; | awk '{ print $1 }' | awk "$sum")
    wanted=$(listed "$1" '"bytes":[0-9]+' | awk -F: "$sum")
    ((present >= wanted))
}

[[ $# == [12] && $1 != -* ]] || refuse 2 "usage: scripts/build-site.sh DIR [TABLE]"
site=$1 table=${2-} checkout=$(dirname "$0")/.. target=wasm32-unknown-unknown manifest=spicy-nim-manifest.json
[[ ! -e $site || -e $site/spicy-nim.wasm || -z $(ls -A "$site") ]] || refuse 2 "$site holds other files; name a new directory"
[[ $# == 1 || -f $table/$manifest ]] || refuse 2 "$table is not a table: it has no manifest"
[[ $# == 1 || ! -L $site/table || $table -ef $site/table ]] || refuse 2 "$site/table is a link to another table; remove the link"
# From here on, `table` is what there is to copy.
[[ ! $table -ef $site/table ]] || table=
if [[ -n $table ]]; then
    is_whole "$table" || refuse 2 "$table is not whole: a file that its manifest lists is missing or cut short"
    if [[ -d $site/table && -n $(table_files "$site/table") ]] && ! covers "$table" "$site/table"; then
        refuse 2 "$site/table holds positions that $table may not; move that table away, or name none to keep it"
    fi
    for run in "$site"/table/spicy-nim*{checkpoint*,.lease}; do
        [[ ! -e $run ]] || refuse 2 "$site/table holds an unfinished run; finish it, or move that table away"
    done
fi
type -P clang > /dev/null || refuse 1 "this needs clang on the PATH"
if [[ ! -d $(rustc --print target-libdir --target $target) ]]; then
    type -P rustup > /dev/null || refuse 1 "this needs Rust's standard library for $target"
    rustup target add $target
fi

build=${CARGO_TARGET_DIR:-$checkout/target}
# The module would otherwise tell every visitor the builder's home directory.
anonymous="target.$target.rustflags=['--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=crates']"
built=$(cargo rustc --locked --manifest-path "$checkout/Cargo.toml" --target-dir "$build" --config "$anonymous" \
    --lib --no-default-features --crate-type cdylib --target $target --profile site \
    --message-format json-render-diagnostics)

mkdir -p "$site"
install -m 644 "$build/$target/site/spicy_nim.wasm" "$site/spicy-nim.wasm"
# The site's engine.js takes the place of the server's.
cp -R "$checkout/web/page/." "$site"
cp -R "$checkout/web/site/." "$site"
[[ -z $table && ! -f $site/table/$manifest ]] || echo "export const hasTable = true;" > "$site/settings.js"
# Of the crates that were built, macros and build scripts ran here and are not in the module.
sed -n "\|/$target/site/|s|.*\"manifest_path\":\"\([^\"]*\)/Cargo.toml\".*|\1|p" <<< "$built" | sort -u |
    "$checkout/scripts/licences.sh" spicy-nim.wasm > "$site/licences.txt"
notices=$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html
if [[ -f $notices ]]; then
    install -m 644 "$notices" "$site/licences-rust.html"
    echo "The notices of the parts of Rust's library are in licences-rust.html, beside this file." >> "$site/licences.txt"
else
    echo "build-site.sh: this Rust has no $notices; add the standard library's notices by hand" >&2
fi
if [[ -n $table ]]; then
    # The old table goes only when the whole of the new one has arrived, and the manifest comes last.
    mkdir -p "$site/table"
    incoming=$(mktemp -d "$site/table/incoming.XXXXXX")
    trap 'rm -rf "$incoming"' EXIT
    # A table's own permissions may keep a web server out.
    table_files "$table" -print0 | xargs -0 -I FILE install -m 644 FILE "$incoming"
    # If what follows is stopped, these files may be the only whole copy here.
    trap - EXIT
    table_files "$site/table" -delete
    table_files "$incoming" ! -name "$manifest" -print0 | xargs -0 -I FILE mv FILE "$site/table"
    mv "$incoming/$manifest" "$site/table"
    rmdir "$incoming"
fi
echo "The site is in $site, with index.html as its entry."
