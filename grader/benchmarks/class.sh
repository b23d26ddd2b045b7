#!/usr/bin/env bash
# Grades a made-up class without timing, and prints how long that took and the grader's memory.
# Usage: class.sh [--varied] STUDENTS [FOLDER]. Under `taskset` it uses only those cores.
# Of every four files, three are right answers and one is a known mistake. No two are the same.
# The cache starts empty. With --varied, more #include lines differ, which limits what precompiled
# headers gain: half of the files have one or two more, and one in ten has a macro first.
set -euo pipefail
shopt -s nullglob
root=$(readlink -f "$(dirname "$0")/../..")
varied=false
if [[ ${1:-} == --varied ]]; then
  varied=true
  shift
fi
students=${1:?how many students?}
exercises=(amdahl loop-order positive-sum racy-sum trapezoid)

scratch=${2:-$(mktemp -d)}
[[ -n ${2:-} ]] || trap 'rm -rf "$scratch"' EXIT

export FORKJOIN_CACHE=$scratch/cache
rm -rf "$FORKJOIN_CACHE"

extra_headers=(algorithm array cassert cmath cstdio cstdlib iostream numeric string vector)
own_first_lines() {
  local count=$((RANDOM % 4 - 1))
  ((RANDOM % 10 > 0)) || echo "#define VERBOSE 0"
  while ((count-- > 0)); do
    echo "#include <${extra_headers[RANDOM % ${#extra_headers[@]}]}>"
  done
}

RANDOM=1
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
    {
      if $varied; then own_first_lines; fi
      cat "$file"
      echo "int signature_$student() { return $turn; }"
    } >"$folder/$name"
  done
  ((++turn))
done

"$root/forkjoin" doctor | grep -E 'compiler|cores'
read -ra before </proc/$$/stat
SECONDS=0
"$root/forkjoin" grade "$scratch/class" --out "$scratch/results" --no-timing --seed 1 \
  --exercises "$(IFS=, && echo "${exercises[*]}")" &
grader=$!
peak=0
while now=$(awk '/^VmHWM/ {print $2}' "/proc/$grader/status" 2>/dev/null) && [[ -n $now ]]; do
  peak=$((now > peak ? now : peak))
  sleep 0.5
done
wait $grader
echo "$students students on $(nproc) cores: $SECONDS s, and at most $((peak / 1024)) MB in the grader."
read -ra after </proc/$$/stat # Fields 16 and 17 hold the children's CPU time.
ticks=$((after[15] + after[16] - before[15] - before[16]))
answers=$((students * ${#exercises[@]}))
echo "CPU time for each answer: $((1000 * ticks / $(getconf CLK_TCK) / answers)) ms."
