#!/usr/bin/env bash
# How long `selftest` takes in a fresh clone, with nothing built or cached, and where the time goes.
# Measures the last commit. Run it on a quiet machine that has the packages.
set -euo pipefail
source_folder=$(dirname "$(readlink -f "$0")")/../..
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod a+rx "$scratch" # Under root, some tests run as another user.
unset CMAKE_CXX_COMPILER_LAUNCHER FORKJOIN_CACHE

git clone --quiet "$source_folder" "$scratch/course"
cd "$scratch/course"
TIMEFORMAT="selftest, cold, with the preset ${FORKJOIN_PRESET:-default}: %0R s"
if ! { time ./forkjoin selftest >"$scratch/output" 2>&1; } 2>"$scratch/time"; then
  cat "$scratch/output" >&2
  exit 1
fi

./forkjoin doctor | grep -E 'compiler|cores|cuda-toolkit'
cat "$scratch/time"
grep -E 'sec\*proc|^Total Test time' "$scratch/output"
echo "The longest tests, in seconds:"
awk '/Test +#/ { sub(/.*Test +#[0-9]+: /, ""); print $(NF - 1), $1 }' "$scratch/output" |
  sort -rn | sed -n 1,10p
