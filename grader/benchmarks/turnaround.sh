#!/usr/bin/env bash
# How long a student waits: from a clone to the first verdict, and from an edit to a verdict.
# Measures the last commit. Run it on a quiet machine that has the packages. Arguments are exercises.
set -euo pipefail
source_folder=$(dirname "$(readlink -f "$0")")/../..
scratch=$(mktemp -d)
unset FORKJOIN_CACHE
trap 'rm -rf "$scratch"' EXIT

seconds_of() {
  local start=$EPOCHREALTIME
  "$@" >"$scratch/output" 2>&1 || true
  awk "BEGIN { printf \"%.1f\n\", $EPOCHREALTIME - $start }"
  grep -qE '^(passed|wrong-answer|inconclusive)' "$scratch/output" || {
    cat "$scratch/output" >&2
    exit 1
  }
}

clone_and_run() {
  git clone --quiet "$source_folder" "$scratch/course" && "$scratch/course/forkjoin"
}

# The median of 11 and, in brackets, the slowest: one early check also precompiles the headers.
# Each follows an edit to a right answer that changes its object file.
edit_to_verdict() {
  local copy=("work/$1"/*.c[pu]*)
  for edit in {1..11}; do
    echo "int edit_${edit}_$#() { return $edit; }" >>"${copy[0]}"
    seconds_of ./forkjoin check "$@"
  done | sort -n | awk 'NR == 6 { median = $1 } END { print median " (" $1 ")" }'
}

first=$(seconds_of clone_and_run)
cd "$scratch/course"
# This also builds the parts that the first verdict did not need.
./forkjoin doctor 2>/dev/null | grep -E 'compiler|cores'
echo "clone to first verdict: $first s"
printf '%-18s %18s %16s\n' "edit to verdict" "without timing (s)" "with timing (s)"
exercises=("$@")
((${#exercises[@]} > 0)) ||
  exercises=(amdahl positive-sum racy-sum channel trapezoid monte-carlo-pi solver-reductions transpose
    block-reduce saxpy mpi-ring mpi-work-queue halo-exchange)
for id in "${exercises[@]}"; do
  ./forkjoin start "$id" >/dev/null
  cp solutions/*/"$id"/*.c[pu]* "work/$id/"
  ./forkjoin check "$id" >/dev/null || true # Compiles the tests and the benchmark.
  untimed=$(edit_to_verdict "$id" --no-timing)
  timed="not timed"
  if ./forkjoin check "$id" --json | grep -c '"ratio"' >/dev/null; then
    timed=$(edit_to_verdict "$id")
  fi
  printf '%-18s %18s %16s\n' "$id" "$untimed" "$timed"
done
