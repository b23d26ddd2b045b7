#!/usr/bin/env bash
# Grades a made-up class without timing, and prints how long that took and the grader's memory.
# Usage: class.sh STUDENTS [FOLDER]. Under `taskset` it uses only those cores.
# Of every four files, three are right answers and one is a known mistake. No two are the same.
set -euo pipefail
shopt -s nullglob
root=$(readlink -f "$(dirname "$0")/../..")
students=${1:?how many students?}
exercises=(amdahl loop-order positive-sum racy-sum trapezoid)

scratch=${2:-$(mktemp -d)}
[[ -n ${2:-} ]] || trap 'rm -rf "$scratch"' EXIT

turn=0
for exercise in "${exercises[@]}"; do
  name=${exercise//-/_}.cpp
  right=("$root"/solutions/*/"$exercise"/{"$name",alternatives/*.cpp})
  wrong=("$root"/solutions/*/"$exercise"/mistakes/*.cpp)
  for ((student = 1; student <= students; ++student)); do
    if ((++turn % 4 == 0)); then
      file=${wrong[student / 4 % ${#wrong[@]}]}
    else
      file=${right[student % ${#right[@]}]}
    fi
    folder=$scratch/class/student-$(printf %03d $student)
    mkdir -p "$folder"
    { cat "$file" && echo "int signature_$student() { return $turn; }"; } >"$folder/$name"
  done
  ((++turn))
done

"$root/forkjoin" doctor | grep -E 'compiler|cores'
SECONDS=0
"$root/forkjoin" grade "$scratch/class" --out "$scratch/results" --no-timing --seed 1 \
  --exercises "$(IFS=, && echo "${exercises[*]}")" &
grader=$!
peak=0
while now=$(awk '/^VmHWM/ {print $2}' "/proc/$grader/status" 2>/dev/null) && [[ -n $now ]]; do
  peak=$((now > peak ? now : peak))
  sleep 0.1
done
wait $grader
echo "$students students on $(nproc) cores: $SECONDS s, and at most $((peak / 1024)) MB in the grader."
