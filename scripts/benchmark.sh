#!/usr/bin/env bash
# Measures `generate` side by side with itself, and with any of these that are set:
#
#     SPICY_NIM   the build to measure, in place of this checkout's
#     MPIRUN      the launcher, if that build has the feature mpi
#     BEFORE      another build of spicy-nim, such as that of an earlier release
#
# Needs GNU time, and about 3 GB under TMPDIR. Each figure is the median of ROUNDS interleaved runs.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
[[ -n ${SPICY_NIM-} ]] || cargo build --release
program=$work/spicy-nim
cp "${SPICY_NIM:-${CARGO_TARGET_DIR:-target}/release/spicy-nim}" "$program"
cd "$work"
export SPICY_NIM_TABLE=$work/table

field() { awk -F, -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i } NR > 1 { sum += $at } END { printf "%.0f\n", sum }'; }

# Appends the wall time, the peak resident memory and the size of the table to NAME.seconds, NAME.kB and NAME.bytes.
measure() {
  local name=$1 seconds kB
  shift
  rm -rf "$SPICY_NIM_TABLE"
  env time --output usage --format '%e %M' "$@" >log 2>&1 </dev/null || { cat log >&2; exit 1; }
  read -r seconds kB <usage
  echo "$seconds" >>"$name.seconds"
  echo "$kB" >>"$name.kB"
  [[ ! -d $SPICY_NIM_TABLE ]] || "$program" info --format csv | field bytes >>"$name.bytes"
  echo "$name: $seconds s, $((kB / 1024)) MiB" >&2
}

median() { sort -g "$1" | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'; }
report() { awk -v what="$1" -v a="$2" -v b="$3" 'BEGIN { printf "%-76s %.3g (%s / %s)\n", what, a / b, a, b }'; }
ratio() { report "$1" "$(median "$2")" "$(median "$3")"; }

spaces=("70" "60 --misere" "400 --bland-rows 3 --spicy-rows 2" "150 --longest-bland 5 --longest-spicy 3" "70 --spicy-rows 0")

for _ in $(seq "${ROUNDS:-3}"); do
  for space in "${spaces[@]}"; do
    measure "$space" "$program" generate --threads 2 --max-total $space
    [[ -z ${BEFORE-} ]] || measure "$space, before" "$BEFORE" generate --threads 2 --max-total $space
  done
  measure two-threads "$program" generate --max-total 80 --compact --threads 2
  [[ -z ${MPIRUN-} ]] || measure two-ranks $MPIRUN -n 2 "$program" generate --max-total 80 --compact --threads 1
  measure one-thread "$program" generate --max-total 80 --compact --threads 1
  measure tight "$program" generate --max-total 80 --compact --threads 2 --memory 512M
done
measure compact "$program" generate --max-total 70 --compact
positions=$((2 * $("$program" stats --format csv | field positions)))

report "total 70: bits a position" $((8 * $(median 70.bytes))) $positions
report "total 70: bits a position, compact" $((8 * $(median compact.bytes))) $positions
ratio "total 80, compact: time of 1 thread over 2 threads'" one-thread.seconds two-threads.seconds
[[ -z ${MPIRUN-} ]] || ratio "total 80, compact: time of 2 ranks over 2 threads'" two-ranks.seconds two-threads.seconds
ratio "total 80, compact: time with --memory 512M over without" tight.seconds two-threads.seconds
report "total 80, compact: peak memory over the 512M budget" "$(median tight.kB)" $((512 * 1024))
for space in "${spaces[@]}"; do
  [[ -z ${BEFORE-} ]] || ratio "total $space: time over before" "$space.seconds" "$space, before.seconds"
  [[ -z ${BEFORE-} ]] || ratio "total $space: size over before" "$space.bytes" "$space, before.bytes"
done
