#!/usr/bin/env bash
# Measures `generate` side by side with itself, and with a yardstick: any command that, given a total,
# counts the null positions up to it. With MPIRUN set (see install-mpi.sh), it measures ranks too.
# Needs GNU time, and about 1 GB under TMPDIR. Each figure is the median of ROUNDS interleaved runs.
#
#     scripts/benchmark.sh [YARDSTICK]
set -euo pipefail
yardstick=${1:+$(realpath "$(command -v "$1")")}
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
program=$work/plain mpi_program=$work/mpi
build() {
  cargo build --release "${@:2}"
  cp "${CARGO_TARGET_DIR:-target}/release/spicy-nim" "$1"
}
[[ -z ${MPIRUN-} ]] || build "$mpi_program" --features mpi
build "$program"
cd "$work"
export SPICY_NIM_TABLE=$work/table

# Appends the wall time to NAME.seconds and the peak resident memory of the largest process to NAME.kB.
measure() {
  local name=$1 seconds kB
  shift
  rm -rf "$SPICY_NIM_TABLE"
  env time --output usage --format '%e %M' "$@" >log 2>&1 </dev/null || { cat log >&2; exit 1; }
  read -r seconds kB <usage
  echo "$seconds" >>"$name.seconds"
  echo "$kB" >>"$name.kB"
  echo "$name: $seconds s, $((kB / 1024)) MiB" >&2
}

median() { sort -g "$1" | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'; }

report() { awk -v what="$1" -v a="$2" -v b="$3" -v goal="$4" 'BEGIN { printf "%-52s %.4g (%s / %s; goal %s)\n", what, a / b, a, b, goal }'; }
ratio() { report "$1" "$(median "$2")" "$(median "$3")" "$4"; }

# The first call may have to build it.
[[ -z $yardstick ]] || "$yardstick" 1 >/dev/null
for _ in $(seq "${ROUNDS:-3}"); do
  [[ -z $yardstick ]] || measure yardstick "$yardstick" 70
  measure one-thread "$program" generate --max-total 70 --threads 1
  measure two-threads "$program" generate --max-total 70 --threads 2
  if [[ -n ${MPIRUN-} ]]; then
    measure two-ranks "$MPIRUN" -n 2 "$mpi_program" generate --max-total 70 --threads 1
    measure four-ranks "$MPIRUN" -n 4 "$mpi_program" generate --max-total 70 --threads 1
  fi
  measure free "$program" generate --max-total 72 --threads 2
  measure tight "$program" generate --max-total 72 --threads 2 --memory 256M
done

measure last "$program" generate --max-total 70
field() { awk -F, -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i } NR > 1 { sum += $at } END { printf "%.0f", sum }'; }
bytes=$("$program" info --format csv | field bytes)
compact_bytes=$("$program" compact --to compact --format csv 2>/dev/null | field bytes)
positions=$((2 * $("$program" stats --format csv | field positions)))

[[ -z $yardstick ]] || ratio "total 70: time of 2 threads over the yardstick's" two-threads.seconds yardstick.seconds "0.25 or less"
ratio "total 70: time of 1 thread over 2 threads'" one-thread.seconds two-threads.seconds "1.7 or more"
report "total 70: bits a position" $((8 * bytes)) $positions "0.05 or less"
report "total 70: bits a position, compact" $((8 * compact_bytes)) $positions "0.006 or less"
ratio "total 72: time with --memory 256M over without" tight.seconds free.seconds "4 or less"
report "total 72: peak memory over the 256M budget" "$(median tight.kB)" $((256 * 1024)) "1.25 or less"
if [[ -n ${MPIRUN-} ]]; then
  ratio "total 70: time of 2 ranks over 2 threads'" two-ranks.seconds two-threads.seconds "1.3 or less"
  ratio "total 70: memory of 1 of 4 ranks over 2 threads'" four-ranks.kB two-threads.kB "0.4 or less"
fi
