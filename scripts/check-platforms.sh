#!/usr/bin/env bash
# Runs the table tests for 64-bit Arm under qemu and for Windows under Wine, has each system extend a table that the
# others began, and type-checks for macOS. Name some of `arm windows macos` to do only those.
#
# On Debian: apt-get install qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-mingw-w64-x86-64 wine wine64
set -euo pipefail
cd "$(dirname "$0")/.."

systems=" ${*:-arm windows macos} "
built=$(realpath -m "${CARGO_TARGET_DIR:-target}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false WINEDEBUG=-all WINEPREFIX=$built/wine LC_ALL=C.UTF-8

arm=aarch64-unknown-linux-gnu windows=x86_64-pc-windows-gnu macos=aarch64-apple-darwin
qemu="qemu-aarch64 -L /usr/aarch64-linux-gnu"
here() { "${SPICY_NIM:-$built/debug/spicy-nim}" "$@"; }
arm() { $qemu "$built/$arm/debug/spicy-nim" "$@"; }
windows() { wine "$built/$windows/debug/spicy-nim.exe" "$@"; }
digest() { "$1" info --table "$2" | tr -d '\r' | awk '$1 == "digest:" { print $2 }'; }
# Emulation is too slow for the largest tables, and an emulator's own memory and files would count against the limits.
skipped=(safety:: memory:: ordeal:: more_parts_than_open_files a_full_disk blocks_of_several_strips any_threads_and_memory)
table_tests() { cargo test --locked --target "$1" --test tables -- "${skipped[@]/#/--skip=}"; }

[[ -n ${SPICY_NIM-} ]] || cargo build --locked
runners=(here)

if [[ $systems == *" arm "* ]]; then
  rustup target add $arm
  printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$qemu" "$built/$arm/debug/spicy-nim" >"$built/arm-spicy-nim"
  chmod +x "$built/arm-spicy-nim"
  SPICY_NIM_EMULATED=$built/arm-spicy-nim CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=$qemu \
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc table_tests $arm
  runners+=(arm)
fi

if [[ $systems == *" windows "* ]]; then
  rustup target add $windows
  # Rust's library takes its random numbers from a DLL that Wine has only from 8.16 on.
  wineboot --init
  if [[ ! -e $WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll ]]; then
    x86_64-w64-mingw32-gcc -shared -x c - -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" -ladvapi32 <<'C'
unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long len) { return SystemFunction036(bytes, len); }
C
  fi
  CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine table_tests $windows
  runners+=(windows)

  # Ctrl-C needs a console, which Wine makes of a terminal.
  stopped="wine '$built/$windows/debug/spicy-nim.exe' generate --max-total 90 --memory 200M --table '$work/stopped'"
  { until compgen -G "$work/stopped/*.part" >/dev/null; do sleep 0.2; done; printf '\3'; sleep 5; } |
    timeout 300 script --quiet --return --command "$stopped" "$work/console" >/dev/null || status=$?
  [[ ${status-0} == 130 ]] && grep -q interrupted "$work/console" || { cat "$work/console"; exit 1; }
fi

if [[ $systems == *" macos "* ]]; then
  rustup target add $macos
  # There is no C compiler for macOS here, and a type check needs none: this keeps zstd's build script from running.
  cargo check --locked --all-targets --target $macos --config "target.$macos.zstd.rustc-link-lib=[]"
fi

here generate --max-total 44 --table "$work/plain" >/dev/null
for first in "${!runners[@]}"; do
  table="$work/épicé $first" total=30
  for runner in "${runners[@]:first}" "${runners[@]:0:first}"; do
    "$runner" generate --max-total $((total += 4)) --table "$table" >/dev/null
  done
  "${runners[first]}" generate --max-total 44 --table "$table" >/dev/null
  for runner in "${runners[@]}"; do
    "$runner" verify --sample 200 --digest "$(digest here "$work/plain")" --table "$table" >/dev/null
  done
done
echo "Passed:$systems"
