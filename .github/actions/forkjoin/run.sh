#!/usr/bin/env bash
# The action's one step. The tests are those of the checkout that holds this file.
set -euo pipefail

course=$(readlink -f "$(dirname "$0")/../../..")

# xargs honours quotes, and expands nothing.
split=$(xargs printf '%s\n' <<<"$FORKJOIN_ARGUMENTS")
mapfile -t arguments <<<"$split"
if [[ ! " ${arguments[*]}" =~ \ --shard[\ =] ]]; then
  arguments=("${arguments[0]}" --github --junit "$FORKJOIN_JUNIT" "${arguments[@]:1}")
  rm -f "$FORKJOIN_JUNIT"
fi

# As root, the grader installs its packages unasked, and can make namespaces on any runner.
as_root=()
if ((EUID != 0)) && sudo -n true 2>/dev/null; then
  as_root=(sudo --preserve-env=GITHUB_STEP_SUMMARY --preserve-env=FORKJOIN_GET_NVCC)
fi

status=0
"${as_root[@]}" "$course/forkjoin" "${arguments[@]}" || status=$?

# A check that this runner cannot make, such as timing CUDA, is no reason for a red cross.
if [[ $status == 3 && ${arguments[0]} == check ]] &&
  grep -qs '<testsuite .* errors="0"' "$FORKJOIN_JUNIT"; then
  status=0
fi
exit $status
