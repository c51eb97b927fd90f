#!/usr/bin/env bash
# Writes the explorer as static files, which work under any path of any web host.
#
# Usage: scripts/build-site.sh DIR [TABLE]
# DIR is new, empty, or a site to bring up to date. It needs clang, for zstd, and Rust's WebAssembly target.
set -euo pipefail

refuse() {
    echo "build-site.sh: $2" >&2
    exit "$1"
}

[[ $# == [12] && $1 != -* ]] || refuse 2 "usage: scripts/build-site.sh DIR [TABLE]"
site=$1 table=${2-} checkout=$(dirname "$0")/.. target=wasm32-unknown-unknown
[[ ! -e $site || -e $site/spicy-nim.wasm || -z $(ls -A "$site") ]] || refuse 2 "$site holds other files; name a new directory"
[[ $# == 1 || -f $table/spicy-nim-manifest.json ]] || refuse 2 "$table is not a table: it has no manifest"
[[ $# == 1 || ! -L $site/table || $table -ef $site/table ]] || refuse 2 "$site/table is a link to another table; remove the link"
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
    if [[ ! $table -ef $site/table ]]; then
        mkdir -p "$site/table"
        find "$site/table/" -name 'spicy-nim-*' -delete
        # A table's own permissions may keep a web server out.
        find "$table/" -maxdepth 1 \( -name 'spicy-nim-*.part' -o -name 'spicy-nim-*.json' \) ! -name '*checkpoint*' -print0 |
            xargs -0 -I FILE install -m 644 FILE "$site/table"
    fi
    echo "export const hasTable = true;" > "$site/settings.js"
fi
echo "The site is in $site, with index.html as its entry."
